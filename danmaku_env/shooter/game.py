"""A batch of shooter matches."""

import functools
import zlib
from typing import Any

import numpy as np

from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import dtype_of, new_records
from danmaku_env.core.arrays import Array, Bools, Ints
from danmaku_env.core.batch import check_batch_size, run_in_slices
from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import seat_seeds
from danmaku_env.shooter import kernel
from danmaku_env.shooter.keywords import Setup
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, ItemKind, ParcelKind
from danmaku_env.shooter.observe.screen import Group, gather_objects, gather_players
from danmaku_env.shooter.observe.types import thread_scratch
from danmaku_env.shooter.rewards import Report
from danmaku_env.shooter.state.copying import copy_matches
from danmaku_env.shooter.state.records import Match
from danmaku_env.shooter.state.rulebook import Rules
from danmaku_env.shooter.view import ShooterView

MATCH_BYTES = dtype_of(Match).itemsize

# Stored recordings depend on these lists.
_CHECKED_PLAYER = ("x", "y", "life", "gauge", "charge", "combo", "spell_points", "rank", "round_wins")
_CHECKED_OBJECT = ("x", "y", "width", "height", "radius", "angle", "kind")
_CHECKED_GROUPS = (Group.BULLETS, Group.ENEMIES, Group.EX_ATTACKS, Group.ITEMS, Group.SHOTS, Group.BLASTS)


class ShooterGame(Game):
    """Survival or Versus. Another game has records with the same names in them, and its own entry points."""

    rules_version = 0
    frames_per_second = FRAMES_PER_SECOND
    match_record: Any = Match
    report_record: Any = Report
    start_kernel: entry_point[..., None] = kernel.start
    play_kernel: entry_point[..., None] = kernel.play
    kernel_data: tuple[Any, ...] = ()  # further arguments of both
    _saved: Any = None

    def __init__(self, setup: Setup, num_matches: int, threads: int = 1) -> None:
        self.name = setup.game
        self.setup = setup
        self.threads = threads
        self.num_matches = check_batch_size(num_matches, dtype_of(self.match_record).itemsize)
        self.rules = setup.build_rules()
        self.seats = ("player_0", "player_1")[: self.rules[0].seats]
        self.matches = new_records(self.match_record, self.num_matches)
        self.moment = 0
        self._fields = self.matches["fields"].shape[1]

    def settings(self) -> dict[str, Any]:
        return self.setup.as_keywords()

    def reset(self, matches: Ints, seeds: Ints) -> None:
        matches, seeds = self._check_reset(matches, seeds)
        self.moment += 1
        by_field = np.array([seat_seeds(seeds, field) for field in range(self._fields)]).T.copy()
        self.start_kernel.call(self.matches, self.rules, matches, by_field, *self.kernel_data)

    def advance(self, keys: Ints) -> None:
        codes = np.full((self.num_matches, 2), BUILT_IN)
        codes[:, : len(self.seats)] = self._check_keys(keys)
        self.play_frame(codes, True, np.empty((self.num_matches, 0), dtype_of(self.report_record)))

    def play_frame(self, codes: Ints, new_step: bool, reports: Any) -> None:
        def play_part(thread: int, part: slice) -> None:
            self.play(self.matches[part], codes[part], 1, new_step, reports[part])

        run_in_slices(play_part, self.num_matches, self.threads)

    def play(self, matches: Any, codes: Ints, frames: int, new_step: bool, reports: Any) -> None:
        """`play_batch` on a slice of this game's matches. Nothing is checked."""
        self.moment += 1
        self.play_kernel.call(
            matches, self.rules, thread_scratch.value, codes, frames, new_step, reports, *self.kernel_data
        )

    def save(self) -> None:
        """Keep the matches as they are now, for `revert`. It is far cheaper than a snapshot."""
        if self._saved is None:
            self._saved = new_records(self.match_record, self.num_matches)
        copy_matches(self._saved, self.matches)

    def revert(self) -> None:
        self.moment += 1
        copy_matches(self.matches, self._saved)

    def field_of(self, seat: int) -> tuple[Any, int]:
        """The matches that hold a seat's field, and its index there. A field that the game lacks is empty."""
        if seat < self._fields:
            return self.matches, seat
        return _blank(self.match_record, self.num_matches), 0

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
            if (by_kind := totals.pop(name, None)) is not None:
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
        return version, state | {"_saved": None} | {
            name: state[name].view(np.uint8) for name in ("matches", "rules")
        }

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        super().__setstate__(state)
        stored, self.matches = self.matches, new_records(self.match_record, self.num_matches)
        self.matches.view(np.uint8)[:] = stored
        self.rules = np.array(self.rules).view(dtype_of(Rules))


@functools.lru_cache(maxsize=8)
def _blank(match_record: Any, num_matches: int) -> Any:
    return new_records(match_record, num_matches)


def _add_rows(checksum: int, rows: Array, names: tuple[str, ...]) -> int:
    """Rows are sorted first, since the order of a pool is not on screen. Adding 0 turns -0.0 into 0.0."""
    table = np.array([rows[name] for name in names], dtype="<f8") + 0.0
    return zlib.crc32(table[:, np.lexsort(table)].tobytes(), checksum)
