"""Users' Python files: finding them without running them, and messages that lead to them."""

import ast
import importlib
import sys
import sysconfig
import traceback
from collections.abc import Iterator
from importlib.machinery import PathFinder
from pathlib import Path

from danmaku_agents.loading.source import files_under
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import read_bytes

_OURS = {"danmaku_env", "danmaku_agents", "danmaku_cli"}
_LIBRARIES = _OURS | sys.stdlib_module_names
_INSTALLED = {"site-packages", "dist-packages"}
_MAX_SOURCE_BYTES = 16 * 2**20


def search_here_too() -> None:
    """A console script does not look in the current folder, where a user's own modules usually are."""
    if str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
        importlib.invalidate_caches()


def is_users(module: str, location: Path) -> bool:
    """Whether a module is the user's own, as opposed to one that is installed."""
    is_ours = module.partition(".")[0] in _OURS
    in_stdlib = location.is_relative_to(sysconfig.get_path("stdlib"))
    return not (is_ours or in_stdlib) and _INSTALLED.isdisjoint(location.parts)


def module_files(module: str) -> dict[str, Path]:
    """A user's top-level module or package, and those beside it that it imports, by path from there."""
    spec = PathFinder.find_spec(module, [*sys.path, str(Path.cwd())])
    if spec is None:
        return {}
    root = Path(next(iter(spec.submodule_search_locations or [str(spec.origin)]))).parent
    files: list[Path] = []
    waiting, seen = [module], set()
    while waiting:
        name = waiting.pop()
        if name not in seen and is_users(name, root):
            seen.add(name)
            package = files_under(root / name) if (root / name).is_dir() else []
            found = [path for path in package if not path.is_symlink()] + list(root.glob(f"{name}.py"))
            files += found
            waiting += [each for path in found if path.suffix == ".py" for each in _imported_by(path)]
    return {path.relative_to(root).as_posix(): path for path in sorted(files)}


def _imported_by(path: Path) -> Iterator[str]:
    for node in ast.walk(_syntax_of(path)):
        if isinstance(node, ast.Import):
            yield from (alias.name.partition(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
            yield node.module.partition(".")[0]


def _syntax_of(file: Path) -> ast.Module:
    try:
        return ast.parse(read_bytes(file, _MAX_SOURCE_BYTES))
    except (SyntaxError, ValueError):  # whoever imports it reports this
        return ast.Module([], [])


def place_of(error: Exception) -> str:
    """The last line of the user's own that led to the error, as the end of a message; or nothing."""
    if isinstance(error, SyntaxError):  # its message has the place
        return ""
    place, agents_package = "", None
    for frame, line in traceback.walk_tb(error.__traceback__):
        package = frame.f_globals.get("__name__", "").partition(".")[0]
        file = Path(frame.f_code.co_filename)
        if package not in _LIBRARIES:
            agents_package = agents_package or package  # it is the user's even if it is installed
            if package == agents_package or _INSTALLED.isdisjoint(file.parts):
                place = f" ({file.name}, line {line})"
    return place


def described(error: Exception) -> str:
    kind = "" if isinstance(error, DanmakuError) else f"{type(error).__name__}: "
    return f"{kind}{error}{place_of(error)}"


def refuse_python_file(agent: str) -> None:
    """Point from FILE.py or FILE.py:Class to module:Class."""
    text, _, name = (agent, "", "") if agent.endswith(".py") else agent.rpartition(":")
    file = Path(text)
    if file.suffix != ".py" or (file.with_suffix("") / "py.py").exists():  # a package's module named py
        return
    parts = file.with_suffix("").parts
    module, where = ".".join(parts), ""
    if not all(part.isidentifier() for part in parts[:-1]):
        module, where = file.stem, ", from the file's folder"
    raise DanmakuError(
        f"{agent}: name a Python agent as module:Class, here {module}:{name or _class_in(file)}{where}"
    )


def _class_in(file: Path) -> str:
    """The last class that has a keys()."""
    classes = (node for node in reversed(_syntax_of(file).body) if isinstance(node, ast.ClassDef))
    players = (
        each.name for each in classes if any(getattr(part, "name", "") == "keys" for part in each.body)
    )
    return next(players, "YourClass")
