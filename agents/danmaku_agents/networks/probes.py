"""The collision test that is built into the move network on `entities`.

A probe has a horizon, a travel and a reach. For each move it takes the place to which `travel` frames of
that move lead, and lets every hazard go straight. A hazard weighs 1 if it touches the player there, and fades
to 0 at a gap of `reach` px. A near probe gives the greatest weight at its horizon. A far probe sums the
weights of all that passes between the player's arrival and its horizon.

`weigh_hazards` is the definition, and its loop twin only makes it fast.
"""

import math
from typing import Annotated, Any

import numpy as np

from danmaku_agents.networks.operations import beside, join, library
from danmaku_agents.networks.tables import DELAY, HALF_FIELD, HEADINGS, KEYS_SCALE, MOVES, SPEEDS, WALLS
from danmaku_env.compiler.jit import compiled, entry_point, twin_of
from danmaku_env.compiler.records import Aligned, Rows, new_records
from danmaku_env.compiler.vectors import LANES, bits, greater, lesser, load, root, store
from danmaku_env.core.arrays import Singles
from danmaku_env.shooter.features import SPEED_SCALE
from danmaku_env.shooter.kinds import HEIGHT
from danmaku_env.shooter.observe.entities import COLUMNS, SIZE_SCALE
from danmaku_env.shooter.state import MAX_ACTION_DELAY

# Each probe's horizon and travel in frames, and its reach in px, before training. Eight make a group.
_GROUPS = [
    [[1, 2, 3, 4, 5, 6, 4, 6], [1, 2, 3, 4, 5, 6, 2, 2], [12] * 8],
    [[8, 10, 13, 16, 8, 11, 12, 16], [8, 10, 13, 16, 4, 4, 8, 8], [12] * 8],
    [[12, 18, 24, 30, 36, 40, 46, 56], [2, 4, 6, 9, 12, 16, 22, 30], [4, 4, 4, 4, 5, 5, 6, 6]],  # for gaps
    [[10, 16, 20, 28, 32, 40, 48, 64], [4, 8, 12, 8, 18, 14, 26, 24], [16, 16, 20, 20, 24, 28, 36, 48]],
]
STARTS = np.hstack(_GROUPS).astype(np.float32)
NEAR, PROBES = 2 * LANES, STARTS.shape[1]  # the first ones are near
BY_HORIZON = (slice(2), slice(2, 4), slice(4, 6), slice(8, 12))  # those that stand for four clearances
# How fast each learns, as a share of its start. A pixel decides a hit, so Adam's usual steps would blur it.
_GAINS = np.where(np.arange(PROBES) < NEAR, 0.1, 0.5).astype(np.float32)
_SLOPE_STEP = 0.05  # as a share of a probe's figure
_SLOPE_ROWS = 32  # of a batch, from which the probes' gradient is estimated

f32 = np.float32
_WIDTH, _HITTABLE = map(COLUMNS.index, ("width", "hittable"))
_HALF_PLAYER = f32(1.5)  # px, under the default rules
_HEADING_X, _HEADING_Y = HEADINGS[..., 0]
(_HALF_X, _HALF_Y), (_WALL_X, _WALL_Y) = HALF_FIELD.ravel(), WALLS.ravel()


def probed(learnt: Any, player: Any, keys: Any, tables: list[Any]) -> Any:
    """Moves by batch by probes. `learnt` has the shape of STARTS, and `tables` are those of `entities`."""
    probes = beside(learnt, STARTS) * (1 + beside(learnt, _GAINS) * learnt).clip(0.1, None)
    if isinstance(player, np.ndarray):
        return _compiled(probes, player, keys, *tables)
    torch = library(player)
    if not player.is_cpu or torch.compiler.is_compiling() or torch.jit.is_tracing():
        return weigh_hazards(probes, player, keys, join(tables, 1))
    figures, *arrays = (each.detach().numpy() for each in (probes, player, keys, *tables))
    weights = torch.from_numpy(_compiled(figures, *arrays))
    if not probes.requires_grad:
        return weights
    # A probe's weights depend on its own figures alone, so one more run gives all slopes by one figure.
    stride = math.ceil(len(player) / _SLOPE_ROWS)
    sample, before = [each[::stride] for each in arrays], weights[:, ::stride].clone()
    changes = (probes / probes.detach() - 1) * (stride / _SLOPE_STEP)  # zeros, which carry the gradient
    for change, row in zip(changes, np.eye(3), strict=True):
        after = torch.from_numpy(_compiled(figures * (1 + _SLOPE_STEP * row[:, None]), *sample))
        weights[:, ::stride] += change * (after - before)
    return weights


