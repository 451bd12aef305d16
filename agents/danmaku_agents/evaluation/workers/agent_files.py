"""The files behind an AGENT: finding them without running them, and holding a run to one version of them."""

import ast
import hashlib
import os
import sys
import sysconfig
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from importlib.machinery import PathFinder
from pathlib import Path

from danmaku_agents.evaluation.workers.digests import (
    MAX_FILES,
    combined,
    digest_of,
    file_key,
    files_of,
    stamp_of,
)
from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_agents.loading.catalogue import BASELINES, SHIPPED_POLICIES
from danmaku_agents.loading.registry import controller
from danmaku_agents.loading.user_code import refuse_python_file
from danmaku_agents.policies.loading import BEST_POLICY, LATEST_POLICY
from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.core.files import writing
from danmaku_env.games import describe

MAX_CARRIED_BYTES = 64 * 2**20
_CODE_SUFFIXES = (".py", ".safetensors", ".zip")
_TRIES = 10  # to read an agent's files while nothing writes them


@dataclass(frozen=True)
class Source:
    """An AGENT as typed, and what a worker loads for it."""

    name: str
    copy: str | None = None  # the AGENT that names a policy's copy on this machine
    code_root: str | None = None  # the folder of a user's Python or Lua
    data_in_place: tuple[Path, ...] = ()  # what its arguments name, unless they travel
    # On its way to a cluster: its files by relative path, and where they put its entry and its arguments.
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    entry: str | None = None  # None for module:Class
    arguments: dict[str, str] = field(default_factory=dict)

    @property
    def built_in(self) -> bool:
        return _is_built_in(self.name)

    def folder_in(self, scratch: Path) -> Path:
        return scratch / hashlib.sha256(os.fsencode(self.name)).hexdigest()[:12]

    def unpack(self, scratch: Path) -> str:
        """Put the files in a folder under `scratch`, and give the AGENT that now names them."""
        if not self.files:
            return self.copy or self.name
        folder = self.folder_in(scratch)
        if not folder.exists():
            with writing(scratch):
                for relative, content in self.files.items():
                    (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                    (folder / relative).write_bytes(content)
            if self.entry is None:
                sys.path.insert(0, str(folder))
        spec = AgentSpec.parse(self.name)
        name = spec.name if self.entry is None else str(folder / self.entry)
        moved = {argument: str(folder / relative) for argument, relative in self.arguments.items()}
        return str(replace(spec, name=name, arguments=spec.arguments | moved))


@dataclass(frozen=True)
class Pinned:
    """An agent as it was when a run began."""

    source: Source
    fingerprint: str  # of its code, its weights and what its arguments name; not of logs beside them
    digests: dict[str, str]  # of each of those, if it is code, which is not copied


def check_agent(agent: str, game: str) -> None:
    """Refuse what is no agent for this game. Users' code is left for a worker process to run."""
    name = AgentSpec.parse(agent).name
    if _is_script(agent) and Path(agent).is_file() and describe(game).is_shooter:
        require_extra("lupa", "lua")
    elif _is_class(name):
        refuse_python_file(name)
    else:
        controller(agent, game)


def plays_alike_in_every_version(agent: str) -> bool:
    """Built-in agents and our own policies are promised to. How others are hosted may be corrected."""
    return _is_built_in(agent) or Path(agent).is_dir() or Path(agent).suffix.lower() == ".safetensors"


def pin(agent: str, copies: Path, carry: bool = False) -> Pinned:
    """A policy is copied to a folder under `copies`. To `carry` an agent is to hold its files in memory."""
    for _ in range(_TRIES):
        files = _AgentFiles(agent)
        stamps = list(map(stamp_of, files.counted))
        pinned = files.pin(copies, carry)
        if list(map(stamp_of, files.counted)) == stamps:
            return pinned
    raise DanmakuError(f"{agent}: its files keep changing; give a copy of them")


class _AgentFiles:
    def __init__(self, agent: str) -> None:
        spec = AgentSpec.parse(agent)
        self._agent = agent
        self._is_code = _is_script(spec.name) or _is_class(spec.name)
        root, own, self._entry = _locate(spec.name)
        self._root = root.resolve()
        self._own = {path.relative_to(root).as_posix(): path for path in own}
        suffixes = (".lua",) if _is_script(spec.name) else _CODE_SUFFIXES
        self._code = {name: path for name, path in self._own.items() if path.suffix.lower() in suffixes}
        # In a copy, they go where no module or script can be.
        data = spec.data_files()
        self._arguments = {argument: f".arguments/{argument}/{data[argument].name}" for argument in data}
        self._data = {
            Path(self._arguments[argument], file.relative_to(path)).as_posix(): file
            for argument, path in data.items()
            for file in files_of(path)
        }
        if len(self._data) > MAX_FILES:
            raise DanmakuError(f"{agent}: its arguments name over {MAX_FILES:,} files")
        self._data_paths = tuple(path.resolve() for path in data.values())
        self.counted = [*self._code.values(), *self._data_paths]

    def pin(self, copies: Path, carry: bool) -> Pinned:
        source = Source(self._agent, code_root=str(self._root) if self._is_code else None)
        if carry:
            source = self._holding_files(source, MAX_CARRIED_BYTES)
        elif self._is_code:
            source = replace(source, data_in_place=self._data_paths)
        else:
            copy = self._holding_files(source, sys.maxsize).unpack(Path(tempfile.mkdtemp(dir=copies)))
            source = replace(source, copy=copy)
        digests = {file_key(path): digest_of(path) for path in self.counted if self._is_code}
        return Pinned(source, combined(self._code | self._data), digests)

    def _holding_files(self, source: Source, limit: int) -> Source:
        files = self._own | self._data
        if len(files) > MAX_FILES or sum(path.stat().st_size for path in files.values()) > limit:
            raise DanmakuError(
                f"{self._agent}: its files are over the limit for sending to a cluster "
                f"({MAX_FILES:,} files, {limit // 2**20} MiB); give it a folder of its own"
            )
        contents = {name: path.read_bytes() for name, path in files.items()}
        return replace(source, files=contents, entry=self._entry, arguments=self._arguments)


def _is_built_in(name: str) -> bool:
    return name in BASELINES or name in SHIPPED_POLICIES


def _is_script(name: str) -> bool:
    return Path(name).suffix.lower() == ".lua"


def _is_class(name: str) -> bool:
    module, colon, attribute = name.partition(":")
    words = [*module.split("."), *attribute.split(".")]
    return bool(colon) and all(word.isidentifier() for word in words) and not Path(name).exists()


def _locate(name: str) -> tuple[Path, list[Path], str | None]:
    """A folder, the agent's files in it, and the agent's own path from there."""
    path = Path(name)
    if _is_built_in(name):
        return path, [], None
    if _is_class(name):
        return *_module_files(name.partition(":")[0].partition(".")[0]), None
    if path.is_dir():
        return path, [path / each for each in (BEST_POLICY, LATEST_POLICY) if (path / each).exists()][:1], "."
    if not _is_script(name):
        return path.parent, [path], path.name
    # A script can open only what lies directly in its folder.
    folder = path.parent.resolve()
    visible = (file for file in sorted(folder.iterdir()) if not file.name.startswith("."))
    return folder, [file for file in visible if file.is_file() and file.resolve().parent == folder], path.name


def _module_files(module: str) -> tuple[Path, list[Path]]:
    """A top-level module or package, and those beside it that it imports. Installed ones have none."""
    spec = PathFinder.find_spec(module, [*sys.path, str(Path.cwd())])
    if spec is None:
        return Path(), []
    root = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)]))).parent
    if root.name in ("site-packages", "dist-packages") or root == Path(sysconfig.get_path("stdlib")):
        return root, []
    files: list[Path] = []
    waiting, seen = [module], {"danmaku_env", "danmaku_agents"}
    while waiting:
        name = waiting.pop()
        if name not in seen:
            seen.add(name)
            package = files_of(root / name) if (root / name).is_dir() else []
            found = [path for path in package if not path.is_symlink()] + list(root.glob(f"{name}.py"))
            files += found
            waiting += [each for path in found if path.suffix == ".py" for each in _imported_by(path)]
    return root, sorted(files)


def _imported_by(path: Path) -> Iterator[str]:
    try:
        tree = ast.parse(path.read_bytes())
    except (SyntaxError, ValueError):  # the worker that imports it reports this
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]
