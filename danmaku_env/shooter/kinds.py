"""The shooter's fixed geometry and its kinds of object. Units are pixels and frames."""

from enum import IntEnum

from danmaku_env.compiler.jit import compiled

FRAMES_PER_SECOND = 60

# A field is x -144..144 and y 0..448, with y downward.
HALF_WIDTH = 144.0
HEIGHT = 448.0
PLAYER_MAX_X = 136.0
PLAYER_MIN_Y = 16.0
PLAYER_MAX_Y = 432.0
START_Y = 384.0

GAUGE_PER_LEVEL = 100.0
FULL_GAUGE = 400.0
BOMB_GAUGE = 2 * GAUGE_PER_LEVEL
BOSS_SPELL_POINTS = (100_000, 300_000, 500_000)  # each sends a boss
MAX_LEVEL = 16  # of a pattern

DIFFICULTIES = ("easy", "normal", "hard", "lunatic")


class Character(IntEnum):
    """Also the kind of an EX attack, since each character has one."""

    ORB = 0
    LASER = 1
    KNIFE = 2
    ICICLE = 3
    GALE = 4
    MIST = 5


CHARACTER_NAMES = tuple(character.name.lower() for character in Character)


class BulletKind(IntEnum):
    PELLET = 0  # the only kind that blasts cancel
    HEAVY = 1  # a pellet that came back larger; it counts towards the pellets' cap
    PATTERN = 2
    LASER = 3


class EnemyKind(IntEnum):
    FAIRY = 0
    SPIRIT = 1
    ACTIVE_SPIRIT = 2
    BOSS = 3
    VISITOR = 4


@compiled
def is_spirit(kind: int) -> bool:
    return (kind == EnemyKind.SPIRIT.value) | (kind == EnemyKind.ACTIVE_SPIRIT.value)


class ItemKind(IntEnum):
    GAUGE = 0
    VOLLEY = 1
    EX = 2
    POINTS = 3


class ShotKind(IntEnum):
    NORMAL = 0
    STRONG = 1


class RingKind(IntEnum):
    HIT = 1
    C2 = 2
    C3 = 3
    C4 = 4


class ParcelKind(IntEnum):
    """An attack on its way from one field to the other."""

    PELLET = 0
    HEAVY = 1
    SPIRIT = 2
    EX = 3
    CARD = 4
    BOSS = 5
