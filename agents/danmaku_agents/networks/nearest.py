"""The search inside `EntityEncoder`, compiled: torch would write out every pair of a move and an object.

Arrays have the batch last. Only sums of two products, differences and comparisons are taken, so the
results are the same at any batch size and on any machine.
"""

from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point, twin_of
from danmaku_env.compiler.vectors import LANES, gather, greater, lesser, load, slots_from, store, where
from danmaku_env.core.arrays import Singles

_PAIR = 2 * LANES  # two searches side by side hide each other's waits


def nearest(weights: Singles, objects: Singles, moves: Singles, *, with_slopes: bool = False) -> Singles:
    """For each unit and move, the least distance to an object, and its derivatives by the unit's weights.

    `weights` is units by 3, `objects` is (x, y, vx, vy, radius) by objects by batch, and `moves` is (x, y) by
    moves by batch. The result is (distance, and on request three derivatives) by units by moves by batch.
    """
    size = objects.shape[-1]
    objects, moves = _in_blocks(objects), _in_blocks(moves)
    if objects.shape[1] != 5 or moves.shape[:2] != (len(objects), 2) or weights.shape[1:] != (3,):
        raise ValueError("the shapes do not fit")  # compiled indexing is unchecked
    out = np.empty(
        (4 if with_slopes else 1, len(weights), moves.shape[2] // _PAIR, len(objects) * _PAIR), np.float32
    )
    points = np.empty((2, objects.shape[2]), np.float32)
    _search(np.ascontiguousarray(weights, np.float32), objects, moves, points, out)
    return out[..., :size]


def _in_blocks(values: Singles) -> Singles:
    """Blocks by columns by (rows by a block's matches), so that what a search reads lies together."""
    spare = -values.shape[-1] % _PAIR
    padded = np.pad(values, [(0, 0), (0, 0), (0, spare)]) if spare else values
    blocks = padded.reshape(*values.shape[:2], -1, _PAIR).transpose(2, 0, 1, 3)
    return np.ascontiguousarray(blocks, np.float32).reshape(len(blocks), len(values), -1)


@entry_point
def _search(weights: Singles, objects: Singles, moves: Singles, points: Singles, out: Singles) -> None:
    for block in range(len(objects)):
        for unit in range(len(weights)):
            search_block(weights[unit], objects[block], moves[block], points, out, unit, block * _PAIR)


def search_block(
    weights: Singles, objects: Singles, moves: Singles, points: Singles, out: Singles, unit: int, first: int
) -> None:
    objects, moves = objects.reshape(5, 1, -1, _PAIR), moves.reshape(2, -1, 1, _PAIR)
    offsets = weights[0] * objects[:2] + weights[1] * objects[2:4] + weights[2] * moves
    distances = abs(offsets).max(axis=0) - objects[4]
    axes = abs(offsets[0]) < abs(offsets[1])
    signs = np.where(np.where(axes, offsets[1], offsets[0]) < 0, -1, 1)
    slopes = [signs * np.where(axes, y, x) for x, y in (objects[:2], objects[2:4], moves)]
    found = np.take_along_axis(
        np.array([distances, *slopes]), distances.argmin(axis=1)[None, :, None], axis=2
    )
    out[:, unit, :, first : first + _PAIR] = found[: len(out), :, 0]


@twin_of(search_block)
def _search_block_loop(
    weights: Singles, objects: Singles, moves: Singles, points: Singles, out: Singles, unit: int, first: int
) -> None:
    xs, ys, radii, of_move = points[0], points[1], objects[4], weights[2]
    for at in range(0, len(xs), LANES):
        store(xs, at, load(objects[0], at) * weights[0] + load(objects[2], at) * weights[1])
        store(ys, at, load(objects[1], at) * weights[0] + load(objects[3], at) * weights[1])
    for move in range(out.shape[2]):
        x0, x1 = load(moves[0], move * _PAIR) * of_move, load(moves[0], move * _PAIR + LANES) * of_move
        y0, y1 = load(moves[1], move * _PAIR) * of_move, load(moves[1], move * _PAIR + LANES) * of_move
        least0 = least1 = x0 * 0 + np.inf
        slots0 = slots1 = slots_from(0)
        for at in range(0, len(xs), _PAIR):
            each = greater(abs(load(xs, at) + x0), abs(load(ys, at) + y0)) - load(radii, at)
            slots0, least0 = where(each < least0, slots_from(at), slots0), lesser(each, least0)
            at += LANES
            each = greater(abs(load(xs, at) + x1), abs(load(ys, at) + y1)) - load(radii, at)
            slots1, least1 = where(each < least1, slots_from(at), slots1), lesser(each, least1)
        for half, least, slots in ((0, least0, slots0), (LANES, least1, slots1)):
            store(out[0, unit, move], first + half, least)
            if len(out) == 1:
                continue
            move_x, move_y = load(moves[0], move * _PAIR + half), load(moves[1], move * _PAIR + half)
            x, y = gather(xs, slots) + move_x * of_move, gather(ys, slots) + move_y * of_move
            on_y = abs(x) < abs(y)
            sign = where(where(on_y, y, x) >= 0, x * 0 + 1, -1)
            store(out[1, unit, move], first + half, sign * _either(on_y, objects[0], objects[1], slots))
            store(out[2, unit, move], first + half, sign * _either(on_y, objects[2], objects[3], slots))
            store(out[3, unit, move], first + half, sign * where(on_y, move_y, move_x))


@compiled
def _either(on_y: Any, xs: Singles, ys: Singles, slots: Any) -> Any:
    return where(on_y, gather(ys, slots), gather(xs, slots))
