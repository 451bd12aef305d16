"""The figures of the rules, which the `rules` keyword overrides by name. Units are pixels and frames.

Four values are for easy, normal, hard and lunatic. R is the rank.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from danmaku_env.compiler.records import Record
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.shooter.kinds import DIFFICULTIES, FULL_GAUGE, MAX_LEVEL

NEVER = 10**9  # frames


@dataclass(frozen=True)
class Figure:
    defaults: tuple[float, ...]
    low: float
    high: float


def _figure(*defaults: float, low: float = 0, high: float = 10_000) -> Any:
    return Figure(defaults, low, high)


def _frames(*defaults: int, low: int = 1) -> Any:
    return Figure(defaults, low, NEVER)


class Figures(Record):
    # The player
    hit_side: float = _figure(3.0, high=64)
    hit_radius: float = _figure(3.0, high=64)
    pickup_side: float = _figure(32.0)
    zone_growth: float = _figure(6.0)

    # Shots
    burst_frames: int = _frames(15)
    reload_frames: int = _frames(5)  # between volleys of two shots
    shot_damage: int = _figure(12)
    shot_speed: float = _figure(16.0, low=1, high=32)
    shot_side: float = _figure(8.0)
    shot_spacing: float = _figure(12.0, high=288)
    shot_box_margin: float = _figure(8.0)  # an enemy's box for shots is this much wider than for contact

    # Charge attacks and rings
    charge_delay_frames: int = _frames(10)
    capped_release_frames: int = _frames(300)
    charge_safe_frames: int = _frames(8, low=0)
    c2_ring_growth: float = _figure(4.0)
    c2_ring_frames: int = _frames(48)
    c3_ring_growth: float = _figure(4.0)
    c3_ring_frames: int = _frames(64)
    c4_ring_growth: float = _figure(3.5)
    c4_ring_frames: int = _frames(128)
    ring_damage: int = _figure(4)  # a frame

    # The gauge
    start_gauge: float = _figure(100.0, high=FULL_GAUGE)
    kill_gauge: float = _figure(1.0)
    gauge_combo: int = _figure(128, low=1)  # the combo at which a kill gives double
    cancel_gauge: float = _figure(0.2)

    # Life
    life: int = _figure(10, low=1)
    least_damage: int = _figure(2)
    most_damage: int = _figure(6)
    damage_frames: int = _frames(720)
    heavy_damage: int = _figure(4)  # above this, a hit lowers the next one's damage by 2, not 1
    knockback_frames: int = _frames(60)
    knockback_distance: float = _figure(90.0)
    hit_safe_frames: int = _frames(60, low=0)  # after the knockback
    hit_ring_radius: float = _figure(16.0)
    hit_ring_growth: float = _figure(20.0)
    hit_ring_frames: int = _frames(8)
    hit_gauge: float = _figure(130.0)
    hit_gauge_per_life: float = _figure(10.0)

    # Fairies and their blasts
    first_fairy_frame: int = _frames(200)
    fairy_spacing_frames: int = _frames(8)
    chain_pause_frames: int = _frames(30)
    fairy_side: float = _figure(16.0)
    fairy_hit_points: int = _figure(12, low=1)  # times the size, 1 to 4
    blast_delay_frames: int = _frames(4)
    blast_start_radius: float = _figure(32.0)
    blast_damage: int = _figure(4)  # a frame

    # Spirits
    max_spirits: int = _figure(10, high=128)
    spirit_side: float = _figure(16.0)
    spirit_hit_points: int = _figure(48, low=1)
    spirit_speed: float = _figure(0.8, low=0.1, high=32)
    spirit_rise: float = _figure(0.3, high=32)
    spirit_shot_share: float = _figure(0.25)
    active_spirit_shot_share: float = _figure(0.5)
    spirit_blast_share: float = _figure(4.0)
    spirit_burst_frames: int = _frames(160)
    spirit_burst_speed: float = _figure(2.0, low=0.1, high=32)
    spirit_returns: int = _figure(2)

    # Combos
    kill_combo_frames: int = _frames(50)
    cancel_combo_frames: int = _frames(20)
    spell_point_frames: int = _frames(45)  # how long spell points outlast the combo

    # Rank
    start_rank: int = _figure(1, 1, 6, 8, high=22)
    top_rank: int = _figure(16, 20, 22, 22, high=22)
    rank_frames: int = _frames(1800, 900, 720, 900)
    round_rank_drop: int = _figure(8)

    # Pellets
    pellet_side: float = _figure(4.0, high=24)
    heavy_side: float = _figure(10.0, high=24)
    pellet_speed: float = _figure(0.9, 1.1, 1.3, 1.3, high=32)
    pellet_speed_per_rank: float = _figure(0.04, 0.05, 0.08, 0.11, high=1)
    pellet_speed_spread: float = _figure(0.4, high=32)
    pellet_aim_share: float = _figure(2 / 3, high=1)
    pellet_aim_degrees: float = _figure(13.0, high=180)
    pellet_fall_degrees: float = _figure(15.0, high=180)
    heavy_share: float = _figure(0.2, high=1)  # of pellets, from their second return

    # Sending
    bullet_point_factor: float = _figure(1.0, 1.0, 5 / 4, 4 / 3, high=100)
    pellet_cost: float = _figure(120.0)
    pellet_cost_per_rank: float = _figure(4.0)
    spirit_cost: float = _figure(60.0)
    spirit_cost_per_rank: float = _figure(1.5)
    ex_cost_factor: float = _figure(1.0)
    least_transit_frames: int = _frames(60)
    most_transit_frames: int = _frames(160)
    card_transit_frames: int = _frames(30)  # bosses too
    start_card_level: int = _figure(1, 1, 4, 8, low=1, high=MAX_LEVEL)  # bosses too
    card_level_frames: int = _frames(3600)

    # The boss, the visitor and their items
    guest_side: float = _figure(32.0)
    boss_hit_points: int = _figure(1400, low=1, high=10**6)
    boss_frames: int = _frames(5400)
    boss_attack_frames: int = _frames(210)  # between its first two patterns
    boss_hastening_frames: int = _frames(12, low=0)
    least_boss_attack_frames: int = _frames(20)
    visitor_hit_points: int = _figure(830, low=1, high=10**6)
    visitor_frames: int = _frames(420)
    visitor_attack_frames: int = _frames(12)
    first_visit_frame: int = _frames(2940)
    visit_hastening_frames: int = _frames(300, low=0)
    least_visit_frames: int = _frames(1440)
    item_speed: float = _figure(1.5, low=0.1, high=32)
    item_volley: int = _figure(12, high=64)
    item_ex_points: float = _figure(400.0)
    item_spell_points: int = _figure(70_000, high=10**6)

    # Survival's director. Its waits are divided by the pressure, which has doubled by `pressure_frames`.
    first_attack_frame: int = _frames(200)
    start_pressure: float = _figure(1.0, 1.5, 1.8, 2.1, low=0.01, high=100)
    pressure_frames: int = _frames(8000)
    director_level_frames: int = _frames(1100)
    director_speed_frames: int = _frames(24_000)  # by which bullet speeds have doubled
    director_pellet_frames: int = _frames(10)
    director_spirit_frames: int = _frames(240)
    director_ex_frames: int = _frames(420)
    director_card_frames: int = _frames(330)
    director_boss_frames: int = _frames(12_000)

    # The cpu
    cpu_wide_margin: float = _figure(12.0, 12.0, 16.0, 16.0, high=64)
    cpu_narrow_margin: float = _figure(4.0, 4.0, 8.0, 8.0, high=64)
    cpu_tap_frames: int = _frames(10, low=2)
    cpu_bomb_frames: int = _frames(900, 1800, 3600, 7200, low=0)  # unhit, after which it stops bombing
    cpu_dodge_frames: int = _frames(1500, 3400, 5400, 10_800, low=0)  # and stops dodging


FIGURES: dict[str, Figure] = {name: each for name, each in vars(Figures).items() if isinstance(each, Figure)}

_ORDERED = (
    ("least_damage", "most_damage"),
    ("start_rank", "top_rank"),
    ("least_transit_frames", "most_transit_frames"),
)


def check_figures(overrides: Mapping[str, Any]) -> dict[str, float]:
    checked: dict[str, float] = {}
    for name, value in overrides.items():
        figure = FIGURES[check_name("rule figure", name, FIGURES)]
        if Figures.__annotations__[name] is int:
            checked[name] = check_integer(f"rule figure {name!r}", value, int(figure.low), int(figure.high))
        else:
            checked[name] = check_number(f"rule figure {name!r}", value, figure.low, figure.high)
    return checked


def figure_values(difficulty: str, overrides: Mapping[str, float]) -> dict[str, float]:
    """Every figure at a difficulty, under overrides that `check_figures` has passed."""
    index = DIFFICULTIES.index(difficulty)
    values = {name: figure.defaults[index % len(figure.defaults)] for name, figure in FIGURES.items()}
    values.update(overrides)
    for lower, upper in _ORDERED:
        if values[lower] > values[upper]:
            raise DanmakuError(f"rule figure {lower} ({values[lower]}) is above {upper} ({values[upper]})")
    return values
