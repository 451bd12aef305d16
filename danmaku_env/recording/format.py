"""The recording file: one JSON object, gzipped."""

import gzip
import io
import itertools
import json
import os
import pkgutil
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np

from danmaku_env.core.arrays import Ints
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.files import read_bytes, replacing
from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.keys import BUILT_IN, KEY_WORDS
from danmaku_env.core.streams import MAX_SEED
from danmaku_env.games import describe, describe_stored, make_game
from danmaku_env.recording.settings import check_self_contained

FORMAT = 2
SUFFIX = ".dmk"
MAX_FRAMES = 1_000_000
# Of the file, and of the JSON inside it. MAX_FRAMES fit beside 4 MiB of patterns that JSON escapes sixfold.
MAX_BYTES = 32_000_000
_KIND = "danmaku-recording"

# From this frame on, these are the names of who controls each seat.
Seating: TypeAlias = tuple[int, tuple[str, ...]]


def credit(players: Sequence[Seating], seat: int) -> str:
    """All who held a seat."""
    return " and ".join(dict.fromkeys(names[seat] for _, names in players))[:200]


@dataclass(frozen=True, eq=False)
class Recording:
    env_id: str
    settings: dict[str, Any] = field(repr=False)
    seed: int
    outcome: str  # as the first seat saw it; `playing` if the recording stops before the end
    players: tuple[Seating, ...]
    keys: Ints = field(repr=False)  # frames by seats
    checksums: dict[int, int] = field(repr=False)  # by frames played; the first and the last are always there

    @property
    def game(self) -> str:
        return describe(self.env_id).name

    @property
    def frames(self) -> int:
        return len(self.keys)

    def players_at(self, frame: int) -> tuple[str, ...]:
        return next(names for since, names in reversed(self.players) if since <= frame)

    def start(self) -> Game:
        """A batch of one at the recording's first frame. Pass it the rows of `keys` to replay."""
        check_self_contained(self.game, self.settings)
        game = make_game(self.env_id, 1, **self.settings)
        if self.keys.shape[1] != len(game.seats):
            raise DanmakuError(f"{self.game} has {len(game.seats)} seat(s), not {self.keys.shape[1]}")
        game.reset(np.arange(1), np.array([self.seed]))
        return game

    def _repr_html_(self) -> str:
        """A notebook shows it as a video. The display stands on recordings, so it is only named here."""
        return str(pkgutil.resolve_name("danmaku_env.display.playback.notebook:recording_html")(self))

    def save(self, path: str | os.PathLike[str]) -> None:
        document = {
            "kind": _KIND,
            "format": FORMAT,
            "env_id": self.env_id,
            "settings": self.settings,
            "seed": self.seed,
            "outcome": self.outcome,
            "players": self.players,
            "keys": self.keys.T.tolist(),
            "checksums": sorted(self.checksums.items()),
        }
        with replacing(path) as draft:
            draft.write_bytes(gzip.compress(json.dumps(document, separators=(",", ":")).encode(), mtime=0))

    @staticmethod
    def load(path: str | os.PathLike[str]) -> "Recording":
        """Read a recording, and check that this version can start its game."""
        content = read_bytes(path, MAX_BYTES)
        try:
            recording = _parse(_unpack(content))
            recording.start()
        except DanmakuError as error:
            raise DanmakuError(f"{path}: {error}") from error
        return recording


def numbered(path: Path) -> Iterator[Path]:
    """NAME, NAME-2, NAME-3 and so on."""
    return (path.with_stem(f"{path.stem}-{copy}") if copy > 1 else path for copy in itertools.count(1))


def is_recording(path: Path) -> bool:
    """Whether the file says that it is one, whichever version wrote it."""
    try:
        return path.is_file() and bool(_unpack(read_bytes(path, MAX_BYTES)))
    except DanmakuError:
        return False


def _unpack(content: bytes) -> dict[str, Any]:
    if not content.startswith(b"\x1f\x8b"):
        raise DanmakuError("not a danmaku recording")
    try:
        text = gzip.GzipFile(fileobj=io.BytesIO(content)).read(MAX_BYTES + 1)
    except EOFError as error:
        raise DanmakuError("the recording is cut short") from error
    except (OSError, zlib.error) as error:
        raise DanmakuError("the recording is damaged") from error
    if len(text) > MAX_BYTES:
        raise DanmakuError(f"unpacks to more than the limit of {MAX_BYTES:,} bytes")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise DanmakuError("not a danmaku recording") from error
    if not isinstance(document, dict) or document.get("kind") != _KIND:
        raise DanmakuError("not a danmaku recording")
    return document


def _parse(document: dict[str, Any]) -> Recording:
    version = check_integer("format", document.get("format"), 1, 2**31)
    if version > FORMAT:
        raise DanmakuError(f"recording format {version} is newer than format {FORMAT}; upgrade danmaku-env")
    if not isinstance(document.get("settings"), dict):
        raise DanmakuError("settings must map keywords to values")
    if version == 1 and document.get("game") == "barrage" and "patterns" in document["settings"]:
        document["settings"]["file_rules"] = 1
    keys = _parse_keys(document.get("keys"))
    return Recording(
        env_id=describe_stored(document.get("game" if version == 1 else "env_id")).id,
        settings=document["settings"],
        seed=check_integer("seed", document.get("seed"), 0, MAX_SEED),
        outcome=check_name("outcome", document.get("outcome"), [outcome.label for outcome in Outcome]),
        players=_parse_players(document.get("players"), *keys.shape),
        keys=keys,
        checksums=_parse_checksums(document.get("checksums"), len(keys)),
    )


def _parse_keys(seats: Any) -> Ints:
    lists = isinstance(seats, list) and all(isinstance(seat, list) for seat in seats)
    if not lists or len({len(seat) for seat in seats}) != 1:
        raise DanmakuError("keys must hold a list for each seat, all of one length")
    if len(seats[0]) > MAX_FRAMES:
        raise DanmakuError(f"longer than the limit of {MAX_FRAMES:,} frames")
    if not all(type(word) is int and BUILT_IN <= word < KEY_WORDS for seat in seats for word in seat):
        raise DanmakuError(f"keys must be whole numbers from {BUILT_IN} to {KEY_WORDS - 1}")
    return np.ascontiguousarray(np.array(seats, dtype=np.int64).T)


def _by_frame(what: str, pairs: Any, frames: int) -> dict[int, Any]:
    if not isinstance(pairs, list) or not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise DanmakuError(f"{what} must be a list of [frame, value] pairs")
    values = {check_integer(f"a frame in {what}", frame, 0, frames): value for frame, value in pairs}
    if 0 not in values:
        raise DanmakuError(f"{what} must start at frame 0")
    return dict(sorted(values.items()))


def _parse_players(pairs: Any, frames: int, seats: int) -> tuple[Seating, ...]:
    players = _by_frame("players", pairs, frames)
    for names in players.values():
        if not isinstance(names, list) or [type(name) for name in names] != [str] * seats:
            raise DanmakuError("players must give a name for each seat")
    return tuple((frame, tuple(names)) for frame, names in players.items())


def _parse_checksums(pairs: Any, frames: int) -> dict[int, int]:
    checksums = _by_frame("checksums", pairs, frames)
    if frames not in checksums:
        raise DanmakuError("checksums must include the last frame")
    return {frame: check_integer("a checksum", value, 0, 2**32 - 1) for frame, value in checksums.items()}
