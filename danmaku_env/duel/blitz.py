"""The figures in which Blitz differs from Versus. Four values are for easy, normal, hard and lunatic."""

FIGURES: dict[str, float | tuple[float, ...]] = {
    # The third hit ends a round.
    "life": 3,
    "least_damage": 1,
    "most_damage": 1,
    "knockback_frames": 30,
    "knockback_distance": 45.0,
    "hit_safe_frames": 40,
    # Gauge comes fast, and charging pays: the free C1 is no shield, and a hoarded bomb is a brief one.
    "start_gauge": 300.0,
    "first_fairy_frame": 1,
    "kill_gauge": 2.2,
    "cancel_gauge": 0.25,
    "charge_safe_frames": 0,
    "c4_ring_growth": 5.0,
    "c4_ring_frames": 64,
    # Combos are brief, so that few bosses come unasked.
    "kill_combo_frames": 30,
    "cancel_combo_frames": 1,
    "spell_point_frames": 1,
    "boss_frames": 1200,
    # Pellets come even if nobody shoots.
    "free_pellet_frames": 8,
    "bullet_point_factor": 5.0,
    "ex_cost_factor": 1.5,
    "pellet_aim_share": 0.75,
    "heavy_share": 0.6,
    "least_transit_frames": 40,
    "most_transit_frames": 80,
    # Every round starts gently. Then pellets keep growing, and the rank and the cards rise to their tops.
    "pellet_growth": 15.0,
    "pellet_speed": (0.9, 1.2, 1.3, 1.4),
    "pellet_speed_per_rank": 0.09,
    "start_rank": 1,
    "top_rank": 22,
    "rank_frames": 150,
    "round_rank_drop": 22,
    "start_card_level": (1, 2, 6, 10),
    "card_level_frames": 300,
}
