"""An agent's reasoning, drawn over its field or map, and beside it."""

import math
from collections.abc import Mapping

import numpy as np

from danmaku_env.core.arrays import Floats
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import HEADING_X, HEADING_Y, KEY_WORDS, MOVE_KEYS, SLOW
from danmaku_env.display.drawing import palette, sprites, widgets
from danmaku_env.display.drawing.painter import CENTRE, Box, Painter, Style, image_of
from danmaku_env.display.drawing.palette import Colour, mix
from danmaku_env.display.drawing.sprite_canvas import Point

FAST_REACH, _SLOW_REACH = 44, 24  # how far from the unit a move's mark is
_LONGEST_ARROW = 40
_FORCE_COLOURS = (palette.GREEN, palette.RED, palette.GOLD, palette.CYAN, palette.PINK)
# From the worst cell to the best.
_HEAT = np.array([(*palette.RED, 110), (*palette.BLUE, 50), (*palette.CYAN, 70), (*palette.GREEN, 130)])
_FAR = 10_000  # of the game's units; keeps a wild point within what pygame can draw


def draw_cells(painter: Painter, reasoning: Reasoning, area: Box) -> None:
    """Colours go by rank, so that one extreme score does not flatten the others."""
    if reasoning.cells is None or not np.size(reasoning.cells):
        return
    cells = np.asarray(reasoning.cells, dtype=np.float64)
    known = ~np.isnan(cells)
    scores, ranks = np.unique(cells[known], return_inverse=True)
    heat = (ranks / (len(scores) - 1) if len(scores) > 1 else ranks + 1.0) * (len(_HEAT) - 1)
    rgba = np.zeros((*cells.shape, 4), dtype=np.uint8)
    rgba[known] = np.column_stack([np.interp(heat, range(len(_HEAT)), channel) for channel in _HEAT.T])
    painter.image(image_of(rgba), area)


def draw_path(painter: Painter, path: Floats | None, thickness: float) -> None:
    if path is None or not np.size(path):
        return
    points = np.clip(np.nan_to_num(np.asarray(path, dtype=np.float64)), -_FAR, _FAR).tolist()
    if len(points) > 1:
        painter.lines(palette.GOLD, points)
    for point in points:
        painter.stamp(sprites.dot(palette.GOLD), point, thickness)
    painter.stamp(sprites.diamond(palette.GOLD), points[-1], 4 * thickness)


def draw_choices(painter: Painter, reasoning: Reasoning) -> None:
    """Risks, probabilities and forces around the unit, which is at the painter's origin."""
    _draw_risks(painter, reasoning.risks)
    _draw_probabilities(painter, reasoning.probabilities)
    _draw_forces(painter, reasoning.forces)


def draw_sheet(painter: Painter, reasoning: Reasoning, area: Box) -> None:
    """The value, the choices and the note, on a part of a panel, where no bullet or edge hides them."""
    painter.box(palette.CARD, area)
    inner = painter.at((area.centre[0] - widgets.KEY_PAD_WIDTH / 2, area.y))
    inner.text("REASONING", (0, 10), widgets.LABEL)
    lines = widgets.panel_lines(str(reasoning.note))
    lines = [*lines[:2], "".join(lines[2:])]
    for row, line in enumerate(lines):
        inner.text(line, (0, 26 + 12 * row), Style(11, palette.GOLD), widgets.KEY_PAD_WIDTH)
    compass = painter.at((area.centre[0], area.y + 126))
    for word in MOVE_KEYS.tolist() if reasoning.risks else ():
        compass.stamp(sprites.dot(palette.RULE), _place(word), 4)
    with painter.clipped(area):
        draw_choices(compass, reasoning)
    if reasoning.value is not None:
        widgets.draw_row(inner, area.height - 14, "VALUE", f"{reasoning.value:.3f}")


def draw_note(painter: Painter, reasoning: Reasoning, area: Box) -> None:
    """The note and the value, across the top of `area`."""
    value = "" if reasoning.value is None else f"  ·  value {reasoning.value:.3f}"
    strip = area._replace(height=20)
    painter.shade(palette.NIGHT, strip, 0.75)
    painter.text(f"{reasoning.note}{value}", strip.centre, Style(11, palette.GOLD, CENTRE), area.width - 8)


def _place(word: int) -> Point:
    reach = _SLOW_REACH if word & SLOW else FAST_REACH
    return HEADING_X[word % KEY_WORDS] * reach, HEADING_Y[word % KEY_WORDS] * reach


def _draw_risks(painter: Painter, risks: Mapping[int, float]) -> None:
    """Green is the least risky move and red the most; the least are ringed."""
    values = np.nan_to_num(np.array(list(risks.values()), dtype=np.float64), posinf=1e30, neginf=-1e30)
    for word, risk in zip(risks, values, strict=True):
        excess = (risk - values.min()) / (np.ptp(values) or 1.0)
        colour = mix(palette.GOLD, palette.RED, round(excess * 4) / 4) if excess else palette.GREEN
        painter.stamp(sprites.dot(palette.NIGHT), _place(word), 11)
        painter.stamp(sprites.dot(colour), _place(word), 8)
        if not excess:
            painter.arc(palette.WHITE, _place(word), 6)


def _draw_probabilities(painter: Painter, probabilities: Mapping[int, float]) -> None:
    """A disc's area is its move's probability."""
    for word, probability in probabilities.items():
        share = min(probability, 1.0) if probability > 0 else 0.0
        x, y = _place(word)
        painter.stamp(sprites.dot(palette.GOLD), (x, y), 3 + 20 * math.sqrt(share), opacity=0.8)
        if share >= 0.2:
            painter.text(f"{share:.0%}", (x, y - 17), Style(10, palette.TEXT, CENTRE))


def _draw_forces(painter: Painter, forces: Mapping[str, tuple[float, float]]) -> None:
    vectors = np.nan_to_num(np.array(list(forces.values()), dtype=np.float64), posinf=0, neginf=0)
    strongest = max((math.hypot(*vector) for vector in vectors), default=0.0)
    for index, (name, (x, y)) in enumerate(zip(forces, vectors, strict=True)):
        if x or y:
            # A square root, so that a goal with a fiftieth of the weight still shows.
            length = _LONGEST_ARROW * max(0.25, math.sqrt(math.hypot(x, y) / strongest))
            colour = _FORCE_COLOURS[index % len(_FORCE_COLOURS)]
            _draw_arrow(painter, str(name), math.atan2(y, x), length, colour)


def _draw_arrow(painter: Painter, label: str, angle: float, length: float, colour: Colour) -> None:
    x, y = math.cos(angle), math.sin(angle)
    painter.bar(colour, (0, 0), (x * length, y * length), 1.2)
    painter.stamp(sprites.arrow(colour), (x * length, y * length), 9, angle + math.pi / 2)
    painter.text(label, (x * (length + 10), y * (length + 4) + 9), Style(10, colour, CENTRE), 52)
