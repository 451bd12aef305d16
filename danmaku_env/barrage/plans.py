"""From a pressure, a split and families to the plan that the director follows."""

import functools
import math
import reprlib
from typing import Any, NamedTuple

import numpy as np

from danmaku_env.barrage.generator.families import FAMILIES, FAMILY_SETS
from danmaku_env.barrage.library import PROGRAM_FAMILIES, PROGRAMS
from danmaku_env.barrage.state import EPISODE_FRAMES, OWN_PROGRAM, Plan
from danmaku_env.compiler.records import dtype_of, new_records
from danmaku_env.core.errors import DanmakuError, check_name, check_number
from danmaku_env.shooter.kinds import DIFFICULTIES

ORIGIN = (0.0, 80.0)  # px; where a lone BulletML file is played from


class Pressure(NamedTuple):
    """Pairs are for the first frame and for frame 1,200."""

    ranks: tuple[float, float]
    entry_frames: tuple[int, ...]  # of the emitters besides the sentry
    quotas: tuple[float, float] = (0, 0)  # with files, emitters go on entering while there are fewer bullets


# From 0 to 3 they are the DIFFICULTIES.
PRESSURES = {
    -1: Pressure((0.0, 0.2), (0, 600)),
    0: Pressure((0.0, 0.6), (0, 260, 580, 900), (40, 220)),
    1: Pressure((0.15, 1.0), (0, 100, 340, 600, 820, 1000), (140, 400)),
    2: Pressure((0.5, 1.0), (0, 60, 220, 420, 620, 820, 1000), (260, 550)),
    3: Pressure((0.8, 1.0), (0, 30, 120, 280, 440, 600, 760, 920), (420, 700)),
    4: Pressure((1.0, 1.0), (0, 15, 60, 160, 280, 400, 520, 640, 760)),
    5: Pressure((1.0, 1.0), (0, 8, 30, 70, 120, 180, 240, 300, 360, 420)),
}
GENERATED_EMITTERS = 1 + len(PRESSURES[max(PRESSURES)].entry_frames)


def check_pressure(given: object) -> float:
    if isinstance(given, str):
        return float(DIFFICULTIES.index(check_name("difficulty", given, DIFFICULTIES)))
    return check_number("the pressure", given, min(PRESSURES), max(PRESSURES)) + 0.0


def check_families(given: object) -> tuple[str, ...]:
    """Names of families or of sets of them, in a list or between commas. Their order does not matter."""
    names = [name.strip() for name in given.split(",")] if isinstance(given, str) else given
    if not isinstance(names, list | tuple | set | frozenset) or not names:
        raise DanmakuError(f"families must be one name or a list of them, not {reprlib.repr(given)}")
    return _families(*(name if isinstance(name, str) else reprlib.repr(name) for name in names))


@functools.lru_cache(maxsize=64)
def _families(*names: str) -> tuple[str, ...]:
    checked = [check_name("family", name, [*FAMILY_SETS, *FAMILIES]) for name in names]
    chosen = {family for name in checked for family in FAMILY_SETS.get(name, (name,))}
    return tuple(family for family in FAMILIES if family in chosen)


@functools.lru_cache(maxsize=64)
def pressure_at(pressure: float) -> Pressure:
    """Between two rows of the table, an emitter that only the higher has enters ever earlier."""
    low, high = PRESSURES[math.floor(pressure)], PRESSURES[math.ceil(pressure)]

    def between(start: float, end: float) -> float:
        return start + (end - start) * (pressure % 1)

    late = (*low.entry_frames, EPISODE_FRAMES, EPISODE_FRAMES)
    first_rank, last_rank = map(between, low.ranks, high.ranks)
    return Pressure(
        (first_rank, last_rank), tuple(map(round, map(between, late, high.entry_frames))), low.quotas
    )


@functools.lru_cache(maxsize=256)
def entry_frames_for(emitters: int, pressure: float, has_sentry: bool, all_enter: bool) -> tuple[int, ...]:
    """If more must enter than the pressure has frames for, they come closer together."""
    frames, others = pressure_at(pressure).entry_frames, emitters - has_sentry
    if all_enter and others > len(frames):
        frames = pressure_at(math.floor(pressure)).entry_frames
        places = np.linspace(0, len(frames) - 1, others)
        frames = tuple(map(round, np.interp(places, range(len(frames)), frames)))
    return (0,) * has_sentry + frames[:others]


def new_plan(pressure: float, split: str = "train", families: tuple[str, ...] = ()) -> Any:
    """An array of one, for generated level 0."""
    plans, (ranks, entry_frames, quotas) = new_records(Plan, 1), pressure_at(pressure)
    plan = plans[0]
    plan.level_count, plan.test_split = 1, split == "test"
    plan.first_file, plan.holds_emitters = len(PROGRAMS), True
    (plan.first_rank, plan.last_rank), (plan.first_quota, plan.last_quota) = ranks, quotas
    plan.emitter_count, plan.family_count = 1 + len(entry_frames), len(families)
    plan.entry_frames[1 : plan.emitter_count] = entry_frames
    plan.first_variants[: len(families)] = [PROGRAM_FAMILIES.index(name) for name in families]
    plan.variant_counts[: len(families)] = [len(FAMILIES[name]) for name in families]
    return plans


@functools.lru_cache(maxsize=256)
def level_head(
    pressure: float,
    split: str = "train",
    families: tuple[str, ...] = (),
    rank: float | None = None,
    entry_frames: tuple[int, ...] | None = None,
    has_bulletml: bool = False,
    script_rows: int = 0,
) -> bytes:
    plans = new_plan(pressure, split, families)
    plan = plans[0]
    if rank is not None:
        plan.first_rank = plan.last_rank = rank
    if has_bulletml:
        plan.first_file = OWN_PROGRAM
    if entry_frames is not None:
        plan.emitter_count, plan.entry_frames[: len(entry_frames)] = len(entry_frames), entry_frames
    plan.script.count = script_rows
    return head_of(plans)


def head_of(plans: Any) -> bytes:
    """A chosen plan up to its script's rows. Resets copy such bytes, since setting fields is slow."""
    plans["is_chosen"] = plans["is_next"] = True
    return bytes(plans.view(np.uint8)[: -plans["script"]["rows"].nbytes])


def unpacked(packed: bytes, number: int = 0) -> Any:
    """An array of one, from a head and any rows of script."""
    plans = np.frombuffer(bytearray(packed.ljust(dtype_of(Plan).itemsize, b"\0")), dtype_of(Plan))
    plans["start_level"] = number
    return plans
