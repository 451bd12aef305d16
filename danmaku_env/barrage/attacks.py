"""A level's attacks, as values that users edit and as the script that the director reads."""

import dataclasses
import math
import reprlib
from collections.abc import Mapping, Sequence
from typing import Any, NoReturn

import numpy as np

from danmaku_env.barrage import state
from danmaku_env.barrage.director import LEAST_Y, MOST_Y, PLACE_X, draw_attack, draw_script
from danmaku_env.barrage.generator.families import FAMILIES
from danmaku_env.barrage.library import PROGRAM_FAMILIES, PROGRAMS, library_of
from danmaku_env.barrage.plans import GENERATED_EMITTERS, ORIGIN
from danmaku_env.barrage.state import (
    ATTACK_FRAMES,
    EPISODE_FRAMES,
    NO_PROGRAM,
    OWN_PROGRAM,
    REST_FRAMES,
    SCRIPT_ATTACKS,
    SCRIPT_EMITTERS,
    SENTRY_PROGRAM,
    Library,
    Plan,
)
from danmaku_env.bulletml.code import MAX_PARAMETERS
from danmaku_env.bulletml.state import TINTS
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows, dtype_of, new_records, wipe
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.streams import Stream, below, seed_stream, uniform
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT

BULLETML = "bulletml"  # the program of a level that has its own

_LARGEST_NUMBER = 10_000
_NUDGE_SHARE, _NUDGE_PX = 0.15, 16.0  # at most: of a number's range, and of a place
_SWAP_CHANCE = 0.25
_LEAST = {"delay": 0, "reload": 0, "term": 0, "spacing": 0.1}  # any other whole number is at least 1
_NAMES = list(PROGRAMS)
_ROW = dtype_of(state.Attack)


