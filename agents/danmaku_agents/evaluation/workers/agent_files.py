"""The files behind an AGENT: finding them without running them, and carrying them to another machine."""

import ast
import hashlib
import os
import sys
import sysconfig
from collections.abc import Iterator
from dataclasses import dataclass, field
from importlib.machinery import PathFinder
from pathlib import Path

from danmaku_agents.catalogue import BASELINES, SHIPPED_POLICIES
from danmaku_agents.policies.loading import BEST_POLICY, LATEST_POLICY
from danmaku_agents.registry import controller
from danmaku_agents.user_code import refuse_python_file
from danmaku_env.core.errors import DanmakuError, require_extra

MAX_CARRIED_BYTES = 64 * 2**20
MAX_FILES = 10_000
_CODE_SUFFIXES = (".py", ".safetensors", ".zip")


@dataclass(frozen=True)
class Source:
    """An AGENT as typed. On its way to a cluster it also holds its files."""

    name: str
    files: dict[str, bytes] = field(default_factory=dict, repr=False)  # by relative path
    entry: str | None = None  # the script or policy among the files; None for module:Class

    @property
    def built_in(self) -> bool:
        return self.name in BASELINES or self.name in SHIPPED_POLICIES

    def unpack(self, scratch: Path) -> str:
        """Put the files in a folder under `scratch`, and give the AGENT that now names them."""
        if not self.files:
            return self.name
        folder = scratch / hashlib.sha256(os.fsencode(self.name)).hexdigest()[:12]
        if not folder.exists():
            for relative, content in self.files.items():
                (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                (folder / relative).write_bytes(content)
            if self.entry is None:
                sys.path.insert(0, str(folder))
        return self.name if self.entry is None else str(folder / self.entry)


def check_agent(agent: str, game: str) -> None:
    """Refuse what is no agent for this game. Users' code is left for a worker process to run."""
    if _is_script(agent) and Path(agent).is_file() and game != "pursuit":
        require_extra("lupa", "lua")
    elif _is_class(agent):
        refuse_python_file(agent)
    else:
        controller(agent, game)


def fingerprint(agent: str) -> str:
    """A digest of an agent's code and weights. Logs that it writes beside them do not count."""
    root, files, _ = _locate(agent)
    suffixes = (".lua",) if _is_script(agent) else _CODE_SUFFIXES
    digest = hashlib.sha256()
    for path in files:
        if path.suffix.lower() in suffixes:
            with path.open("rb") as file:
                digest.update(os.fsencode(path.relative_to(root).as_posix()))
                digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:16]


def pack(agent: str) -> Source:
    root, files, entry = _locate(agent)
    if len(files) > MAX_FILES or sum(path.stat().st_size for path in files) > MAX_CARRIED_BYTES:
        raise DanmakuError(
            f"{agent}: its folder is over the limit for sending to a cluster "
            f"({MAX_FILES:,} files, {MAX_CARRIED_BYTES // 2**20} MiB); give it a folder of its own"
        )
    return Source(agent, {path.relative_to(root).as_posix(): path.read_bytes() for path in files}, entry)


def _is_script(agent: str) -> bool:
    return Path(agent).suffix.lower() == ".lua"


def _is_class(agent: str) -> bool:
    module, colon, name = agent.partition(":")
    words = [*module.split("."), *name.split(".")]
    return bool(colon) and all(word.isidentifier() for word in words) and not Path(agent).exists()


def _locate(agent: str) -> tuple[Path, list[Path], str | None]:
    """A folder, the agent's files in it, and the agent's own path from there."""
    path = Path(agent)
    if Source(agent).built_in:
        return path, [], None
    if _is_class(agent):
        return *_module_files(agent.partition(":")[0].partition(".")[0]), None
    if path.is_dir():
        return path, [path / name for name in (BEST_POLICY, LATEST_POLICY) if (path / name).exists()][:1], "."
    if not _is_script(agent):
        return path.parent, [path], path.name
    # A script can open only what lies directly in its folder.
    folder = path.parent.resolve()
    visible = (file for file in sorted(folder.iterdir()) if not file.name.startswith("."))
    return folder, [file for file in visible if file.is_file() and file.resolve().parent == folder], path.name


def _files_under(folder: Path) -> list[Path]:
    """One more than MAX_FILES at most, leaving out links, hidden entries and bytecode."""
    files: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        files += [path for path in paths if path.is_file() and not path.is_symlink()]
        if len(files) > MAX_FILES:
            break
    return files[: MAX_FILES + 1]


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
            found = _files_under(root / name) + list(root.glob(f"{name}.py"))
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
