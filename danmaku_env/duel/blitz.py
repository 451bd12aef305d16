"""The figures in which Blitz differs from Versus. Four values are for easy, normal, hard and lunatic."""

FIGURES: dict[str, float | tuple[float, ...]] = {
    # Three hits end a round, and the free C1 is no shield.
    "life": 3,
    "least_damage": 1,
    "most_damage": 1,
    "charge_safe_frames": 0,
    # There is gauge to charge with from the start.
    "start_gauge": 300.0,
    "first_fairy_frame": 1,
    "start_card_level": (8, 12, 14, 16),
    # Pellets are slow, so that they fill the field, and they keep growing. The rank is the round's clock.
    "pellet_side": 6.0,
    "heavy_side": 10.0,
    "pellet_growth": 8.0,
    "pellet_speed": (1.2, 1.4, 1.5, 1.6),
    "pellet_speed_per_rank": 0.02,
    "heavy_share": 0.6,
    "free_pellet_frames": 20,
    "bullet_point_factor": 5.0,
    "ex_cost_factor": 0.4,
    "start_rank": 1,
    "top_rank": 22,
    "rank_frames": 240,
    "round_rank_drop": 22,
}