@compiled
def _hazard(row: Any) -> tuple[Any, ...]:
    """In px and frames: its middle, its velocity, half its sides with the player's, and how sure a hit is.

    A laser's sides lie along and across its direction, and its warning weighs more as it runs out.
    """
    dx, dy, vx, vy, width, height, cos, sin, _, hittable, left, _ = row
    is_laser = abs(cos) + abs(sin) > 0
    half_width = width * (f32(SIZE_SCALE / 2) + f32((HEIGHT - SIZE_SCALE) / 2) * is_laser)
    half_width = half_width + f32(HEIGHT) * (is_laser & (width >= 1))  # the column cannot tell more
    x, y = dx * f32(HEIGHT) + half_width * cos, dy * f32(HEIGHT) + half_width * sin
    halves = half_width + _HALF_PLAYER, height * f32(SIZE_SCALE / 2) + _HALF_PLAYER
    certainty = hittable + (f32(1) - hittable) * (f32(1) - left) * (left > 0)
    return (
        x,
        y,
        vx * f32(SPEED_SCALE),
        vy * f32(SPEED_SCALE),
        *halves,
        cos + ~is_laser,
        sin,
        certainty,
        f32(0),
    )


@compiled
def _swept(hazard: Any) -> tuple[Any, ...]:
    """Turned along its way, so that what it covers in some frames is a longer box. A laser stays."""
    x, y, vx, vy, half_x, half_y, cos, sin, certainty, _ = hazard
    moves = (abs(vx) + abs(vy) > 0) & (cos == 1) & (sin == 0)
    speed = _root(vx * vx + vy * vy) * moves
    along_x, along_y = vx * moves / (speed + ~moves) + ~moves, vy * moves / (speed + ~moves)
    halves = half_x * abs(along_x) + half_y * abs(along_y), half_x * abs(along_y) + half_y * abs(along_x)
    return x, y, vx, vy, *halves, cos * along_x, sin + along_y, certainty, speed


def _root(values: Any) -> Any:
    return library(values).sqrt(values)


@twin_of(_root)
def _root_of_number(values: Any) -> Any:
    return np.sqrt(values)


def weigh_hazards(probes: Any, player: Any, keys: Any, rows: Any) -> Any:
    xp = library(rows)
    hazards = _hazard(xp.moveaxis(rows, -1, 0)[..., None])
    near = _weights(probes[:, :NEAR], 0, hazards, player, keys)
    far = _weights(probes[:, NEAR:], 0.5, _swept(hazards), player, keys)
    return join([xp.amax(near, 2), far.sum(2)], -1)


def _weights(probes: Any, sweep: float, hazards: Any, player: Any, keys: Any) -> Any:
    """Moves by batch by hazards by probes."""
    (horizon, travel, reach), (x, y, vx, vy, half_x, half_y, cos, sin, certainty, speed) = probes, hazards
    half_stay, offsets = (horizon - travel).clip(0, None) * sweep, []
    frames = horizon - half_stay + keys[:, DELAY, None, None] * MAX_ACTION_DELAY
    speeds = player[:, beside(player, SPEEDS)].T[..., None, None] * SPEED_SCALE
    for axis, (start, velocity) in enumerate([(x, vx), (y, vy)]):
        place, wall = player[:, axis, None, None] * HALF_FIELD.item(axis), WALLS.item(axis)
        way = travel * (beside(player, HEADINGS[axis, :, None, None]) * speeds)
        reached = (way + (place + keys[:, axis, None, None] * KEYS_SCALE)).clip(-wall, wall) - place
        offsets.append(frames * velocity + start - reached)
    along, across = _turned(offsets[0], offsets[1], cos, sin)
    gaps = library(along).maximum(abs(along) - (half_stay * speed + half_x), abs(across) - half_y)
    return (1 - gaps * (1 / reach)).clip(0, 1) * certainty


class _Group(Aligned):
    """Working memory for eight probes."""

    x: Annotated[Singles, MOVES * LANES]  # where each move leads, from the player
    y: Annotated[Singles, MOVES * LANES]
    weights: Annotated[Singles, MOVES * LANES]
    frames: Annotated[Singles, LANES]
    half_stay: Annotated[Singles, LANES]
    fade: Annotated[Singles, LANES]
    span: Annotated[Singles, LANES]  # from the player, beyond which a hazard weighs nothing for any move


