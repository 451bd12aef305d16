"""The figures of the rules, which the `rules` keyword overrides by name. Units are pixels and frames.

Four values are for easy, normal, hard and lunatic. R is the rank.
"""

from collections.abc import Mapping
from typing import Any

from danmaku_env.compiler.records import dtype_of
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.shooter import figures as shared
from danmaku_env.shooter.figures import NEVER, default_values, duration, figure, figures_of
from danmaku_env.shooter.kinds import DIFFICULTIES, FULL_GAUGE, MAX_LEVEL


class Figures(shared.Figures):
    # The player
    zone_growth: float = figure(6.0)

    # Shots
    burst_frames: int = duration(15)
    reload_frames: int = duration(5)  # between volleys of two shots
    shot_damage: int = figure(12)
    shot_speed: float = figure(16.0, low=1, high=32)
    shot_side: float = figure(8.0)
    shot_spacing: float = figure(12.0, high=288)
    shot_box_margin: float = figure(8.0)  # an enemy's box for shots is this much wider than for contact

    # Charge attacks and rings
    capped_release_frames: int = duration(300)
    charge_safe_frames: int = duration(8, low=0)
    c2_ring_growth: float = figure(4.0)
    c2_ring_frames: int = duration(48)
    c3_ring_growth: float = figure(4.0)
    c3_ring_frames: int = duration(64)
    c4_ring_growth: float = figure(3.5)
    c4_ring_frames: int = duration(128)
    ring_damage: int = figure(4)  # a frame

    # The gauge
    start_gauge: float = figure(100.0, high=FULL_GAUGE)
    kill_gauge: float = figure(1.0)
    gauge_combo: int = figure(128, low=1)  # the combo at which a kill gives double
    cancel_gauge: float = figure(0.2)

    # Life
    least_damage: int = figure(2)
    most_damage: int = figure(6)
    damage_frames: int = duration(720)
    heavy_damage: int = figure(4)  # above this, a hit lowers the next one's damage by 2, not 1
    knockback_frames: int = duration(60)
    knockback_distance: float = figure(90.0)
    hit_safe_frames: int = duration(60, low=0)  # after the knockback
    hit_ring_radius: float = figure(16.0)
    hit_ring_growth: float = figure(20.0)
    hit_ring_frames: int = duration(8)
    hit_gauge: float = figure(130.0)
    hit_gauge_per_life: float = figure(10.0)

    # Fairies and their blasts
    first_fairy_frame: int = duration(200)
    fairy_spacing_frames: int = duration(8)
    chain_pause_frames: int = duration(30)
    fairy_side: float = figure(16.0)
    fairy_hit_points: int = figure(12, low=1)  # times the size, 1 to 4
    blast_delay_frames: int = duration(4)
    blast_start_radius: float = figure(32.0)
    blast_damage: int = figure(4)  # a frame

    # Spirits
    max_spirits: int = figure(10, high=128)
    spirit_side: float = figure(16.0)
    spirit_hit_points: int = figure(48, low=1)
    spirit_speed: float = figure(0.8, low=0.1, high=32)
    spirit_rise: float = figure(0.3, high=32)
    spirit_shot_share: float = figure(0.25)
    active_spirit_shot_share: float = figure(0.5)
    spirit_blast_share: float = figure(4.0)
    spirit_burst_frames: int = duration(160)
    spirit_burst_speed: float = figure(2.0, low=0.1, high=32)
    spirit_returns: int = figure(2)

    # Combos
    kill_combo_frames: int = duration(50)
    cancel_combo_frames: int = duration(20)
    spell_point_frames: int = duration(45)  # how long spell points outlast the combo

    # Rank
    start_rank: int = figure(1, 1, 6, 8, high=22)
    top_rank: int = figure(16, 20, 22, 22, high=22)
    rank_frames: int = duration(1800, 900, 720, 900)
    round_rank_drop: int = figure(8)

    # Pellets
    pellet_side: float = figure(4.0, high=24)
    heavy_side: float = figure(10.0, high=24)
    pellet_growth: float = figure(0.0, high=1000)  # px on both sides, for each 1,000 frames of the round
    pellet_speed: float = figure(0.9, 1.1, 1.3, 1.3, high=32)
    pellet_speed_per_rank: float = figure(0.04, 0.05, 0.08, 0.11, high=1)
    pellet_speed_spread: float = figure(0.4, high=32)
    pellet_aim_share: float = figure(2 / 3, high=1)
    pellet_aim_degrees: float = figure(13.0, high=180)
    pellet_fall_degrees: float = figure(15.0, high=180)
    heavy_share: float = figure(0.2, high=1)  # of pellets, from their second return

    # Sending
    bullet_point_factor: float = figure(1.0, 1.0, 5 / 4, 4 / 3, high=100)
    pellet_cost: float = figure(120.0)
    pellet_cost_per_rank: float = figure(4.0)
    free_pellet_frames: int = duration(NEVER)  # between the pellets that a player sends without paying
    spirit_cost: float = figure(60.0)
    spirit_cost_per_rank: float = figure(1.5)
    ex_cost_factor: float = figure(1.0)
    least_transit_frames: int = duration(60)
    most_transit_frames: int = duration(160)
    card_transit_frames: int = duration(30)  # bosses too
    start_card_level: int = figure(1, 1, 4, 8, low=1, high=MAX_LEVEL)  # bosses too
    card_level_frames: int = duration(3600)

    # The boss, the visitor and their items
    guest_side: float = figure(32.0)
    boss_hit_points: int = figure(1400, low=1, high=10**6)
    boss_frames: int = duration(5400)
    boss_attack_frames: int = duration(210)  # between its first two patterns
    boss_hastening_frames: int = duration(12, low=0)
    least_boss_attack_frames: int = duration(20)
    visitor_hit_points: int = figure(830, low=1, high=10**6)
    visitor_frames: int = duration(420)
    visitor_attack_frames: int = duration(12)
    first_visit_frame: int = duration(2940)
    visit_hastening_frames: int = duration(300, low=0)
    least_visit_frames: int = duration(1440)
    item_speed: float = figure(1.5, low=0.1, high=32)
    item_volley: int = figure(12, high=64)
    item_ex_points: float = figure(400.0)
    item_spell_points: int = figure(70_000, high=10**6)

    # Survival's director. Its waits are divided by the pressure, which has doubled by `pressure_frames`.
    first_attack_frame: int = duration(200)
    start_pressure: float = figure(1.0, 1.5, 1.8, 2.1, low=0.01, high=100)
    pressure_frames: int = duration(8000)
    director_level_frames: int = duration(1100)
    director_speed_frames: int = duration(24_000)  # by which bullet speeds have doubled
    director_pellet_frames: int = duration(10)
    director_spirit_frames: int = duration(240)
    director_ex_frames: int = duration(420)
    director_card_frames: int = duration(330)
    director_boss_frames: int = duration(12_000)


FIGURES = figures_of(Figures)

_ORDERED = (
    ("least_damage", "most_damage"),
    ("start_rank", "top_rank"),
    ("least_transit_frames", "most_transit_frames"),
)


def check_figures(overrides: Mapping[str, Any]) -> dict[str, float]:
    checked: dict[str, float] = {}
    for name, value in overrides.items():
        limits = FIGURES[check_name("rule figure", name, FIGURES)]
        if dtype_of(Figures)[name].kind == "i":
            checked[name] = check_integer(f"rule figure {name!r}", value, int(limits.low), int(limits.high))
        else:
            checked[name] = check_number(f"rule figure {name!r}", value, limits.low, limits.high)
    return checked


def figure_values(difficulty: str, overrides: Mapping[str, float | tuple[float, ...]]) -> dict[str, float]:
    """Every figure at a difficulty, under a game's own table and what `check_figures` has passed."""
    values = default_values(Figures, difficulty)
    for name, value in overrides.items():
        values[name] = value[DIFFICULTIES.index(difficulty)] if isinstance(value, tuple) else value
    for lower, upper in _ORDERED:
        if values[lower] > values[upper]:
            raise DanmakuError(f"rule figure {lower} ({values[lower]}) is above {upper} ({values[upper]})")
    return values
