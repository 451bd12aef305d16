"""The rows of a view's tables. Unlike the state's layout, these names are public."""

from danmaku_env.compiler.records import Record
from danmaku_env.core.shapes import Body


class ObjectRow(Body):
    """Anything on a field. An enemy's shape is its box for contact."""

    id: int  # lasts for the object's life, and is unique in its match; 0 for shots, blasts, rings and parcels
    kind: int  # a BulletKind, EnemyKind, Character (EX attacks), ItemKind, ShotKind, RingKind or ParcelKind
    hittable: bool  # whether touching it now is a hit
    # Enemies: hit points left. Lasers and EX attacks: frames of warning left. Parcels: frames to arrival.
    left: int
    # Enemies: hit points at first. Lasers and EX attacks: frames of warning at first. Parcels: whole transit.
    total: int


class PlayerRow(Record):
    x: float
    y: float
    character: int  # a Character
    keys: int  # the key word that was in effect in the last frame
    speed_fast: float  # px a frame
    speed_slow: float
    speed_factor: float  # on both speeds: below 1 inside a mist
    hit_side: float  # the square that rects and lasers hit
    hit_radius: float  # the circle that circles hit
    pickup_side: float
    life: int
    next_damage: int  # what the next hit will cost
    safe_frames: int  # left; above 0 while the player cannot be hit
    knockback_frames: int  # left; above 0 while keys do nothing
    gauge: float
    charge: float
    charge_speed: float
    zone_x: float  # the centre of the zone that activates spirits
    zone_y: float
    zone_radius: float  # 0 when closed
    combo: int
    spell_points: int
    score: int
    rank: int
    card_level: int
    boss_level: int
    round_wins: int
    sent_keys: int  # the last key word that was sent, with its move as `action_hold` left it
    hold_frames: int  # for how many more frames a move that is sent will be ignored
    landing_x: float  # where the keys that are on their way will have put the player
    landing_y: float
