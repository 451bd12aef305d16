"""A batch of shooter matches."""

import functools
import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from threading import get_ident
from typing import Any, ClassVar, Protocol

import numpy as np

from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import dtype_of, new_records
from danmaku_env.core.arrays import Array, Bools, Ints, Observation
from danmaku_env.core.batch import check_batch_size, run_in_slices
from danmaku_env.core.copying import copier, copy_records, pack, unpack
from danmaku_env.core.errors import check_name
from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import seat_seeds
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, ItemKind, ParcelKind
from danmaku_env.shooter.limits import NO_LIMITS, Limits
from danmaku_env.shooter.observe.screen import Group, gather_objects, gather_players
from danmaku_env.shooter.observe.types import Observer, observers_under, thread_scratch
from danmaku_env.shooter.state import CHARACTER_TRAITS
from danmaku_env.shooter.stepping import NO_SEED, Step, play_and_observe
from danmaku_env.shooter.view import ShooterView

_MOST_AT_A_TIME = 16  # matches that a thread takes
_BOUND = ("_frames", "_playing", "_totals", "_one_frame", "_observers")  # which no pickle can hold

# Stored recordings depend on these lists.
_CHECKED_PLAYER = ("x", "y", "life", "gauge", "charge", "combo", "spell_points", "rank", "round_wins")
_CHECKED_OBJECT = ("x", "y", "width", "height", "radius", "angle", "kind")
_CHECKED_GROUPS = (Group.BULLETS, Group.ENEMIES, Group.EX_ATTACKS, Group.ITEMS, Group.SHOTS, Group.BLASTS)


class Setup(Protocol):
    """The checked keywords of a shooter game."""

    @property
    def game(self) -> str: ...

    @property
    def difficulty(self) -> str: ...

    def as_keywords(self) -> dict[str, Any]: ...

    def fill_rules(self, rules: Any) -> None: ...


@dataclass(eq=False, slots=True)
class Orders:
    """What a compiled call is to do, as `Step` describes it. They keep its arguments from call to call."""

    codes: Ints
    frames: int
    reports: Any
    observer: Observer | None = None
    is_new: bool = True
    # By thread, since each has its own working memory: the call, its Step, and the observer's memory.
    bound: dict[int, tuple[Callable[..., None], Step, Any]] = field(default_factory=dict)
    out: Any = None  # the last observations, and the same as the observer takes them
    arrays: tuple[Array, ...] = ()


