"""One match's Lua state. The host's own Lua is in host/, and host/main.lua puts it together."""

import errno
import functools
import os
import weakref
from pathlib import Path
from typing import Any

import numpy as np

from danmaku_agents.lua.folder import Folder, check_bare
from danmaku_agents.lua.open_files import OpenFiles
from danmaku_agents.lua.screen import Screen
from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.core.streams import derive_seeds
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, BulletKind, Character, EnemyKind, ItemKind
from danmaku_env.shooter.view import ShooterView

LIMITS = {
    # For loading, and again for each frame.
    "instructions": 100_000_000,
    "seconds": 5,
    # For the match.
    "memory_bytes": 64 * 2**20,
    "written_bytes": 64 * 2**20,
    "written_files": 100,
    "open_files": 16,
    "snapshots": 100,
}

_MAX_MESSAGE = 400  # characters
_KINDS = {"bullet": BulletKind, "character": Character, "enemy": EnemyKind, "item": ItemKind}


@functools.cache
def _host_sources() -> dict[str, bytes]:
    return {file.stem: file.read_bytes() for file in (Path(__file__).parent / "host").glob("*.lua")}


def _one_line(message: bytes) -> str:
    """A script chooses this text, so it must not be able to flood or steer a terminal."""
    text = message[:_MAX_MESSAGE].decode(errors="backslashreplace")
    return " ".join("".join(letter if letter.isprintable() else " " for letter in text).split())


def _no_attributes(target: object, name: object, is_setting: bool) -> None:
    raise AttributeError("Python objects are closed to Lua")


class Script:
    """The memory limit is on only while the script runs: reaching it inside lupa would abort the process."""

    def __init__(self, folder: Folder, file_name: str, game: str, seed: int) -> None:
        self._folder = folder
        self._file_name = file_name
        self._screen = Screen()
        self._files = OpenFiles(max_read=LIMITS["memory_bytes"])
        self._loaded = False
        self._failure = ""
        self._lua = require_extra("lupa.lua51", "lua").LuaRuntime(
            encoding=None,
            register_eval=False,
            register_builtins=False,
            attribute_filter=_no_attributes,
            max_memory=0,
        )
        self._reply = self._lua.table()
        self._host = {name.decode(): function for name, function in self._start_host(game, seed).items()}

    def check(self) -> str:
        """Why the file cannot be compiled, or nothing."""
        return _one_line(self._limited(self._host["check"]) or b"")

    def play(self, view: ShooterView, match: int) -> tuple[int, bool]:
        """A frame's key word, and whether to save a snapshot. The first call loads the script."""
        numbers = self._screen.numbers(view, match)
        if not self._loaded:
            self._run("load", numbers)
            self._loaded = True
        return self._run("play", numbers)

    def _run(self, step: str, numbers: list[float]) -> tuple[int, bool]:
        if not self._failure:
            self._host["fill"](self._lua.table_from(numbers))
            output = self._limited(self._host[step])
            if output is not None:
                return output[0], output[1]
            self._failure = f"{_one_line(self._host['describe_failure']())} (frame {numbers[0]})"
        raise DanmakuError(self._failure)

    def _limited(self, function: Any) -> Any:
        self._lua.set_max_memory(LIMITS["memory_bytes"])
        try:
            result = function()
        finally:
            self._lua.set_max_memory(0)
        if result is None and isinstance(self._reply[3], BaseException):
            raise self._reply[3]  # from `_answer`: Ctrl-C, most likely
        return result

    def _start_host(self, game: str, seed: int) -> Any:
        script = weakref.proxy(self)  # with no cycle, dropping a Script closes its state and files at once
        settings = {
            "file_name": os.fsencode(self._file_name),
            "game": game.encode(),
            "seed": int(derive_seeds(np.array([seed]), "lua")[0]) % 2**52,  # exact in a Lua number
            "frames_per_second": FRAMES_PER_SECOND,
            "limits": LIMITS,
            "kinds": {group: {kind.name: kind.value for kind in kinds} for group, kinds in _KINDS.items()},
            "sources": _host_sources(),
            "ask": lambda *question: script._answer(*question),
            "reply": self._reply,
        }
        return self._lua.execute(_host_sources()["main"], self._table(settings), name=b"=[host]")

    def _table(self, values: dict[str, Any]) -> Any:
        entries = {
            key.encode(): self._table(value) if isinstance(value, dict) else value
            for key, value in values.items()
        }
        return self._lua.table_from(entries)

    def _answer(self, question: bytes, *details: Any) -> None:
        """The only way from Lua to Python. It leaves an answer, or a refusal, in the reply table."""
        self._lua.set_max_memory(0)
        answer = refusal = code = None
        try:
            answer = self._look_up(question, *details)
        except DanmakuError as error:
            refusal = os.fsencode(str(error))
        except (OSError, ValueError, OverflowError) as error:
            code = getattr(error, "errno", None) or (
                errno.EBADF if isinstance(error, OSError) else errno.EINVAL
            )
            refusal = os.fsencode(os.strerror(code))
        finally:
            self._reply[1], self._reply[2], self._reply[4] = answer, refusal, code
            self._lua.set_max_memory(LIMITS["memory_bytes"])

    def _look_up(self, question: bytes, *details: Any) -> object:
        match question, details:
            case b"main", _:  # the user chose this name, so it need not be bare
                return self._folder.source(self._file_name)
            case b"source", (name,):
                return self._folder.source(check_bare(name))
            case b"open", (slot, name, access):
                return self._files.open(slot, self._folder.data_path(check_bare(name)), access)
        return getattr(self._files, question.decode())(*details)
