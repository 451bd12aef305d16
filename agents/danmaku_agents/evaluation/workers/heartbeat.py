"""A few bytes shared with a worker process, which say whose code it is running. They outlive a crash."""

import mmap
import struct
from pathlib import Path

from danmaku_env.core.files import writing

_LAYOUT = struct.Struct(
    "qq"
)  # calls begun and ended, so odd inside one; the latest one's place in Job.players


class Heartbeat:
    def __init__(self, path: Path) -> None:
        if not path.exists():
            with writing(path):
                path.write_bytes(bytes(_LAYOUT.size))
        with path.open("r+b") as file:
            self._shared = mmap.mmap(file.fileno(), _LAYOUT.size)
        self._beats = 0
        self.last_seat = 0

    def enter(self, seat: int) -> None:
        self._beats += 1
        self.last_seat = seat
        _LAYOUT.pack_into(self._shared, 0, self._beats, seat)

    def leave(self) -> None:
        self._beats += 1
        _LAYOUT.pack_into(self._shared, 0, self._beats, self.last_seat)

    def read(self) -> tuple[int, int | None]:
        """A count that changes with every call, and the seat whose call is under way."""
        beats, seat = _LAYOUT.unpack_from(self._shared)
        return beats, seat if beats % 2 else None

    def close(self) -> None:
        self._shared.close()
