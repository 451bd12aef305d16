"""The figures that the rules of all shooters have. Units are pixels and frames.

Four values are for easy, normal, hard and lunatic.
"""

import inspect
from dataclasses import dataclass
from typing import Any

from danmaku_env.compiler.records import Record
from danmaku_env.shooter.kinds import DIFFICULTIES

NEVER = 10**9  # frames


@dataclass(frozen=True)
class Figure:
    defaults: tuple[float, ...]
    low: float
    high: float


def figure(*defaults: float, low: float = 0, high: float = 10_000) -> Any:
    return Figure(defaults, low, high)


def duration(*defaults: int, low: int = 1) -> Any:
    return Figure(defaults, low, NEVER)


class Figures(Record):
    # The player
    hit_side: float = figure(3.0, high=64)
    hit_radius: float = figure(3.0, high=64)
    pickup_side: float = figure(32.0)
    life: int = figure(10, low=1)
    charge_delay_frames: int = duration(10)

    # The cpu
    cpu_wide_margin: float = figure(12.0, 12.0, 16.0, 16.0, high=64)
    cpu_narrow_margin: float = figure(4.0, 4.0, 8.0, 8.0, high=64)
    cpu_tap_frames: int = duration(10, low=2)
    cpu_bomb_frames: int = duration(900, 1800, 3600, 7200, low=0)  # unhit, after which it stops bombing
    cpu_dodge_frames: int = duration(1500, 3400, 5400, 10_800, low=0)  # and stops dodging


def figures_of(record: type[Figures]) -> dict[str, Figure]:
    return dict(inspect.getmembers(record, lambda member: isinstance(member, Figure)))


def default_values(record: type[Figures], difficulty: str) -> dict[str, float]:
    index = DIFFICULTIES.index(difficulty)
    return {name: each.defaults[index % len(each.defaults)] for name, each in figures_of(record).items()}
