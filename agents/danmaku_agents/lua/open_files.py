"""The files that a script has open. Python opens them, since Lua on Windows takes no UTF-8 path."""

import os
import re
import weakref
from contextlib import suppress
from pathlib import Path
from typing import IO

_WHENCE = {b"set": os.SEEK_SET, b"cur": os.SEEK_CUR, b"end": os.SEEK_END}
_NUMBER = re.compile(rb"[-+]?(0x[\da-f]+|(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|inf|nan)", re.IGNORECASE)
_MAX_NUMBER = 512  # bytes


class OpenFiles:
    """Files by slot. host/files.lua chooses the slots, and checks the types of the arguments."""

    def __init__(self, max_read: int) -> None:
        self._max_read = max_read
        self._files: dict[int, IO[bytes]] = {}
        weakref.finalize(self, _close_all, self._files)

    def open(self, slot: int, path: Path, access: bytes) -> bool:
        """A file that the script dropped without closing may still be in the slot."""
        self.close(slot)
        self._files[slot] = path.open(access.decode() + "b")
        return True

    def close(self, slot: int) -> bool:
        if slot in self._files:
            _close_quietly(self._files.pop(slot))
        return True

    def write(self, slot: int, text: bytes) -> bool:
        self._files[slot].write(text)
        self._files[slot].flush()  # so that a log is whole when the script fails
        return True

    def seek(self, slot: int, whence: bytes, offset: float) -> int:
        return self._files[slot].seek(int(offset), _WHENCE[whence])

    def read(self, slot: int, what: bytes | float) -> bytes | None:
        """A line (l), a number's text (n), the rest (a) or so many bytes. None is the end of the file."""
        file = self._files[slot]
        if what == b"l":
            line = file.readline(self._max_read)
            return line.removesuffix(b"\n") if line else None
        if what == b"n":
            return _read_number(file)
        file.read(0)  # refused if it is open for writing only
        left = max(os.fstat(file.fileno()).st_size - file.tell(), 0)
        if isinstance(what, bytes):
            return file.read(min(left, self._max_read))
        return file.read(int(min(what, left, self._max_read))) if left else None


def _read_number(file: IO[bytes]) -> bytes | None:
    while (text := file.read(_MAX_NUMBER)).isspace():
        pass
    file.seek(-len(text.lstrip()), os.SEEK_CUR)
    start = file.tell()
    number = _NUMBER.match(file.read(_MAX_NUMBER))
    file.seek(start + (number.end() if number else 0))
    return number[0] if number else None


def _close_all(files: dict[int, IO[bytes]]) -> None:
    for file in files.values():
        _close_quietly(file)


def _close_quietly(file: IO[bytes]) -> None:
    """Closing tries a failed write again, of which the script has been told."""
    with suppress(OSError):
        file.close()