class Numbers(dict[str, float]):
    """A dict that cannot be changed, and so can be hashed. Its numbers have been let through before."""

    def _refuse(self, *arguments: Any, **keywords: Any) -> NoReturn:
        raise TypeError("an attack cannot be changed; make another with Level.with_attack")

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __hash__(self) -> int:  # type: ignore[override]
        return hash(frozenset(self.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Numbers, (dict(self),)


@dataclasses.dataclass(frozen=True)
class Attack:
    """One run of a program from one place. `numbers` are for rank 0, and default to middling values."""

    program: str
    x: float = ORIGIN[0]
    y: float = ORIGIN[1]
    numbers: Mapping[str, float] = Numbers()
    tint: int = 0

    def __post_init__(self) -> None:
        program = check_name("program", self.program, [*_NAMES, *FAMILIES, BULLETML])
        program = f"{program}/0" if program in FAMILIES else program
        ranges = {} if program == BULLETML else PROGRAMS[program].ranges
        if not isinstance(self.numbers, Mapping) or (self.numbers and not ranges):
            raise DanmakuError(f"{program} cannot take the numbers {reprlib.repr(self.numbers)}")
        numbers = {name: (each.low + each.high) / 2 for name, each in ranges.items()}
        for name, value in self.numbers.items():
            check_name(f"{program} parameter", name, ranges)
            least = _LEAST.get(name, 1 if ranges[name].whole else -_LARGEST_NUMBER)
            least = -_LARGEST_NUMBER if isinstance(self.numbers, Numbers) else least
            numbers[name] = check_number(name, value, least, _LARGEST_NUMBER)
        vars(self).update(
            program=program,
            x=check_number("x", self.x, -HALF_WIDTH, HALF_WIDTH),
            y=check_number("y", self.y, 0, HEIGHT),
            numbers=Numbers(numbers),
            tint=check_integer("tint", self.tint, 0, TINTS - 1),
        )


Emitters = tuple[tuple[Attack, ...], ...]


def script_of(emitters: object, has_bulletml: bool) -> bytes:
    """SCRIPT_ATTACKS rows for each emitter."""
    rows = []
    for attacks in check_list("emitters", emitters, SCRIPT_EMITTERS):
        rows += [
            _row(each, has_bulletml) for each in check_list("an emitter's attacks", attacks, SCRIPT_ATTACKS)
        ]
        rows += [(NO_PROGRAM, 0, 0.0, 0.0, [0.0] * MAX_PARAMETERS)] * (-len(rows) % SCRIPT_ATTACKS)
    return np.array(rows, _ROW).tobytes()


def check_list(what: str, given: object, most: int) -> Sequence[Any]:
    if not isinstance(given, list | tuple) or not 1 <= len(given) <= most:
        raise DanmakuError(f"{what} must be a list of 1 to {most}, not {reprlib.repr(given)}")
    return given


def _row(attack: object, has_bulletml: bool) -> tuple[int, int, float, float, list[float]]:
    if not isinstance(attack, Attack):
        raise DanmakuError(f"an emitter is a list of Attacks, and {reprlib.repr(attack)} is none")
    if attack.program != "sentry" and (attack.program == BULLETML) != has_bulletml:
        raise DanmakuError(
            f"a level with{'' if has_bulletml else 'out'} BulletML cannot run {attack.program!r}"
        )
    program = OWN_PROGRAM if attack.program == BULLETML else _NAMES.index(attack.program)
    parameters = [*attack.numbers.values(), *[0.0] * MAX_PARAMETERS][:MAX_PARAMETERS]
    return program, attack.tint, attack.x, attack.y, parameters


def rows_of(script: bytes) -> Any:
    """Emitters by attacks."""
    return np.frombuffer(script, _ROW).reshape(-1, SCRIPT_ATTACKS)


def emitters_of(script: bytes, has_bulletml: bool) -> Emitters:
    def attack(program: int, tint: int, x: float, y: float, parameters: Any) -> Attack:
        if has_bulletml and program == OWN_PROGRAM:
            return Attack(BULLETML, x, y, tint=tint)
        name = _NAMES[program]
        return Attack(
            name, x, y, Numbers(zip(PROGRAMS[name].ranges, parameters.tolist(), strict=False)), tint
        )

    emitters = rows_of(script).tolist()
    return tuple(tuple(attack(*row) for row in rows if row[0] != NO_PROGRAM) for rows in emitters)


def families_in(script: bytes) -> set[str]:
    programs = rows_of(script)["program"].ravel().tolist()
    return {PROGRAM_FAMILIES[each] for each in programs if each > SENTRY_PROGRAM}


def has_generated_shape(script: bytes) -> bool:
    """Whether it lists the sentry and every emitter that a pressure can call on, as an edited level does."""
    rows = rows_of(script)
    if len(rows) != GENERATED_EMITTERS or rows["program"][0, 0] != SENTRY_PROGRAM:
        return False
    return len({row.tobytes() for row in rows[-1] if row["program"] != NO_PROGRAM}) == SCRIPT_ATTACKS


def drawn_script(plans: Any) -> bytes:
    attacks = new_records(state.Attack, GENERATED_EMITTERS * SCRIPT_ATTACKS)
    draw_script(attacks, new_records(Stream, 1), plans, library_of())
    return bytes(attacks.tobytes())


def mutated_script(script: bytes, plans: Any, seed: int) -> bytes:
    """Of this script, or without one of the attacks that the plan draws."""
    attacks = np.frombuffer(bytearray(script or drawn_script(plans)), _ROW)
    _mutate(attacks, new_records(Stream, 1), plans, library_of(), seed)
    return attacks.tobytes()


@entry_point
def _mutate(
    attacks: Rows[state.Attack], rngs: Rows[Stream], plans: Rows[Plan], library: Library, seed: int
) -> None:
    """One attack is swapped for a new one, or else nudged, a sentry's only sideways."""
    plan, rng = plans[0], rngs[0]
    seed_stream(rng, seed, 0)
    attack = attacks[_row_to_change(attacks, rng, plan)]
    if SENTRY_PROGRAM < attack.program < plan.first_file:
        if uniform(rng, 0.0, 1.0) < _SWAP_CHANCE:
            wipe(attack)
            draw_attack(attack, rng, plan, library, 1, 0)
            return
        ranges = library.ranges[attack.program]
        for index in range(ranges.count):
            low, high, value = ranges.rows[index].low, ranges.rows[index].high, attack.parameters[index]
            size = _nudged(rng, abs(value), low, high, _NUDGE_SHARE * (high - low))
            attack.parameters[index] = math.copysign(size, value)
    attack.x = _nudged(rng, attack.x, -PLACE_X, PLACE_X, _NUDGE_PX)
    if attack.program != SENTRY_PROGRAM:
        attack.y = _nudged(rng, attack.y, LEAST_Y, MOST_Y, _NUDGE_PX)


@compiled
def _row_to_change(attacks: Rows[state.Attack], rng: Stream, plan: Plan) -> int:
    """An attack's chance goes by the frames that follow its start, so that players meet the change."""
    chosen = total = 0
    for row in range(plan.emitter_count * SCRIPT_ATTACKS):
        emitter, turn = divmod(row, SCRIPT_ATTACKS)
        start = plan.entry_frames[emitter] + REST_FRAMES + turn * (ATTACK_FRAMES + REST_FRAMES)
        if attacks[row].program > SENTRY_PROGRAM and start < EPISODE_FRAMES:
            total += EPISODE_FRAMES - start
            chosen = row if below(rng, total) < EPISODE_FRAMES - start else chosen
    return chosen


@compiled
def _nudged(rng: Stream, value: float, low: float, high: float, most: float) -> float:
    """It stays within the generator's range, or no further outside it than it was."""
    step, low, high = uniform(rng, -most, most), min(low, value), max(high, value)
    return value + step if low <= value + step <= high else min(max(value - step, low), high)
