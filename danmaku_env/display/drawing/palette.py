"""The colours of everything that is drawn."""

from functools import lru_cache
from typing import TypeAlias

Colour: TypeAlias = tuple[int, int, int]

NIGHT = (9, 10, 20)
CARD = (18, 20, 37)
RULE = (43, 48, 78)
DIM = (122, 131, 170)
TEXT = (228, 233, 250)
WHITE = (255, 255, 255)

CYAN = (80, 214, 255)
BLUE = (88, 132, 255)
VIOLET = (172, 112, 255)
PINK = (255, 104, 196)
RED = (255, 72, 96)
ORANGE = (255, 140, 64)
GOLD = (255, 206, 84)
LIME = (176, 240, 96)
GREEN = (72, 226, 150)
BLAST = (255, 176, 96)
ICE = (176, 226, 255)

SEATS = (CYAN, ORANGE, VIOLET)
TINTS = (RED, ORANGE, GOLD, GREEN, CYAN, BLUE, VIOLET, PINK)  # of Barrage's bullets and emitters
CHARACTERS = (RED, GOLD, BLUE, ICE, LIME, VIOLET)  # in the order of Character


@lru_cache(maxsize=1024)
def mix(start: Colour, end: Colour, share: float) -> Colour:
    red, green, blue = (round(a + (b - a) * share) for a, b in zip(start, end, strict=True))
    return red, green, blue
