"""The state of a duel's match: one record that holds everything. Its layout is private.

Every pool keeps its live objects at the front and zeros behind them. Times named `_frame` count from the
start of the round, as `Field.frame` does; those named `_frames` are durations.
"""

from typing import Annotated

from danmaku_env.compiler.records import Aligned, Narrow, NarrowInts, Record, Rows
from danmaku_env.core.arrays import Bytes, Floats, Ints
from danmaku_env.core.shapes import Body
from danmaku_env.core.streams import Stream
from danmaku_env.duel.rulebook import MAX_PATTERNS
from danmaku_env.duel.sources import FIRST_PATTERN
from danmaku_env.shooter import state as shooter

MAX_PELLETS = 175
MAX_PATTERN_BULLETS = 360
MAX_LASERS = 48
MAX_ENEMIES = 128
MAX_SHOTS = 32
MAX_LOGGED_HITS = 128
BULLET_SLOTS = 536  # both caps, rounded up to whole vectors of 8


class Bullets(Aligned):
    count: int
    steered_until_frame: int  # the latest of `steer_until_frame`
    x: Annotated[Floats, BULLET_SLOTS]
    y: Annotated[Floats, BULLET_SLOTS]
    vx: Annotated[Floats, BULLET_SLOTS]  # px a frame
    vy: Annotated[Floats, BULLET_SLOTS]
    side: Annotated[Floats, BULLET_SLOTS]
    id: Annotated[Ints, BULLET_SLOTS]
    kind: Annotated[NarrowInts, BULLET_SLOTS]  # a BulletKind
    source: Annotated[NarrowInts, BULLET_SLOTS]
    returns: Annotated[NarrowInts, BULLET_SLOTS]  # how often a pellet was sent back
    emitter: Annotated[NarrowInts, BULLET_SLOTS]  # whose acceleration and turning it follows
    steer_until_frame: Annotated[NarrowInts, BULLET_SLOTS]
    gone: Annotated[Bytes, BULLET_SLOTS]  # 1 if marked for the next sweep; numba cannot nest a bool array


class Enemies(Aligned):
    count: int
    x: Annotated[Floats, MAX_ENEMIES]
    y: Annotated[Floats, MAX_ENEMIES]
    vx: Annotated[Floats, MAX_ENEMIES]
    vy: Annotated[Floats, MAX_ENEMIES]
    side: Annotated[Floats, MAX_ENEMIES]  # of the box for contact
    turn: Annotated[Floats, MAX_ENEMIES]  # sine of the angle turned a frame
    turn_from_frame: Annotated[NarrowInts, MAX_ENEMIES]
    turn_until_frame: Annotated[NarrowInts, MAX_ENEMIES]
    hit_points: Annotated[Ints, MAX_ENEMIES]
    id: Annotated[Ints, MAX_ENEMIES]
    kind: Annotated[Ints, MAX_ENEMIES]  # an EnemyKind
    grade: Annotated[NarrowInts, MAX_ENEMIES]  # a fairy's size, or how often a spirit was sent back
    burst_frame: Annotated[NarrowInts, MAX_ENEMIES]  # of an activated spirit
    gone: Annotated[Bytes, MAX_ENEMIES]


class Shots(Aligned):
    count: int
    x: Annotated[Floats, MAX_SHOTS]
    y: Annotated[Floats, MAX_SHOTS]
    vx: Annotated[Floats, MAX_SHOTS]
    vy: Annotated[Floats, MAX_SHOTS]
    side: Annotated[Floats, MAX_SHOTS]
    damage: Annotated[Ints, MAX_SHOTS]
    kind: Annotated[NarrowInts, MAX_SHOTS]  # a ShotKind; strong shots pierce, and do damage every frame
    gone: Annotated[Bytes, MAX_SHOTS]


