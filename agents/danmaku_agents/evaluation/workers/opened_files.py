"""Noticing, in a worker process, which version of each file users' agents load.

Python and Lua agents play where they lie, since they may use any path beside them. So they cannot be given
copies, as policies are, and a run has to be told if they meet two versions of their code or data.
"""

import importlib.util
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import danmaku_agents
import danmaku_env
from danmaku_agents.evaluation.workers.agent_files import Source
from danmaku_agents.evaluation.workers.digests import Stamp, digest_of, stamp_of
from danmaku_agents.evaluation.workers.jobs import Opened

_LIBRARIES = (*danmaku_env.__path__, *danmaku_agents.__path__, str(Path(os.__file__).parent))
_LIBRARY_FOLDERS = {"site-packages", "dist-packages", "__pycache__"}
_COMPILE_CACHE_SUFFIXES = (".nbi", ".nbc")
_NO_ONE_VERSION = "changed while it was read"


class OpenedFiles:
    """Of what is opened between `begin` and `end`, it notes what is in the current folder or the agent's."""

    def __init__(self, scratch: Path) -> None:
        self._scratch = scratch.resolve()
        self._source: Source | None = None
        self._stamps: dict[Path, Stamp] = {}  # of what the current call has read, from just before it did
        self._written: set[Path] = set()
        self._messages: dict[Opened, None] = {}
        sys.addaudithook(self._hear)

    def begin(self, source: Source) -> None:
        self._source = None if source.code_root is None else source
        self._stamps.clear()

    def note_arguments(self) -> None:
        """Libraries written in C or Rust open files unseen, so those that arguments name count as read."""
        for path in self._source.data_in_place if self._source else ():
            self._stamps[path] = stamp_of(path)

    def end(self) -> None:
        source, self._source = self._source, None
        for path, stamp in self._stamps.items():
            if source and stamp and path not in self._written:
                digest = _NO_ONE_VERSION
                with suppress(OSError):
                    digest = digest_of(path)
                self._report(source, path, digest if stamp_of(path) == stamp else _NO_ONE_VERSION)

    def take(self) -> list[Opened]:
        messages, self._messages = list(self._messages), {}
        return messages

    def _hear(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self._source is None or event not in ("open", "os.rename"):
            return
        is_written = event == "os.rename" or bool(arguments[2] & (os.O_WRONLY | os.O_RDWR))
        name = arguments[event == "os.rename"]
        if isinstance(name, int):
            return
        with suppress(OSError, ValueError):  # the agent's own call will say what is wrong with the name
            name = os.fsdecode(name)
            if name.endswith(".pyc") and not is_written:
                name = importlib.util.source_from_cache(name)
            path = Path(os.path.realpath(name))
            if is_written:
                self._note_written(self._source, path)
            elif path not in self._stamps and self._is_watched(self._source, path) and path.is_file():
                self._stamps[path] = stamp_of(path)

    def _note_written(self, source: Source, file: Path) -> None:
        outputs = [each for each in source.data_in_place if file.is_relative_to(each)]
        for path in {*outputs, *[file] * self._is_watched(source, file)} - self._written:
            self._written.add(path)
            self._report(source, path, None)

    def _is_watched(self, source: Source, path: Path) -> bool:
        is_library = any(map(path.is_relative_to, _LIBRARIES)) or _LIBRARY_FOLDERS.intersection(path.parts)
        if is_library or path.suffix in _COMPILE_CACHE_SUFFIXES:
            return False
        own = source.folder_in(self._scratch) if source.files else Path(str(source.code_root))
        # A container's current folder may be the root, which holds the system's own files too.
        folders = (each for each in (own, Path.cwd()) if each.name and path.is_relative_to(each))
        return any("/." not in f"/{path.relative_to(folder).as_posix()}" for folder in folders)

    def _report(self, source: Source, path: Path, digest: str | None) -> None:
        if source.files and path.is_relative_to(copy := source.folder_in(self._scratch)):
            path = Path(str(source.code_root), path.relative_to(copy))
        self._messages[Opened(source.name, str(path), digest)] = None
