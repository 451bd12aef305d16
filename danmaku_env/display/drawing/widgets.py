"""The pieces that every game's picture has: header, labels, key pad and closing banner."""

import math

from danmaku_env.core import keys
from danmaku_env.display.drawing import sprites
from danmaku_env.display.drawing.painter import CENTRE, RIGHT, Box, Painter, Style
from danmaku_env.display.drawing.palette import CARD, DIM, NIGHT, RULE, TEXT, Colour, mix
from danmaku_env.display.drawing.sprite_canvas import Point

PICTURE_HEIGHT = 540
MARGIN = 16
ARENA_TOP = 44
LABEL = Style(10, DIM)
KEY_PAD_WIDTH = 126

_KEY = 20
_KEY_PAD = Box(0, 0, KEY_PAD_WIDTH, 42)
_LETTERED_KEYS = (
    (keys.SHOT, "Z", Box(0, 0, 26, _KEY)),
    (keys.BOMB, "X", Box(28, 0, 26, _KEY)),
    (keys.SLOW, "SHIFT", Box(0, 22, 54, _KEY)),
)
# In clockwise order.
_ARROW_KEYS = ((keys.UP, 84, 0), (keys.RIGHT, 106, 22), (keys.DOWN, 84, 22), (keys.LEFT, 62, 22))


def draw_header(painter: Painter, width: float, title: str, clock: str, details: str) -> None:
    middle, room = ARENA_TOP / 2 + 1, width / 2 - MARGIN - 60
    painter.text(title, (MARGIN, middle), Style(14), room)
    painter.text(clock, (width / 2, middle), Style(18, TEXT, CENTRE))
    painter.text(details, (width - MARGIN, middle), Style(12, DIM, RIGHT), room)


def draw_figure(painter: Painter, place: Point, label: str, value: str, colour: Colour = TEXT) -> None:
    painter.text(label, place, LABEL)
    painter.text(value, (place[0], place[1] + 19), Style(20, colour), KEY_PAD_WIDTH)


def draw_row(painter: Painter, y: float, label: str, value: str, colour: Colour = TEXT) -> None:
    """A label on the left of a panel, and its value on the right."""
    painter.text(label, (0, y), LABEL)
    painter.text(value, (KEY_PAD_WIDTH, y), Style(13, colour, RIGHT))


def draw_pips(painter: Painter, box: Box, colours: list[Colour]) -> None:
    """A row of equal segments."""
    step = box.width / len(colours)
    for index, colour in enumerate(colours):
        painter.box(colour, Box(box.x + index * step, box.y, step * 0.84, box.height), box.height / 6)


def draw_key_pad(painter: Painter, word: int, colour: Colour) -> None:
    """The keys of a word, lit, from the painter's origin on a card. BUILT_IN lights none."""
    painter.keep(_KEY_PAD, _draw_keys, max(word, 0), colour)


def _draw_keys(painter: Painter, word: int, colour: Colour) -> None:
    painter.box(CARD, _KEY_PAD)
    for bit, label, box in _LETTERED_KEYS:
        ink = _draw_key(painter, box, word & bit, colour)
        painter.text(label, box.centre, Style(10, ink, CENTRE))
    for quarter, (bit, x, y) in enumerate(_ARROW_KEYS):
        box = Box(x, y, _KEY, _KEY)
        ink = _draw_key(painter, box, word & bit, colour)
        painter.stamp(sprites.arrow(ink), box.centre, 10, quarter * math.pi / 2)


def _draw_key(painter: Painter, box: Box, pressed: int, colour: Colour) -> Colour:
    painter.box(colour if pressed else mix(CARD, RULE, 0.6), box, 4)
    return NIGHT if pressed else DIM


def draw_banner(painter: Painter, area: Box, headline: str, detail: str, colour: Colour) -> None:
    x, y = area.centre
    band = Box(area.x, y - 44, area.width, 88)
    painter.shade(NIGHT, band, 0.85)
    for edge in (band.y, band.y + band.height):
        painter.box(colour, Box(band.x, edge - 1, band.width, 2))
    painter.text(headline, (x, y - 11), Style(28, colour, CENTRE), area.width - MARGIN)
    painter.text(detail, (x, y + 22), Style(13, TEXT, CENTRE), area.width - MARGIN)