class ShooterGame(Game):
    """A game names its records, which extend those of `state` and `rewards`, and its entry point."""

    frames_per_second = FRAMES_PER_SECOND
    match_record: Any
    rules_record: Any
    report_record: Any
    view_class: type[ShooterView]
    kernel: entry_point[..., None]
    tables: tuple[Any, ...] = ()  # what its rules take besides the match and Rules
    _calls: ClassVar[dict[Observer | None, Callable[..., None]]]
    _fills: ClassVar[dict[Observer, Callable[..., None]]]

    def __init_subclass__(cls) -> None:
        """Batches of one game share their compiled calls, since finding one takes milliseconds."""
        cls._calls, cls._fills = {}, {}

    def __init__(self, setup: Setup, num_matches: int, threads: int = 1, limits: Limits = NO_LIMITS) -> None:
        self.name, self.setup, self.threads, self.limits = setup.game, setup, threads, limits
        self.num_matches = check_batch_size(num_matches, dtype_of(self.match_record).itemsize)
        self.rules = new_records(self.rules_record, 1)
        rules = self.rules[0]
        rules.characters[:] = list(CHARACTER_TRAITS.values())
        rules.action_delay, rules.action_hold = limits.action_delay, limits.action_hold
        setup.fill_rules(rules)
        self.seats = ("player_0", "player_1")[: rules.seats]
        self.revision = 0
        self._allocate()

    def _allocate(self) -> None:
        """All that a pickle leaves out."""
        self.matches = new_records(self.match_record, self.num_matches)
        self._everyone = np.arange(self.num_matches)
        self._seeds = np.full(self.matches["fields"].shape, NO_SEED)
        self._num_fields = self._seeds.shape[1]
        self._frames: Ints = self.matches["frame"]
        self._playing: Bools = self.matches["playing"]
        tally = self.matches["fields"]["tally"]
        self._totals = {name: tally[name] for name in tally.dtype.names}  # each is matches by fields
        for name, kinds in (("items", ItemKind), ("sent", ParcelKind)):
            by_kind = self._totals.pop(name)
            self._totals |= {f"{name}_{kind.name.lower()}": by_kind[..., kind.value] for kind in kinds}
        self._one_frame = self.orders(np.full((self.num_matches, 2), BUILT_IN))
        self._observers = observers_under(self.limits)
        self._taken = np.zeros(1, np.int64)
        self._share = min(self.num_matches // (8 * self.threads) + 1, _MOST_AT_A_TIME)

    def settings(self) -> dict[str, Any]:
        return self.setup.as_keywords() | self.limits.as_keywords()

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self.restart(*self._check_reset(matches, seeds), self._one_frame)

    def advance(self, keys: Ints) -> None:
        self._one_frame.codes[:, : len(self.seats)] = self._check_keys(keys)
        self.play(self._one_frame)

    def observer(self, obs_type: object) -> Observer:
        if not (type(obs_type) is str and obs_type in self._observers):
            obs_type = check_name("obs_type", obs_type, self._observers)
        return self._observers[obs_type]

    def orders(self, codes: Ints, is_new: bool = True) -> Orders:
        """To play one frame, with no reports or observations."""
        return Orders(codes, 1, new_records(self.report_record, (self.num_matches, 0)), None, is_new)

    def play(
        self,
        orders: Orders,
        out: Any = None,
        restart: tuple[Ints, Ints] | None = None,
        chosen: Ints | None = None,
    ) -> Any:
        """Play the chosen matches or all, but start anew those of `restart`. Nothing is checked.

        Gives the observations, in `out` if there is one, with a row for each report.
        """
        if restart is not None:
            self._prepare(*restart)
        self.revision += 1
        self._taken[0] = 0
        if (out is None or out is not orders.out) and (observer := orders.observer) is not None:
            orders.out = observer.empty(orders.reports.size) if out is None else out
            orders.arrays = observer.arrays(orders.out)
        if self.threads == 1 or chosen is not None:
            self._run(orders, chosen)
        else:
            run_in_slices(functools.partial(self._run_part, orders), self.num_matches, self.threads)
        return orders.out

    def restart(self, matches: Ints, seeds: Ints, orders: Orders, out: Any = None) -> Any:
        """Start these matches anew, and write only their reports and rows of `out`."""
        return self.play(orders, out, (matches, seeds), np.ascontiguousarray(matches, np.int64))

    def _prepare(self, matches: Ints, seeds: Ints) -> None:
        """Every reset comes through here, just before the compiled call that carries it out."""
        for seat in range(self._num_fields):
            self._seeds[matches, seat] = seat_seeds(seeds, seat)

    def _run_part(self, orders: Orders, thread: int, part: slice) -> None:
        """With an observer, the threads share out the matches as they go."""
        self._run(orders, self._everyone[part] if orders.observer is None else None)

    def _run(self, orders: Orders, chosen: Ints | None) -> None:
        call, step, memory = orders.bound.get(get_ident()) or self._bind(orders)
        if chosen is not None:
            step = Step._make((*step[:3], chosen, *step[4:]))
        if memory is None:
            call(step, 0, len(step.chosen), self.tables)
        else:
            call(step, self.tables, memory, orders.arrays, self._taken, self._share)

    def _bind(self, orders: Orders) -> tuple[Callable[..., None], Step, Any]:
        observer, state = orders.observer, (self.matches, self.rules, thread_scratch.value)
        step = Step(
            *state, self._everyone, self._seeds, orders.codes, orders.frames, orders.is_new, orders.reports
        )
        memory = None if observer is None else observer.memory.value
        if observer not in self._calls:
            call, play = self.kernel.specialised(step, 0, 0, self.tables)
            if observer is not None:
                _, fill = observer.kernel.specialised(self.matches, self.rules, 0, 0, memory, *orders.arrays)
                arguments = (step, self.tables, memory, orders.arrays, self._taken, self._share)
                call = functools.partial(play_and_observe.specialised(play, fill, *arguments)[0], play, fill)
            self._calls[observer] = call
        return orders.bound.setdefault(get_ident(), (self._calls[observer], step, memory))

    def observe(self, observer: Observer, seat: int = 0) -> Observation:
        out = observer.empty(self.num_matches)
        arrays = observer.arrays(out)
        arguments = (self.matches, self.rules, seat, 0, observer.memory.value, *arrays)
        if observer not in self._fills:
            self._fills[observer] = observer.kernel.specialised(*arguments)[0]
        fill = self._fills[observer]
        if self.threads == 1:
            fill(*arguments)
            return out

        def fill_part(_: int, part: slice) -> None:
            fill(self.matches[part], self.rules, seat, part.start or 0, observer.memory.value, *arrays)

        run_in_slices(fill_part, self.num_matches, self.threads)
        return out

    def field_of(self, seat: int) -> tuple[Any, int]:
        """The matches that hold a seat's field, and its index there. A field that the game lacks is empty."""
        if seat < self._num_fields:
            return self.matches, seat
        return _blank(self.match_record, self.num_matches), 0

    def view(self, seat: int = 0) -> ShooterView:
        is_plain = type(seat) is int and 0 <= seat < len(self.seats)  # the full check is slow for each frame
        return self.view_class(self, seat if is_plain else self._check_seat(seat))

    @property
    def applied_keys(self) -> Ints:
        return np.array(self.matches["fields"]["player"]["sent_keys"][:, : len(self.seats)])

    @property
    def seeds(self) -> Ints:
        return np.array(self.matches["seed"])

    @property
    def frames(self) -> Ints:
        return self._frames.copy()

    @property
    def playing(self) -> Bools:
        return self._playing.copy()

    def outcomes(self, seat: int = 0) -> Ints:
        outcomes = np.array(self.matches["fields"]["outcome"][:, self._check_seat(seat)])
        outcomes[(outcomes == Outcome.PLAYING.value) & ~self.playing] = Outcome.DRAW.value  # never reset
        return outcomes

    def statistics(self, seat: int = 0) -> dict[str, Array]:
        seat = self._check_seat(seat)
        return {name: totals[:, seat].copy() for name, totals in self._totals.items()}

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

    def backup(self) -> tuple[Callable[[], None], Callable[[], None]]:
        """Two quick calls: one saves every match's record, and the other puts them back."""
        spare = new_records(self.match_record, self.num_matches)
        return copier(spare, self.matches), copier(self.matches, spare)

    def _dump(self, matches: Ints) -> tuple[Any, ...]:
        return pack(self.matches, matches)

    def _load(self, matches: Ints, states: Sequence[Any]) -> None:
        self.revision += 1
        unpack(self.matches, matches, states)

    def _copy(self, sources: Ints, targets: Ints) -> None:
        self.revision += 1
        copy_records(self.matches, sources, targets)

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        # As bytes, because NumPy leaves garbage in a copied record's padding, and unpickles a slower dtype.
        version, state = super().__getstate__()
        stored = {"matches": pack(self.matches, self._everyone), "rules": self.rules.view(np.uint8)}
        return version, state | stored | dict.fromkeys(_BOUND)

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        super().__setstate__(state)
        stored, self.rules = self.matches, np.array(self.rules).view(dtype_of(self.rules_record))
        self._allocate()
        unpack(self.matches, self._everyone, stored)


@functools.lru_cache(maxsize=8)
def _blank(match_record: Any, num_matches: int) -> Any:
    return new_records(match_record, num_matches)


def _add_rows(checksum: int, rows: Array, names: tuple[str, ...]) -> int:
    """Rows are sorted first, since the order of a pool is not on screen. Adding 0 turns -0.0 into 0.0."""
    table = np.array([rows[name] for name in names], dtype="<f8") + 0.0
    return zlib.crc32(table[:, np.lexsort(table)].tobytes(), checksum)
