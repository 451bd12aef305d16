"""The cheapest way through a known future, by dynamic programming over every place in the field.

Without diagonals, Barrage's player moves by 2 or 4 px, and so stays exactly on a lattice of 2 px.
A layer is a flat array with a number for each place. Layer 0 is the last frame, and higher ones are earlier.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Ints
from danmaku_env.core.keys import DOWN, LEFT, RIGHT, SLOW, UP
from danmaku_env.shooter.kinds import PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y
from danmaku_env.shooter.observe.screen_rows import ObjectRow

Costs = NDArray[np.int16]

SPACING = 2.0  # px
BLOCKED = 16_000  # sums stop here, so that two of them fit in 16 bits

_COLUMNS = int(2 * PLAYER_MAX_X / SPACING) + 1
_ROWS = int((PLAYER_MAX_Y - PLAYER_MIN_Y) / SPACING) + 1
_BORDER = 2  # blocked places beyond each wall, which the longest step cannot jump
_WIDTH = (_COLUMNS + _BORDER + 15) // 16 * 16  # whole vectors, so that sums down the columns use them
_PLACES = _WIDTH * (_ROWS + 2 * _BORDER)
_GRAZE = 3  # the cost of a place next to a hazard

X = (np.arange(_PLACES, dtype=np.float32) % _WIDTH) * SPACING - PLAYER_MAX_X
Y = (np.arange(_PLACES, dtype=np.float32) // _WIDTH - _BORDER) * SPACING + PLAYER_MIN_Y
WALLS = np.where((X > PLAYER_MAX_X) | (Y < PLAYER_MIN_Y) | (Y > PLAYER_MAX_Y), BLOCKED, 0).astype(np.int16)

_KEYS = np.array([0, RIGHT | SLOW, LEFT | SLOW, DOWN | SLOW, UP | SLOW, RIGHT, LEFT, DOWN, UP])
_STEPS = np.array([0, 1, -1, _WIDTH, -_WIDTH, 2, -2, 2 * _WIDTH, -2 * _WIDTH])


class Layers(NamedTuple):
    costs: Costs  # of being at a place in a frame
    to_go: Costs  # of the cheapest way on from there, for a player who is free to change moves
    scratch: Costs


def new_layers(count: int) -> Layers:
    costs, to_go = np.zeros((2, count, _PLACES), np.int16)
    return Layers(costs, to_go, np.zeros(_PLACES, np.int16))


def place_at(x: float, y: float) -> int:
    return (round((y - PLAYER_MIN_Y) / SPACING) + _BORDER) * _WIDTH + round((x + PLAYER_MAX_X) / SPACING)


@entry_point
def price(
    layers: Layers, layer: int, hazards: Rows[ObjectRow], ahead: int, side: float, hit: int, ground: Costs
) -> None:
    """A place costs `ground`, and `hit` more where a square of `side` touches a hazard `ahead` frames on."""
    cover = layers.scratch
    _cover(cover, hazards, ahead, side)
    costs, size = layers.costs[layer], _PLACES - 2 * _WIDTH
    above, left, here, right, below = (
        cover,
        cover[_WIDTH - 1 :],
        cover[_WIDTH:],
        cover[_WIDTH + 1 :],
        cover[2 * _WIDTH :],
    )
    costs[:_WIDTH] = costs[-_WIDTH:] = BLOCKED
    inner, inner_ground = costs[_WIDTH:], ground[_WIDTH:]
    for i in range(size):
        graze = np.int16(_GRAZE) if above[i] | left[i] | right[i] | below[i] else np.int16(0)
        inner[i] = _add(inner_ground[i], np.int16(hit) if here[i] else graze)


@compiled
def _cover(cover: Costs, hazards: Rows[ObjectRow], ahead: int, side: float) -> None:
    """Count the hazards on each place: mark where each begins and ends, and sum down the columns."""
    cover.fill(0)
    for slot in range(len(hazards)):
        hazard = hazards[slot]
        x, y = hazard.x + hazard.vx * ahead + PLAYER_MAX_X, hazard.y + hazard.vy * ahead - PLAYER_MIN_Y
        left, right = _span(x, hazard.width + side, _COLUMNS)
        top, bottom = _span(y, hazard.height + side, _ROWS)
        if top < bottom:
            first, after = (
                cover[(top + _BORDER) * _WIDTH + left :],
                cover[(bottom + _BORDER) * _WIDTH + left :],
            )
            for column in range(right - left):
                first[column] += 1
                after[column] -= 1
    for i in range(_PLACES - _WIDTH):
        cover[i + _WIDTH] += cover[i]


@compiled
def _span(middle: float, length: float, count: int) -> tuple[int, int]:
    """The first of `count` places within a stretch of px, and the one after the last."""
    first, last = (middle - length / 2) / SPACING, (middle + length / 2) / SPACING
    return math.ceil(min(max(first, 0.0), count)), math.floor(min(max(last + 1.0, 0.0), count))


@compiled
def _add(a: np.int16, b: np.int16) -> np.int16:
    return min(np.int16(a + b), np.int16(BLOCKED))


@entry_point
def relax(layers: Layers, layer: int, hold: int) -> None:
    """Fill in a layer's `to_go` from the later ones, by legs of one move each.

    A move lasts at least `hold` frames, and legs of `hold` to 2 * hold - 1 frames add up to any such length.
    """
    best, leg = layers.to_go[layer], layers.scratch
    if hold == 1:
        _relax_freely(best, leg, layers.costs[layer - 1], layers.to_go[layer - 1])
        return
    best.fill(BLOCKED)
    for step in _STEPS:
        leg.fill(BLOCKED)
        for frames in range(min(2 * hold - 1, layer), 0, -1):
            shift, later = step * frames, layer - frames
            start = max(-shift, 0)
            sums, costs, to_go = (
                leg[start:],
                layers.costs[later][start + shift :],
                layers.to_go[later][start + shift :],
            )
            may_end = frames >= hold or later == 0
            for i in range(_PLACES - abs(shift)):
                sums[i] = _add(min(sums[i], to_go[i]) if may_end else sums[i], costs[i])
        for i in range(_PLACES):
            best[i] = min(best[i], leg[i])


@compiled
def _relax_freely(best: Costs, sums: Costs, costs: Costs, to_go: Costs) -> None:
    """Legs of one frame all share one sum, which takes two passes in place of 28."""
    for i in range(_PLACES):
        sums[i] = _add(to_go[i], costs[i])
    best[: 2 * _WIDTH] = best[-2 * _WIDTH :] = BLOCKED
    for i in range(2 * _WIDTH, _PLACES - 2 * _WIDTH):
        across = min(sums[i - 2], sums[i - 1], sums[i], sums[i + 1], sums[i + 2])
        best[i] = min(across, sums[i - 2 * _WIDTH], sums[i - _WIDTH], sums[i + _WIDTH], sums[i + 2 * _WIDTH])


@entry_point
def trace(layers: Layers, layer: int, place: int, hold: int, keys: Ints) -> None:
    """Write the key word of each frame on the cheapest way from a place in this layer to layer 0."""
    written = move = 0
    while written < layer:
        move, frames = _best_leg(layers, layer - written, place, hold, move)
        keys[written : written + frames] = _KEYS[move]
        written, place = written + frames, place + _STEPS[move] * frames


@compiled
def _best_leg(layers: Layers, layer: int, place: int, hold: int, last_move: int) -> tuple[int, int]:
    """Among equals the last move goes on, which makes the keys steadier and their file smaller."""
    best, least = (0, min(hold, layer)), BLOCKED
    for move in range(len(_STEPS)):
        spent = 0
        for frames in range(1, min(2 * hold - 1, layer) + 1):
            end, later = place + _STEPS[move] * frames, layer - frames
            spent += int(layers.costs[later, end])
            if spent >= BLOCKED:
                break
            cost = spent + int(layers.to_go[later, end])
            if (frames >= hold or later == 0) and (cost < least or (cost == least and move == last_move)):
                best, least = (move, frames), cost
    return best


@entry_point
def gap_at(hazards: Rows[ObjectRow], x: float, y: float, side: float) -> float:
    """Px from a square of `side` to the nearest hazard, along the axis on which they are further apart."""
    least = math.inf
    for slot in range(len(hazards)):
        hazard = hazards[slot]
        across, down = abs(hazard.x - x) - hazard.width / 2, abs(hazard.y - y) - hazard.height / 2
        least = min(least, max(across, down) - side / 2)
    return least
