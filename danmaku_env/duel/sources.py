"""What can hit the player in a duel. A source is one of these, or FIRST_PATTERN plus a pattern's index."""

from enum import IntEnum

from danmaku_env.shooter.kinds import CHARACTER_NAMES


class Source(IntEnum):
    PELLET = 0
    HEAVY_PELLET = 1
    SPIRIT_BURST = 2
    VISITOR_SPRAY = 3
    FAIRY = 4
    SPIRIT = 5
    BOSS = 6
    VISITOR = 7


FIRST_EX = len(Source)  # plus the Character
HAZARD_NAMES = (
    *(source.name.lower().replace("_", " ") for source in Source),
    *(f"{name} EX" for name in CHARACTER_NAMES),
)
FIRST_PATTERN = len(HAZARD_NAMES)
NO_SOURCE = -1
# By EnemyKind.
ENEMY_SOURCES = tuple(Source[name].value for name in ("FAIRY", "SPIRIT", "SPIRIT", "BOSS", "VISITOR"))
