"""A batch of Pursuit matches, played by key words."""

import functools
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Array, Ints
from danmaku_env.core.batch import run_in_slices
from danmaku_env.core.game import Game, Outcome
from danmaku_env.pursuit.frame import WAIT, play_frames
from danmaku_env.pursuit.kinds import HUNTER, SEATS
from danmaku_env.pursuit.setup import Setup
from danmaku_env.pursuit.start import start_matches
from danmaku_env.pursuit.state import new_batch, new_scratch
from danmaku_env.pursuit.view import PursuitView, statistics_of

# By the hunter's outcome.
_OTHERS_OUTCOME = np.array([Outcome.PLAYING, Outcome.LOSS, Outcome.WIN, Outcome.DRAW, Outcome.TIMEOUT])
_CHECKED_FIELDS = ("x", "y", "alive", "hit_points", "move_points", "can_strike")


class PursuitGame(Game):
    name = "pursuit"
    seats = SEATS
    frames_per_second = 6.0

    def __init__(self, setup: Setup, num_matches: int, num_threads: int = 1) -> None:
        self.setup = setup
        self.batch = new_batch(setup, num_matches)
        self.num_matches = len(self.batch.matches)
        self._scratches = [new_scratch(self.batch) for _ in range(min(num_threads, self.num_matches))]

    def settings(self) -> dict[str, Any]:
        return self.setup.keywords()

    def reset(self, matches: Ints, seeds: Ints) -> None:
        matches, seeds = self._check_reset(matches, seeds)
        self._own_walls()
        start_matches(self.batch, self._scratches[0], matches, seeds)

    def advance(self, keys: Ints) -> None:
        self.play(self._check_keys(keys, lowest=WAIT))

    def play(self, keys: Ints) -> None:
        """`advance`, for keys that are known to be valid."""
        run_in_slices(functools.partial(self._play_slice, keys), self.num_matches, len(self._scratches))

    def _play_slice(self, keys: Ints, thread: int, matches: slice) -> None:
        first, stop, _ = matches.indices(self.num_matches)
        play_frames.call(self.batch, self._scratches[thread], keys, first, stop)

    def view(self, seat: int = 0) -> PursuitView:
        return PursuitView(self.batch, self.setup.map_name, self._check_seat(seat))

    @property
    def applied_keys(self) -> Ints:
        return np.array(self.batch.matches["last_keys"])

    @property
    def seeds(self) -> Ints:
        return np.array(self.batch.matches["seed"])

    @property
    def frames(self) -> Ints:
        return np.array(self.batch.matches["frames"])

    def outcomes(self, seat: int = 0) -> Ints:
        outcomes = np.array(self.batch.matches["outcome"])
        return outcomes if self._check_seat(seat) == HUNTER else _OTHERS_OUTCOME[outcomes]

    def statistics(self, seat: int = 0) -> dict[str, Array]:
        return statistics_of(self.batch, self._check_seat(seat))

    def checksum(self, match: int = 0) -> int:
        row, units = self.batch.matches[match], self.batch.units[match]
        columns = [[row.outcome, row.steps, row.turns, row.mover], *(units[name] for name in _CHECKED_FIELDS)]
        of_walls = zlib.crc32(self.batch.walls[match].tobytes())
        return zlib.crc32(np.concatenate(columns).astype("<i8").tobytes(), of_walls)

    def _dump(self, matches: Ints) -> tuple[bytes, ...]:
        return tuple(map(bytes, np.hstack([rows[matches] for rows in self._bytes_by_match()])))

    def _load(self, matches: Ints, states: Sequence[bytes]) -> None:
        self._own_walls()
        parts = self._bytes_by_match()
        edges = np.cumsum([rows.shape[1] for rows in parts])
        stored = np.frombuffer(b"".join(states), np.uint8).reshape(-1, edges[-1])
        for rows, part in zip(parts, np.hsplit(stored, edges[:-1]), strict=True):
            rows[matches] = part

    def _bytes_by_match(self) -> list[Array]:
        arrays = (self.batch.matches, self.batch.units, self.batch.walls)
        return [array.reshape(self.num_matches, -1).view(np.uint8) for array in arrays]

    def _own_walls(self) -> None:
        """Before they may change, since views share the walls that they were made with."""
        if self.batch.rules[0].carves_maze:
            self.batch = self.batch._replace(walls=self.batch.walls.copy())

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        super().__setstate__(state)
        self.batch = self.batch.retyped()