def _compiled(probes: Singles, *arrays: Singles) -> Singles:
    player, keys, *tables = (np.ascontiguousarray(each, f32) for each in arrays)
    out, scratch = np.empty((MOVES, len(player), PROBES), f32), new_records(_Group, PROBES // LANES)
    _fill_compiled(out, np.ascontiguousarray(probes, f32), player, keys, tuple(tables), scratch)
    return out


@entry_point
def _fill_compiled(
    out: Singles, probes: Singles, player: Singles, keys: Singles, tables: Any, scratch: Rows[_Group]
) -> None:
    _fill(out, probes, player, keys, tables, scratch)


def _fill(
    out: Singles, probes: Singles, player: Singles, keys: Singles, tables: Any, scratch: Rows[_Group]
) -> None:
    out[:] = weigh_hazards(probes, player, keys, np.concatenate(tables, 1))


@twin_of(_fill)
def _fill_loop(
    out: Singles, probes: Singles, player: Singles, keys: Singles, tables: Any, scratch: Rows[_Group]
) -> None:
    """A lane is a probe."""
    for match in range(len(player)):
        for group in range(len(scratch)):
            _place_moves(scratch[group], probes, group * LANES, player[match], keys[match])
        for table in tables:
            for row in table[match]:
                if row[_WIDTH] == 0 and row[_HITTABLE] == 0:  # the padding begins
                    break
                hazard = _hazard(row)
                for group in range(NEAR // LANES):
                    _weigh(scratch[group], hazard, True)
                swept = _swept(hazard)
                for group in range(NEAR // LANES, len(scratch)):
                    _weigh(scratch[group], swept, False)
        for move in range(MOVES):
            for group in range(len(scratch)):
                store(out[move, match], group * LANES, load(scratch[group].weights, move * LANES))


@compiled
def _place_moves(group: _Group, probes: Singles, first: int, player: Singles, keys: Singles) -> None:
    horizon, travel, reach = load(probes[0], first), load(probes[1], first), load(probes[2], first)
    x, y, farthest = player[0] * _HALF_X, player[1] * _HALF_Y, travel * 0
    landing_x, landing_y = x + keys[0] * f32(KEYS_SCALE), y + keys[1] * f32(KEYS_SCALE)
    for move in range(MOVES):
        speed = player[SPEEDS[move]] * f32(SPEED_SCALE)
        dx = lesser(greater(travel * (_HEADING_X[move] * speed) + landing_x, -_WALL_X), _WALL_X) - x
        dy = lesser(greater(travel * (_HEADING_Y[move] * speed) + landing_y, -_WALL_Y), _WALL_Y) - y
        store(group.x, move * LANES, dx)
        store(group.y, move * LANES, dy)
        store(group.weights, move * LANES, 0.0)
        farthest = greater(farthest, dx * dx + dy * dy)
    half_stay = greater(horizon - travel, 0) * (0.0 if first < NEAR else 0.5)
    store(group.half_stay, 0, half_stay)
    store(group.frames, 0, horizon - half_stay + keys[DELAY] * f32(MAX_ACTION_DELAY))
    store(group.fade, 0, 1 / reach)
    store(group.span, 0, root(farthest) + reach + 1)  # with a pixel for rounding


@compiled
def _weigh(group: _Group, hazard: Any, is_near: bool) -> None:
    x, y, vx, vy, half_x, half_y, cos, sin, certainty, speed = hazard
    frames, fade, is_turned = load(group.frames, 0), load(group.fade, 0), cos != 1 or sin != 0
    later_x, later_y, half_length = (
        frames * vx + x,
        frames * vy + y,
        load(group.half_stay, 0) * speed + half_x,
    )
    along, across = _turned(later_x, later_y, cos, sin)
    if bits(greater(abs(along) - half_length, abs(across) - half_y) < load(group.span, 0)):
        for at in range(0, MOVES * LANES, LANES):
            dx, dy = later_x - load(group.x, at), later_y - load(group.y, at)
            along, across = _turned(dx, dy, cos, sin) if is_turned else (dx, dy)
            gap = greater(abs(along) - half_length, abs(across) - half_y)
            weight, before = lesser(greater(1 - gap * fade, 0), 1) * certainty, load(group.weights, at)
            store(group.weights, at, greater(before, weight) if is_near else before + weight)


@compiled
def _turned(dx: Any, dy: Any, cos: Any, sin: Any) -> tuple[Any, Any]:
    return dx * cos + dy * sin, dy * cos - dx * sin
