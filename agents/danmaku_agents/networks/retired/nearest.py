"""The move network's first reader of `entities`, which takes the 28 nearest objects for squares.

Each unit takes a learnt sum of an object's position, its relative velocity and the move's velocity, and tells
how near to 0 the nearest object's sum is, as a ramp and as a step.
"""

from typing import Any

import numpy as np

from danmaku_agents.networks.operations import Weights, beside, columns_of, join, library
from danmaku_agents.networks.readers import OWN_INPUTS, EntityReader, own_inputs
from danmaku_agents.networks.tables import KEYS_SCALE
from danmaku_agents.networks.tape import snapped
from danmaku_env.compiler.jit import entry_point, twin_of
from danmaku_env.core.arrays import Singles
from danmaku_env.shooter.observe.entities import COLUMNS

_UNITS = 16
_ROWS = (24, 2, 2)  # of each table
_WIDTH, _HEIGHT, _HITTABLE = (COLUMNS.index(name) for name in ("width", "height", "hittable"))
_GAINS = np.array([0.03, 1.0, 0.03, 0.1], np.float32)
_FAR = 100.0  # added to the distance of an empty row
_RAMP, _SHARPNESS = 1.25, 48.0


class NearestReader(EntityReader):
    width = OWN_INPUTS + 2 * _UNITS

    def first_weights(self) -> dict[str, Any]:
        return {"weight": np.zeros((_UNITS, len(_GAINS)), np.float32)}

    def _found(self, weights: Weights, player: Any, keys: Any, hazards: list[Any]) -> Any:
        """Lengths are in units of 16 px, and speeds of 2 px a frame."""
        xp, rows = (
            library(player),
            join([each[:, :count] for each, count in zip(hazards, _ROWS, strict=True)], 1),
        )
        columns = columns_of(rows.reshape(rows.shape[0], -1)).reshape(*rows.shape[1:], -1).swapaxes(0, 1)
        places, velocities = columns[:2] * 28 - KEYS_SCALE / 16 * keys.T[:2, None], columns[2:4] * 4
        radii = xp.minimum(columns[_WIDTH], columns[_HEIGHT]) * 4 + _FAR * (columns[_HITTABLE] - 1)
        position, relative, move, bias = (weights["encoder.weight"] * beside(player, _GAINS)).T[
            ..., None, None, None
        ]
        points = (position * places + relative * velocities).swapaxes(0, 1)
        shifts = ((move - relative) * xp.asarray(2 * own_inputs(player, keys)[0], dtype=xp.float32)).swapaxes(
            0, 1
        )
        if xp is np:
            margins = snapped(bias[..., 0] - _least_compiled(points, shifts, radii))
        else:
            margins = bias[..., 0] - _least(points, shifts, radii)
        ramp, step = (margins / _RAMP + 1).clip(0, None), 0.5 + 0.5 * xp.tanh(_SHARPNESS / 2 * margins)
        return xp.moveaxis(join([ramp, step], 0), 0, -1)

    def _shown(self, found: Any) -> list[Any]:
        return [found]


def _least(points: Any, shifts: Any, radii: Any) -> Any:
    """Units by moves by batch, from x and y by units by (objects or moves) by batch."""
    xp, (x, y) = library(points), abs(points[:, :, None] + shifts[:, :, :, None])
    return xp.amin(xp.maximum(x, y) - radii, 2)


def _least_compiled(*arrays: Singles) -> Singles:
    out = np.full(arrays[1].shape[1:], np.inf, np.float32)
    _search_compiled(out, *map(np.ascontiguousarray, arrays))
    return out


@entry_point
def _search_compiled(out: Singles, points: Singles, shifts: Singles, radii: Singles) -> None:
    _search(out, points, shifts, radii)


def _search(out: Singles, points: Singles, shifts: Singles, radii: Singles) -> None:
    out[:] = _least(points, shifts, radii)


@twin_of(_search)
def _search_loop(out: Singles, points: Singles, shifts: Singles, radii: Singles) -> None:
    for unit, move, row in np.ndindex((*out.shape[:2], len(radii))):
        least, x, y, radius = out[unit, move], points[0, unit, row], points[1, unit, row], radii[row]
        dx, dy = shifts[0, unit, move], shifts[1, unit, move]
        for i in range(len(least)):
            least[i] = min(least[i], max(abs(x[i] + dx[i]), abs(y[i] + dy[i])) - radius[i])
