"""Messages about users' Python files: where an error lies in them, and how to name an agent in one."""

import ast
import sys
import traceback
from pathlib import Path

from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import read_bytes

_LIBRARIES = {"danmaku_env", "danmaku_agents", *sys.stdlib_module_names}
_INSTALLED = {"site-packages", "dist-packages"}
_MAX_SOURCE_BYTES = 2**20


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
    try:
        body = ast.parse(read_bytes(file, _MAX_SOURCE_BYTES)).body
    except (SyntaxError, ValueError):
        body = []
    classes = (node for node in reversed(body) if isinstance(node, ast.ClassDef))
    players = (
        each.name for each in classes if any(getattr(part, "name", "") == "keys" for part in each.body)
    )
    return next(players, "YourClass")
