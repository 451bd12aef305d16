"""A batch of matches, played a frame at a time by key words alone."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np

from danmaku_env.core.arrays import Array, Bools, Ints
from danmaku_env.core.controller import View
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.keys import BUILT_IN, KEY_WORDS
from danmaku_env.core.streams import MAX_SEED
from danmaku_env.version import __version__

Indices: TypeAlias = int | Sequence[int] | Ints | slice | None  # None stands for all


class Outcome(IntEnum):
    PLAYING = 0
    WIN = 1
    LOSS = 2
    DRAW = 3
    TIMEOUT = 4

    @property
    def label(self) -> str:
        return self.name.lower()


@dataclass(frozen=True)
class Snapshot:
    """Some matches of a game as they stood. It is good for one installed version and one configuration."""

    version: str
    configuration: tuple[str, dict[str, Any]]
    states: tuple[Any, ...] = field(repr=False)  # by match

    def __len__(self) -> int:
        return len(self.states)

    def __getitem__(self, indices: Indices) -> "Snapshot":
        chosen = check_indices("indices", indices, len(self)).tolist()
        return Snapshot(self.version, self.configuration, tuple(self.states[index] for index in chosen))


def check_version(what: str, version: str) -> None:
    if version != __version__:
        raise DanmakuError(f"this {what} is from danmaku-env {version} and cannot be loaded by {__version__}")


def _check_array(what: str, values: Any, shape: tuple[int, ...], low: int, high: int) -> Ints:
    array = np.asarray(values)
    if array.shape != shape:
        raise DanmakuError(f"{what} must have shape {shape}, not {array.shape}")
    if array.size and (array.dtype.kind not in "iu" or array.min() < low or array.max() > high):
        raise DanmakuError(f"{what} must be whole numbers from {low} to {high:,}")
    return array.astype(np.int64, order="C")


def check_indices(what: str, indices: Indices, count: int) -> Ints:
    if indices is None or isinstance(indices, slice):
        return np.arange(*(indices or slice(None)).indices(count))
    try:
        array = np.atleast_1d(indices)
    except ValueError as error:
        raise DanmakuError(f"{what} must be a flat list of whole numbers") from error
    return _check_array(what, array, (array.size,), 0, count - 1)


def pair_up(sources: Ints, targets: Ints) -> Ints:
    """A source for each target. A single source stands for all."""
    if len(sources) not in (1, len(targets)):
        raise DanmakuError(f"{len(sources):,} matches cannot be copied to {len(targets):,}")
    if len(targets) > 1 and (uses := np.bincount(targets)).max() > 1:
        raise DanmakuError(f"index {uses.argmax()} is named twice as a target")
    return sources if len(sources) == len(targets) else sources.repeat(len(targets))


class Game(ABC):
    """A match that has ended stands still until it is reset. One that was never reset counts as ended."""

    name: str  # its key in games.GAMES
    seats: tuple[str, ...]
    env_id: str  # which `make_task` gives it
    frames_per_second: float  # at normal speed
    num_matches: int
    # For each keyword that a curriculum may change: by match, the checked value for its next episodes.
    upcoming: Mapping[str, list[Any]] = {}

    @abstractmethod
    def settings(self) -> dict[str, Any]:
        """Keywords, fit for JSON and free of paths, with which `make_game` replays `applied_keys` exactly."""

    @abstractmethod
    def reset(self, matches: Ints, seeds: Ints) -> None: ...

    @abstractmethod
    def advance(self, keys: Ints) -> None:
        """Play one frame. `keys` is matches by seats; each is a key word or BUILT_IN."""

    @abstractmethod
    def view(self, seat: int = 0) -> View: ...

    @property
    @abstractmethod
    def applied_keys(self) -> Ints:
        """Matches by seats: what to pass to `advance` to repeat the last frame."""

    @property
    @abstractmethod
    def seeds(self) -> Ints: ...

    @property
    @abstractmethod
    def frames(self) -> Ints: ...

    @abstractmethod
    def outcomes(self, seat: int = 0) -> Ints:
        """An Outcome per match, as this seat sees it."""

    @abstractmethod
    def statistics(self, seat: int = 0) -> dict[str, Array]:
        """Named totals since each match began. Every game has `hits`, the hits taken."""

    @abstractmethod
    def checksum(self, match: int = 0) -> int:
        """32 bits over what is on screen, independent of how the state is laid out."""

    @abstractmethod
    def _dump(self, matches: Ints) -> tuple[Any, ...]:
        """A value for each match that holds all of it, and that later play leaves alone."""

    @abstractmethod
    def _load(self, matches: Ints, states: Sequence[Any]) -> None: ...

    @property
    def playing(self) -> Bools:
        playing: Bools = self.outcomes() == Outcome.PLAYING.value
        return playing

    def settings_of(self, match: int) -> dict[str, Any]:
        """`settings` for replaying just this match, with its level if that was chosen."""
        return self.settings()

    def _configuration(self) -> dict[str, Any]:
        """The settings that two games must share for a match to go from one to the other."""
        return self.settings()

    def choose_levels(self, matches: Indices, levels: Sequence[Any]) -> None:
        """What these matches play at their next reset. None leaves it to the keywords."""
        if any(level is not None for level in levels):
            raise DanmakuError(f"{self.name} has no levels to choose from")

    def check_upcoming(self, keyword: str, value: object) -> Any:
        """A keyword's value as `upcoming` holds it."""
        return value

    def snapshot(self, indices: Indices = None) -> Snapshot:
        matches = check_indices("indices", indices, self.num_matches)
        return Snapshot(__version__, (self.name, self._configuration()), self._dump(matches))

    def restore(self, snapshot: Snapshot, indices: Indices = None) -> None:
        """Put a snapshot's matches at these indices, in order. A snapshot of one match may go to many."""
        if not isinstance(snapshot, Snapshot):
            raise DanmakuError(
                f"restore() needs a snapshot from this game's snapshot(), not {type(snapshot).__name__}"
            )
        check_version("snapshot", snapshot.version)
        if snapshot.configuration != (self.name, self._configuration()):
            raise DanmakuError("this snapshot is of another game or configuration")
        if indices is None and len(snapshot) != self.num_matches:
            raise DanmakuError(
                f"this snapshot's batch size is {len(snapshot):,}, not {self.num_matches:,}; "
                "give restore() the indices to put it at"
            )
        targets = check_indices("indices", indices, self.num_matches)
        sources = pair_up(np.arange(len(snapshot)), targets)
        self._load(targets, [snapshot.states[source] for source in sources.tolist()])

    def clone(self, sources: Indices, targets: Indices) -> None:
        """Each target becomes what its source was before this call. A single source stands for all."""
        targets = check_indices("targets", targets, self.num_matches)
        self._copy(pair_up(check_indices("sources", sources, self.num_matches), targets), targets)

    def _copy(self, sources: Ints, targets: Ints) -> None:
        self._load(targets, self._dump(sources))

    def _check_seat(self, seat: int) -> int:
        return seat if seat == 0 else check_integer("the seat", seat, 0, len(self.seats) - 1)

    def _check_reset(self, matches: Ints, seeds: Ints) -> tuple[Ints, Ints]:
        """Compiled code checks no index, so what callers pass is checked before it gets there."""
        shape = (np.size(matches),)
        return (
            _check_array("matches", matches, shape, 0, self.num_matches - 1),
            _check_array("seeds", seeds, shape, 0, MAX_SEED),
        )

    def _check_keys(self, keys: Ints, lowest: int = BUILT_IN) -> Ints:
        return _check_array("keys", keys, (self.num_matches, len(self.seats)), lowest, KEY_WORDS - 1)

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        return __version__, vars(self)

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        check_version("pickled env", state[0])
        vars(self).update(state[1])
