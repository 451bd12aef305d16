"""A batch of Survival or Versus matches."""

import functools
import zlib
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Array, Bools, Ints
from danmaku_env.core.batch import check_batch_size, run_in_slices
from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import seat_seeds
from danmaku_env.core.records import dtype_of, new_records
from danmaku_env.shooter import kernel
from danmaku_env.shooter.keywords import World
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, ItemKind, ParcelKind
from danmaku_env.shooter.observe.features import Features
from danmaku_env.shooter.observe.screen import Group, gather_objects, gather_players
from danmaku_env.shooter.observe.types import thread_memory
from danmaku_env.shooter.rewards import Report
from danmaku_env.shooter.state.records import Match
from danmaku_env.shooter.state.rulebook import Rules
from danmaku_env.shooter.view import ShooterView

MATCH_BYTES = dtype_of(Match).itemsize

# Stored recordings depend on these lists.
_CHECKED_PLAYER = ("x", "y", "life", "gauge", "charge", "combo", "spell_points", "rank", "round_wins")
_CHECKED_OBJECT = ("x", "y", "width", "height", "radius", "angle", "kind")
_CHECKED_GROUPS = (Group.BULLETS, Group.ENEMIES, Group.EX_ATTACKS, Group.ITEMS, Group.SHOTS, Group.BLASTS)


class ShooterGame(Game):
    rules_version = 0
    frames_per_second = FRAMES_PER_SECOND

    def __init__(self, world: World, num_matches: int, threads: int = 1) -> None:
        self.name = world.game
        self.seats = ("player_0", "player_1") if world.game == "versus" else ("player_0",)
        self.world = world
        self.threads = threads
        self.num_matches = check_batch_size(num_matches, MATCH_BYTES)
        self.rules = world.build_rules()
        self.matches = new_records(Match, self.num_matches)
        self.moment = 0

    def settings(self) -> dict[str, Any]:
        return self.world.as_keywords()

    def reset(self, matches: Ints, seeds: Ints) -> None:
        matches, seeds = self._check_reset(matches, seeds)
        self.moment += 1
        kernel.start(self.matches, self.rules, matches, np.stack([seeds, seat_seeds(seeds, 1)], axis=1))

    def advance(self, keys: Ints) -> None:
        codes = np.full((self.num_matches, 2), BUILT_IN)
        codes[:, : len(self.seats)] = self._check_keys(keys)
        self.play(codes, 1, True, *_unwatched(self.num_matches))

    def play(self, codes: Ints, frames: int, new_step: bool, reports: Any, features: Any) -> None:
        """`kernel.play` on the whole batch. Nothing is checked."""

        def play_slice(thread: int, part: slice) -> None:
            setting = (self.matches[part], self.rules, thread_memory.scratch)
            kernel.play.call(*setting, codes[part], frames, new_step, reports[part], features[part])

        self.moment += 1
        run_in_slices(play_slice, self.num_matches, self.threads)

    def view(self, seat: int = 0) -> ShooterView:
        return ShooterView(self, self._check_seat(seat))

    @property
    def applied_keys(self) -> Ints:
        return np.array(self.matches["fields"]["player"]["keys"][:, : len(self.seats)])

    @property
    def seeds(self) -> Ints:
        return np.array(self.matches["seed"])

    @property
    def frames(self) -> Ints:
        return np.array(self.matches["frame"])

    @property
    def playing(self) -> Bools:
        return np.array(self.matches["playing"])

    def outcomes(self, seat: int = 0) -> Ints:
        outcomes = np.array(self.matches["fields"]["outcome"][:, self._check_seat(seat)])
        outcomes[(outcomes == Outcome.PLAYING.value) & ~self.playing] = Outcome.DRAW.value  # never reset
        return outcomes

    def statistics(self, seat: int = 0) -> dict[str, Array]:
        tally = self.matches["fields"]["tally"][:, self._check_seat(seat)]
        totals = {name: np.array(tally[name]) for name in tally.dtype.names}
        for name, kinds in (("items", ItemKind), ("sent", ParcelKind)):
            by_kind = totals.pop(name)
            totals |= {f"{name}_{kind.name.lower()}": by_kind[:, kind.value] for kind in kinds}
        return totals

    def checksum(self, match: int = 0) -> int:
        one = self.matches[match : match + 1]
        checksum = 0
        for seat in range(len(self.seats)):
            checksum = _add_rows(checksum, gather_players(one, self.rules, seat), _CHECKED_PLAYER)
            for group in _CHECKED_GROUPS:
                checksum = _add_rows(
                    checksum, gather_objects(one, self.rules, seat, group)[0][0], _CHECKED_OBJECT
                )
        return checksum

    def _dump(self) -> bytes:
        state: bytes = self.matches.view(np.uint8).tobytes()
        return state

    def _load(self, state: bytes) -> None:
        self.moment += 1
        self.matches.view(np.uint8)[:] = np.frombuffer(state, dtype=np.uint8)

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        # As bytes, because NumPy leaves garbage in a copied record's padding, and unpickles a slower dtype.
        version, state = super().__getstate__()
        return version, state | {name: state[name].view(np.uint8) for name in ("matches", "rules")}

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        super().__setstate__(state)
        stored, self.matches = self.matches, new_records(Match, self.num_matches)
        self.matches.view(np.uint8)[:] = stored
        self.rules = np.array(self.rules).view(dtype_of(Rules))


@functools.lru_cache(maxsize=8)
def _unwatched(num_matches: int) -> tuple[Any, Any]:
    """Reports and features for no seat."""
    return new_records(Report, (num_matches, 0)), new_records(Features, (num_matches, 0))


def _add_rows(checksum: int, rows: Array, names: tuple[str, ...]) -> int:
    """Rows are sorted first, since the order of a pool is not on screen. Adding 0 turns -0.0 into 0.0."""
    table = np.array([rows[name] for name in names], dtype="<f8") + 0.0
    return zlib.crc32(table[:, np.lexsort(table)].tobytes(), checksum)
