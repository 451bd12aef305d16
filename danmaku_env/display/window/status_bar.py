"""What the window adds to the picture: the status bar with its timeline, and the help overlay."""

import textwrap
from collections.abc import Sequence

from danmaku_env.display.drawing.painter import CENTRE, RIGHT, Box, Painter, Style
from danmaku_env.display.drawing.palette import CARD, CYAN, DIM, GOLD, NIGHT, RULE, TEXT, WHITE, Colour, mix
from danmaku_env.display.drawing.scene import KeyHelp
from danmaku_env.display.drawing.widgets import LABEL, MARGIN

BAR_HEIGHT = 34
_TRACK_HEIGHT = 4
_ROW = 18
_HELP_WIDTH = 560

HelpSection = tuple[str, KeyHelp]  # a heading and its rows


def draw_status(painter: Painter, width: float, state: str, hint: str, progress: float) -> None:
    """The painter's origin is the bar's top left corner."""
    painter.box(CARD, Box(0, 0, width, BAR_HEIGHT))
    painter.box(RULE, Box(0, 0, width, _TRACK_HEIGHT))
    painter.box(CYAN, Box(0, 0, width * progress, _TRACK_HEIGHT))
    middle = (BAR_HEIGHT + _TRACK_HEIGHT) / 2
    used = painter.text(state, (MARGIN, middle), Style(12))
    painter.text(hint, (width - MARGIN, middle), Style(12, DIM, RIGHT), width - used - 3 * MARGIN)


def draw_notice(painter: Painter, area: Box, message: str, colour: Colour) -> None:
    lines = textwrap.wrap(message, round(area.width / 8), max_lines=6)
    strip = area._replace(height=_ROW * (len(lines) + 1))
    painter.shade(mix(colour, NIGHT, 0.6), strip, 0.95)
    for row, line in enumerate(lines, 1):
        painter.text(line, (area.centre[0], strip.y + row * _ROW), Style(13, WHITE, CENTRE), area.width)


def draw_help(painter: Painter, area: Box, sections: Sequence[HelpSection]) -> None:
    height = _ROW * (sum(len(rows) + 1.4 for _, rows in sections) + 1)
    x, y = area.centre
    sheet = Box(x - _HELP_WIDTH / 2, y - height / 2, _HELP_WIDTH, height)
    painter.shade(NIGHT, area, 0.7)
    painter.box(CARD, sheet, 10)
    painter.box(RULE, sheet, 10, outline=1)
    x, y = sheet.x + 24, sheet.y + 1.2 * _ROW
    for heading, rows in sections:
        painter.text(heading, (x, y), LABEL)
        for keys, action in rows:
            y += _ROW
            painter.text(keys, (x, y), Style(12, GOLD))
            painter.text(action, (x + 180, y), Style(12, TEXT))
        y += 1.4 * _ROW
