"""The record that holds a game's configuration, so that changing it compiles nothing."""

from enum import IntEnum
from typing import Annotated

from danmaku_env.compiler.records import Record, Rows
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.duel.figures import Figures
from danmaku_env.shooter import state as shooter
from danmaku_env.shooter.kinds import Character, EnemyKind

MAX_PATTERNS = 64
MAX_EMITTERS = 256
RANDOM_CHARACTER = -1


class Formation(Record):
    """The path of a chain of fairies: straight, a turn, then straight again."""

    x: float
    y: float
    heading: float  # degrees from +x towards +y
    speed: float
    turn: float  # degrees a frame
    straight_frames: int
    turn_frames: int
    fairies: int


FORMATIONS = {
    "peel": (-80, -16, 90, 2.4, -1.5, 70, 60, 8),
    "row": (-160, 72, 0, 2.4, 0, 0, 0, 8),
    "slant": (-160, 16, 35, 2.6, 0, 0, 0, 9),
    "horseshoe": (-100, -16, 90, 2.6, -1.8, 70, 100, 10),
    "edge": (-132, -16, 90, 2.8, 0, 0, 0, 7),
    "loop": (-160, 170, 0, 2.6, -3.0, 55, 120, 9),
    "dive": (-24, -16, 90, 2.2, 1.0, 110, 70, 8),
    "climb": (-160, 280, -20, 2.4, -1.0, 40, 50, 8),
    "hook": (-160, 110, 10, 2.4, 1.2, 50, 60, 7),
    "eave": (-160, 20, 0, 2.6, 2.0, 84, 60, 8),
}


class EmitterKind(IntEnum):
    RING = 0
    FAN = 1
    SPIRAL = 2
    WALL = 3
    RAIN = 4
    STREAM = 5
    LASER = 6


class Origin(IntEnum):
    """What an emitter's x and y are measured from."""

    CASTER = 0
    FIELD = 1
    PLAYER = 2  # the top of the field, above the player


class Scaled(Record):
    """A value that goes evenly from `first` at level 1 to `last` at level 16."""

    first: float
    last: float


class Emitter(Record):
    """The keys of a pattern file's emitter, with angles in radians."""

    kind: int
    origin: int
    aim: bool
    erasable: bool
    start: int
    warning: int
    duration: int
    steer_frames: int
    x: float
    y: float
    length: float
    width: float
    angle: float
    spin: float
    layer_step: float
    acceleration: float
    turn_cos: float
    turn_sin: float
    count: Scaled
    volleys: Scaled
    interval: Scaled
    speed: Scaled
    layers: Scaled
    spread: Scaled
    gap: Scaled
    side: Scaled


class PatternEntry(Record):
    first_emitter: int  # the pattern's emitters come first, then as many mirror images
    emitters: int


class Deck(Record):
    """The patterns that a character's cards and boss take turns with."""

    count: int
    patterns: Annotated[Ints, MAX_PATTERNS]


class Rules(Figures, shooter.Rules):
    chosen_characters: Annotated[Ints, 2]  # by seat; a Character or RANDOM_CHARACTER
    shot_shares: Annotated[Floats, len(EnemyKind)]  # of the damage that each kind of enemy takes
    blast_shares: Annotated[Floats, len(EnemyKind)]
    ring_shares: Annotated[Floats, len(EnemyKind)]
    formations: Annotated[Rows[Formation], len(FORMATIONS)]
    decks: Annotated[Rows[Deck], len(Character)]
    pattern_count: int
    patterns: Annotated[Rows[PatternEntry], MAX_PATTERNS]
    emitters: Annotated[Rows[Emitter], 2 * MAX_EMITTERS]