class Attack(Body):
    """A laser or an EX attack."""

    id: int
    kind: int  # the Character whose EX attack it is
    source: int
    age: int
    warning_frames: int  # harmless until it is this old
    lifetime: int  # in frames, or 0 if it lasts until it leaves the field
    bounces: int
    along_x: float  # the cosine and sine of a laser's angle
    along_y: float


class Lasers(Record):
    count: int
    rows: Annotated[Rows[Attack], MAX_LASERS]


class ExAttacks(Record):
    count: int
    rows: Annotated[Rows[Attack], 32]


class Blast(Record):
    x: float
    y: float
    radius: float  # 0 until it goes off
    age: int  # since the kill
    grade: int  # the size of the fairy


class Blasts(Record):
    count: int
    rows: Annotated[Rows[Blast], 48]


class Item(Record):
    id: int
    kind: int  # an ItemKind
    x: float
    y: float
    vy: float


class Items(Record):
    count: int
    rows: Annotated[Rows[Item], 4]


class Cast(Record):
    """One emitter of a pattern, at work."""

    emitter: int
    source: int
    level: int
    next_frame: int
    volleys_fired: int
    x: float  # of the caster
    y: float
    heading: float  # what a spiral or a stream holds on to between volleys
    gap: float  # the middle of a wall's last gap, px from the middle of the wall
    from_boss: bool


class Casts(Record):
    count: int
    rows: Annotated[Rows[Cast], 24]


class Parcel(Record):
    """An attack in transit. It stays with its sender until it arrives."""

    kind: int  # a ParcelKind
    detail: int  # the pattern of a card, or how often a pellet or a spirit was sent back
    departure_frame: int
    arrival_frame: int
    from_x: float
    from_y: float
    x: float  # where it lands
    y: float


class Parcels(Record):
    count: int
    next_arrival_frame: int  # none arrives sooner
    rows: Annotated[Rows[Parcel], 96]


class Ring(Record):
    kind: int  # a RingKind
    frames_left: int
    x: float
    y: float
    radius: float
    growth: float  # px a frame


class Guest(Record):
    """The boss or the visitor. Its body is in the pool of enemies."""

    id: int  # 0 when absent
    leave_frame: int
    next_attack_frame: int
    attacks: int
    character: int  # the boss's sender
    level: int
    target_x: float
    target_y: float
    dismissed: bool  # by a boss sent the other way; it is removed in the same frame


class Chain(Record):
    """The fairies that are entering now."""

    formation: int
    mirror: float  # 1 or -1
    fairies_left: int
    next_frame: int


class Hit(Record):
    frame: Narrow  # of the match
    source: Narrow
    x: float
    y: float
    gauge: float  # just before it
    source_x: float
    source_y: float


class HitLog(Record):
    count: int
    round_frame: int  # the match's frame at which this round's clock stood at 0
    rows: Annotated[Rows[Hit], MAX_LOGGED_HITS]


class Field(shooter.Field):
    speed_scale: float  # on new bullets; the director raises it
    next_id: int  # odd on one field, even on the other
    spirits: int  # on the field now
    next_visit_frame: int
    visits: int
    ring: Ring
    chain: Chain
    boss: Guest
    visitor: Guest
    rng: Stream
    fairy_rng: Stream  # starts the same on both fields
    items: Items
    blasts: Blasts
    casts: Casts
    shots: Shots
    lasers: Lasers
    ex_attacks: ExAttacks
    sent: Parcels
    enemies: Enemies
    bullets: Bullets
    sources_met: Annotated[NarrowInts, FIRST_PATTERN + MAX_PATTERNS]
    hit_log: HitLog


class Director(Record):
    """When Survival's director next sends each kind of attack."""

    rng: Stream
    pellet_frame: float
    spirit_frame: float
    ex_frame: float
    card_frame: float
    boss_frame: float


class Match(shooter.Match):
    # Set just before a reset, since a curriculum may give each match its own.
    earliest_start_frame: int
    latest_start_frame: int
    director: Director
    fields: Annotated[Rows[Field], 2]  # in Survival the second is the director's, and only sends
