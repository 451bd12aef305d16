"""The pieces that every game's picture has: header, labels, key pad and closing banner."""

import math
import re

from danmaku_env.core import keys
from danmaku_env.display.drawing import sprites
from danmaku_env.display.drawing.painter import CENTRE, RIGHT, Box, Painter, Style
from danmaku_env.display.drawing.palette import CARD, DIM, GOLD, NIGHT, RULE, TEXT, Colour, mix
from danmaku_env.display.drawing.render_state import PEOPLE, RenderState
from danmaku_env.display.drawing.sprite_canvas import Point

PICTURE_HEIGHT = 540
MARGIN = 16
ARENA_TOP = 44
LABEL = Style(10, DIM)
KEY_PAD_WIDTH = 126

_KEY = 20
_KEY_PAD = Box(0, 0, KEY_PAD_WIDTH, 42)
_KEYS = (
    (keys.SHOT, Box(0, 0, 26, _KEY)),
    (keys.BOMB, Box(28, 0, 26, _KEY)),
    (keys.SLOW, Box(0, 22, 54, _KEY)),
    (keys.UP, Box(84, 0, _KEY, _KEY)),
    (keys.RIGHT, Box(106, 22, _KEY, _KEY)),
    (keys.DOWN, Box(84, 22, _KEY, _KEY)),
    (keys.LEFT, Box(62, 22, _KEY, _KEY)),
)
_LABELS = (("Z", "X", "SHIFT", "", "", "", ""), tuple("FGQWDSA"))  # of each person's; an arrow has none
_LINE = re.compile(r".{1,22}$|.{0,21}[-_ /:\\]|.{22}", re.DOTALL)  # ends between words if it can
_NAME_LINES = 3
_ROW = 19


def panel_lines(text: str) -> list[str]:
    """Pieces that fit a panel."""
    return _LINE.findall(text)


def draw_header(
    painter: Painter, width: float, title: str, clock: str, details: str, limits: str = ""
) -> None:
    middle, room = ARENA_TOP / 2 + 1, width / 2 - MARGIN - 60
    used = painter.text(title, (MARGIN, middle), Style(14), room) + 10
    painter.text(limits, (MARGIN + used, middle), Style(12, GOLD), room + 24 - used)
    painter.text(clock, (width / 2, middle), Style(18, TEXT, CENTRE))
    painter.text(details, (width - MARGIN, middle), Style(12, DIM, RIGHT), room)


def draw_figure(painter: Painter, place: Point, label: str, value: str, colour: Colour = TEXT) -> None:
    painter.text(label, place, LABEL)
    painter.text(value, (place[0], place[1] + 19), Style(20, colour), KEY_PAD_WIDTH)


def draw_name(painter: Painter, label: str, name: str, colour: Colour) -> None:
    """At the top of a panel."""
    painter.text(label, (0, 19), LABEL)
    lines = panel_lines(name)
    if len(lines) > _NAME_LINES:
        lines[1 : 1 - _NAME_LINES] = []
        lines[0] += "…"
    size = 11 if len(lines) > 1 else 14 if len(name) > 14 else 19
    for row, line in enumerate(lines):
        place = 0, 41 + 11 * (row - (len(lines) - 1) / 2)
        painter.text(line, place, Style(size, colour), KEY_PAD_WIDTH)


def draw_row(painter: Painter, y: float, label: str, value: str, colour: Colour = TEXT) -> None:
    """A label on the left of a panel, and its value on the right."""
    painter.text(label, (0, y), LABEL)
    painter.text(value, (KEY_PAD_WIDTH, y), Style(13, colour, RIGHT))


def draw_pips(painter: Painter, box: Box, colours: list[Colour]) -> None:
    """A row of equal segments."""
    step = box.width / len(colours)
    for index, colour in enumerate(colours):
        painter.box(colour, Box(box.x + index * step, box.y, step * 0.84, box.height), box.height / 6)


def draw_key_pad(painter: Painter, state: RenderState, seat: int, word: int, colour: Colour) -> None:
    """The keys of a word, lit, from the painter's origin on a card. BUILT_IN lights none."""
    labels = tuple(state.legends.get(label, label) for label in _LABELS[state.players[seat] == PEOPLE[1]])
    painter.keep(_KEY_PAD, _draw_keys, max(word, 0), colour, labels)


def _draw_keys(painter: Painter, word: int, colour: Colour, labels: tuple[str, ...]) -> None:
    painter.box(CARD, _KEY_PAD)
    for index, ((bit, box), label) in enumerate(zip(_KEYS, labels, strict=True)):
        painter.box(colour if word & bit else mix(CARD, RULE, 0.6), box, 4)
        ink = NIGHT if word & bit else DIM
        if label:
            painter.text(label, box.centre, Style(10, ink, CENTRE))
        else:  # the arrows come in clockwise order
            painter.stamp(sprites.arrow(ink), box.centre, 10, (index + 1) * math.pi / 2)


def draw_banner(
    painter: Painter, area: Box, state: RenderState, seat: int, headline: str, colour: Colour
) -> None:
    """How the episode ended for a seat, in the middle of `area`."""
    table = state.comparisons.get(seat, ())
    x, y = area.centre
    band = Box(area.x, y, area.width, 80 + _ROW * len(table))
    band = band._replace(y=y - band.height / 2)
    painter.shade(NIGHT, band, 0.88)
    for edge in (band.y, band.y + band.height):
        painter.box(colour, Box(band.x, edge - 1, band.width, 2))
    painter.text(headline, (x, band.y + 28), Style(28, colour, CENTRE), area.width - MARGIN)
    credit = state.credits.get(seat, state.players[seat])
    painter.text(credit, (x, band.y + 58), Style(13, TEXT, CENTRE), area.width - MARGIN)
    for row, (name, result, mean) in enumerate(table):
        y, ink = band.y + 81 + _ROW * row, (DIM, GOLD, TEXT)[min(row, 2)]
        painter.text(name, (x - 132, y), Style(12, ink), 100)
        painter.text(result, (x + 56, y), Style(12, ink, RIGHT), 84)
        painter.text(mean, (x + 132, y), Style(12, ink, RIGHT), 72)
