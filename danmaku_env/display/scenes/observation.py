"""What a policy observes, drawn over its field or map."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Array
from danmaku_env.core.keys import HEADING_X, HEADING_Y, MOVE_KEYS, SLOW
from danmaku_env.display.drawing import sprites
from danmaku_env.display.drawing.painter import CENTRE, Box, Painter, Style, image_of
from danmaku_env.display.drawing.palette import BLUE, CARD, DIM, GOLD, GREEN, NIGHT, RED, TEXT, WHITE, mix
from danmaku_env.display.scenes.shooter_objects import draw_outline
from danmaku_env.games import describe
from danmaku_env.pursuit.observation import FEATURE_NAMES as PURSUIT_FEATURES
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES, SPEED_SCALE
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT
from danmaku_env.shooter.observe.entities import SLOTS

_SHEET_HEIGHT = 300  # which leaves the bottom of the field in view
_COLUMNS, _ROW = 3, 9  # of the list of features
_SIZE_SCALE = 128  # px of an entity's width that read as 1
_TRAIL = 4  # frames of an entity's flight that are drawn
_WINDOW = 7  # cells a side, of what Pursuit's features show of the map


def draw_observation(painter: Painter, area: Box, game: str, obs_type: str, observation: Any) -> None:
    """Of stacked features and entities the latest are drawn, and of stacked pictures all."""
    sheet = Box(area.x + 6, area.y + 24, area.width - 12, _SHEET_HEIGHT - 30)
    painter.shade(NIGHT, area if obs_type == "entities" else area._replace(height=_SHEET_HEIGHT), 0.9)
    if obs_type == "entities":
        _draw_entities(painter.at((area.centre[0], area.y)), observation)
    elif obs_type != "features":
        parts = observation if isinstance(observation, Mapping) else {"": observation}
        _draw_arrays(painter, sheet, parts)
    elif describe(game).is_shooter:
        values = np.atleast_2d(observation)[-1]
        _draw_clearances(painter, sheet._replace(height=66), values[CLEARANCE].reshape(len(MOVE_KEYS), -1))
        _draw_features(painter, sheet._replace(y=sheet.y + 76), FEATURE_NAMES, values, "clearance")
    else:
        values = np.atleast_2d(observation)[-1]
        names = [name.partition("[")[0] for name in PURSUIT_FEATURES if "[" in name]
        windows = values[: len(names)].reshape(-1, _WINDOW, _WINDOW)
        _draw_arrays(
            painter, sheet._replace(height=104), dict(zip(names[:: _WINDOW**2], windows, strict=True))
        )
        _draw_features(painter, sheet._replace(y=sheet.y + 116), PURSUIT_FEATURES, values, "[")
    painter.text(
        f"observation: {obs_type}", (area.centre[0], area.y + 12), Style(11, GOLD, CENTRE), area.width
    )


def _draw_clearances(painter: Painter, box: Box, clearances: Array) -> None:
    """A column for each move, under its arrow, and a row for each horizon. Slow moves have dim arrows."""
    step = box.width / len(MOVE_KEYS)
    for column, word in enumerate(MOVE_KEYS):
        (x, y), colour = (box.x + (column + 0.5) * step, box.y + 7), DIM if word & SLOW else TEXT
        across, down = 4 * HEADING_X[word], 4 * HEADING_Y[word]
        painter.bar(colour, (x - 1.5 * across, y - 1.5 * down), (x, y), 0.5)
        head = sprites.arrow(colour) if word else sprites.dot(colour)
        painter.stamp(head, (x + across / 2, y + down / 2), 7, math.atan2(across, -down))
    _draw_plane(painter, box._replace(y=box.y + 16, height=box.height - 16), clearances.T)


def _draw_features(painter: Painter, box: Box, names: Sequence[str], values: Array, drawn: str) -> None:
    """A bar behind each name, but for those that hold `drawn`."""
    features = [
        (name, value) for name, value in zip(names, values.tolist(), strict=False) if drawn not in name
    ]
    width = box.width / _COLUMNS
    for index, (name, value) in enumerate(features):
        column, row = divmod(index, math.ceil(len(features) / _COLUMNS))
        bar = Box(box.x + column * width, box.y + row * _ROW - 4, (width - 3) * abs(value), _ROW - 1)
        painter.box(mix(RED if value > 0 else BLUE, NIGHT, 0.4), bar)
        painter.text(name, (bar.x + 1, bar.y + 4), Style(8, TEXT if value else DIM), width - 3)


def _draw_entities(painter: Painter, observation: Mapping[str, Array]) -> None:
    """The painter is in the field's coordinates, where each row is drawn with its velocity."""
    stacked = observation["player"].ndim > 1
    tables = {name: part[-1] if stacked else part for name, part in observation.items()}
    player = np.multiply(tables["player"][:2] + np.array([0, 1]), (HALF_WIDTH, HEIGHT / 2))
    painter.arc(WHITE, tuple(player), 4)
    for name in SLOTS:
        for dx, dy, vx, vy, width, height, cos, sin in tables[name][tables[f"{name}_mask"] > 0, :8].tolist():
            x, y = player[0] + dx * HEIGHT, player[1] + dy * HEIGHT
            if cos or sin:
                painter.lines(GREEN, [(x, y), (x + cos * width * HEIGHT, y + sin * width * HEIGHT)])
            else:
                draw_outline(painter, (x, y), width * _SIZE_SCALE, height * _SIZE_SCALE, GREEN)
                reach = SPEED_SCALE * _TRAIL
                painter.lines(GOLD, [(x, y), (x + vx * reach, y + vy * reach)])


def _draw_arrays(painter: Painter, box: Box, parts: Mapping[str, Array]) -> None:
    """Each plane of each array, in a grid."""
    planes = [(name, plane) for name, part in parts.items() if part.size for plane in _planes(part)][:64]
    columns = len(planes) if box.width > 2 * box.height else math.ceil(math.sqrt(len(planes)))
    for index, (name, plane) in enumerate(planes):
        side, (row, column) = min(box.width / columns, box.height), divmod(index, columns)
        tile = Box(box.x + column * side, box.y + row * side, side, side).grown(-2)
        _draw_plane(painter, tile, plane)
        painter.text(name, (tile.x + 2, tile.y + 7), Style(10, GOLD), tile.width)


def _planes(array: Array) -> Array:
    if array.ndim > 2 and array.shape[-1] <= 4 < array.shape[-2]:  # a picture, with its channels last
        array = np.moveaxis(array, -1, -3)
    array = np.atleast_2d(array)
    return array.reshape(-1, *array.shape[-2:])


def _draw_plane(painter: Painter, box: Box, plane: Array) -> None:
    """Bytes are grey. Other numbers are red above 0 and blue below."""
    share = plane[..., None] / (255 if plane.dtype == np.uint8 else max(np.abs(plane).max(), 1))
    colours = WHITE if plane.dtype == np.uint8 else np.where(share > 0, RED, BLUE)
    rgb = CARD + np.abs(share) * np.subtract(colours, CARD)
    painter.image(image_of(np.dstack([rgb, np.full(plane.shape, 255)])), box)
