"""What the egocentric network reads: numbers around the player, each labelled with its direction.

Nothing here is learnt. Arrays have the matches last, so that every loop is a long one.
"""

import itertools
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np

from danmaku_agents.networks.design import Design
from danmaku_agents.networks.operations import beside, library
from danmaku_agents.networks.tables import HORIZONS, OPPONENT
from danmaku_agents.shooter.aiming import SHOT_SPEED
from danmaku_env.core.arrays import Array, Observation, Singles
from danmaku_env.core.keys import DIRECTIONS, HEADING_X, HEADING_Y, MOVE_KEYS, SLOW
from danmaku_env.games import GameDescription, describe
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES, NEAREST_ENEMIES, SPEED_SCALE
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT, PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y, START_Y
from danmaku_env.shooter.observe.entities import COLUMNS
from danmaku_env.shooter.observe.images import PIXELS

TURN = 32  # directions are counted in these parts of a turn
# Just over no charge, and just under C1, C2, C3 and C4, as shares of the full charge.
CHARGE_EDGES = (0.001, 0.249, 0.499, 0.749, 0.999)
CHARGE_STAGES = len(CHARGE_EDGES) + 2  # with shot up, and down with no charge yet

_WALL_RANGE = 48.0  # px from which a wall shows
_START_RANGE = 32.0  # px from the starting place at which the way back reads as a half
_EXACT = 1024.0  # sums of multiples of 1/1024 do not depend on their order, nor so on the batch size
_ENEMIES = slice(CLEARANCE.stop, FEATURE_NAMES.index("pickup.present"))
_BOSS = FEATURE_NAMES.index("opponent.boss") - OPPONENT
_SPARE_GAUGE = 0.75  # a C2 fired from here leaves enough for a bomb
# Cards hit far more often in a burst and beside a boss, so in a duel the gauge is saved for one.
_SPARE_BESIDE_BOSS, _SPARE_WITHOUT_BOSS = 0.525, 0.9875
_AIM_RANGE = 16.0  # px beside a target at which the way to it reads as a half
_NEAREST = {"bullets": 24, "enemies": 6, "ex_attacks": 4}  # the rows that are read of each table
_NEAR = 24.0  # px at which an object's weight has halved
_APPROACH_FRAMES = 16.0
_RING_EDGES = (1.5, 3.0, 4.5, 6.0, 8.0, 10.0, 12.5, 15.5, 19.0, 23.0, 28.0, 34.0)  # pixels from the player


class Label(NamedTuple):
    """Units with one name share their weights, turned by their direction."""

    name: str
    direction: int | None = None


def direction_of(key: int) -> int | None:
    return round(np.arctan2(HEADING_Y[key], HEADING_X[key]) / (2 * np.pi) * TURN) % TURN if key else None


def move_label(key: int, suffix: object = "") -> Label:
    return Label(f"{'slow' if key & SLOW else 'fast' if key else 'still'}{suffix}", direction_of(key))


Block: TypeAlias = tuple[list[Label], Array]  # with a row of the array for each label

_ARROWS = list(DIRECTIONS[1:])
_ARROW_X, _ARROW_Y = (heading[_ARROWS].astype(np.float32) for heading in (HEADING_X, HEADING_Y))
_ARROW_DIRECTIONS = [direction_of(key) for key in _ARROWS]
_CLEARANCE_LABELS = [move_label(key, horizon) for key in MOVE_KEYS.tolist() for horizon in range(HORIZONS)]
_HIT_LABELS = [Label(f"{name} hit", direction) for name, direction in _CLEARANCE_LABELS]


def _singles(values: Any) -> Any:
    return library(values).asarray(values, dtype=library(values).float32)


def _matches_last(values: Any) -> Any:
    if isinstance(values, np.ndarray):
        return np.ascontiguousarray(values.T)
    return values.permute(*reversed(range(values.ndim)))


def _plain(name: str, values: Any) -> Block:
    rows = library(values[0]).stack(values) if isinstance(values, list) else values
    return [Label(f"{name}{index}") for index in range(len(values))], _singles(rows)


def _vector(name: str, x: Singles, y: Singles) -> Block:
    """A vector's length along each of the eight directions."""
    across, down = (beside(x, each.reshape(-1, *[1] * x.ndim)) for each in (_ARROW_X, _ARROW_Y))
    along = across * x + down * y
    return [Label(name, direction) for direction in _ARROW_DIRECTIONS], along


def _player(player: Singles, opponent: Singles, game: GameDescription) -> list[Block]:
    xp, own = library(player), dict(zip(FEATURE_NAMES, player, strict=False))
    x, y = own["player.x"] * HALF_WIDTH, (own["player.y"] + 1) * (HEIGHT / 2)
    from_start = xp.sqrt(x * x + (y - START_Y) * (y - START_Y)) + _START_RANGE
    wall_x = x - x.clip(_WALL_RANGE - PLAYER_MAX_X, PLAYER_MAX_X - _WALL_RANGE)
    wall_y = y - y.clip(PLAYER_MIN_Y + _WALL_RANGE, PLAYER_MAX_Y - _WALL_RANGE)
    blocks = [
        _vector("start", -x / from_start, (START_Y - y) / from_start),
        _vector("down", xp.zeros_like(x), xp.full_like(x, 0.5)),
        _vector("wall", wall_x / _WALL_RANGE, wall_y / _WALL_RANGE),
        _vector("heading", own["player.heading_x"], own["player.heading_y"]),
        _plain("place", [own["player.x"], abs(own["player.x"]), (y - START_Y) / (HEIGHT / 2)]),
    ]
    spare: Any = _SPARE_GAUGE
    if game.is_duel:
        spare = beside(x, np.array([_SPARE_WITHOUT_BOSS, _SPARE_BESIDE_BOSS]))[1 * (opponent[_BOSS] > 0)]
        blocks.append(_plain("opponent", opponent))
    if game.has_weapons:
        passed = beside(x, np.array(CHARGE_EDGES))[:, None] < own["player.charge"]
        stage = (own["player.shot_held"] > 0) * (1 + passed.sum(axis=0))
        c2_under_way = (own["player.charge"] > 0) & (own["player.can_bomb"] > 0)
        stage += CHARGE_STAGES * ((own["player.gauge"] >= spare) | c2_under_way)
        blocks.append(_plain("stage", beside(x, np.arange(2 * CHARGE_STAGES))[:, None] == stage))
        blocks.append(_plain("player", player[FEATURE_NAMES.index("player.life") :]))
    return blocks


def _features(observations: Singles, game: GameDescription) -> list[Block]:
    xp, features = library(observations), _matches_last(observations)
    clearance = xp.round(features[CLEARANCE] * _EXACT) / _EXACT
    by_move = clearance.reshape(len(MOVE_KEYS), HORIZONS, -1)
    worst = xp.stack(list(itertools.accumulate(by_move.swapaxes(0, 1), xp.maximum)), 1)  # up to each horizon
    best = xp.amin(worst, 0)
    hittable = 1 - features[FEATURE_NAMES.index("player.safe")]
    blocks = [
        (_CLEARANCE_LABELS, clearance),
        (_HIT_LABELS, (worst >= 1).reshape(clearance.shape) * hittable),
        _plain("best", best),
        _plain("mean", worst.sum(axis=0) / len(MOVE_KEYS)),
        _plain("trapped", (best >= 1) * hittable),
        *_player(features[: CLEARANCE.start], features[OPPONENT:], game),
    ]
    if game.has_weapons:
        blocks += _targets(features)
    return blocks


def _targets(features: Singles) -> list[Block]:
    """The ways to the item, and to where a shot would meet the nearest fairy and the nearest large enemy."""
    present, dx, dy, vx, _, spirit, large = (
        features[_ENEMIES].reshape(NEAREST_ENEMIES, -1, features.shape[1]).swapaxes(0, 1)
    )
    lead = dx * HALF_WIDTH - vx * dy * (SPEED_SCALE * HEIGHT / SHOT_SPEED)
    aims, above = lead / (abs(lead) + _AIM_RANGE), present * (dy < 0)
    blocks = []
    for name, kind in (("fairy", 1 - spirit - large), ("large", large)):
        nearest = above * kind * ((above * kind).cumsum(axis=0) == 1)
        aim = (aims * nearest).sum(axis=0)
        blocks += [
            _vector(f"to {name}", aim, library(aim).zeros_like(aim)),
            _plain(name, [nearest.sum(axis=0), abs(aim)]),
        ]
    has_item, item_x, item_y = features[_ENEMIES.stop :][:3]
    x, y = item_x * HALF_WIDTH, item_y * HEIGHT
    distance = library(x).sqrt(x * x + y * y) + _START_RANGE
    return [
        *blocks,
        _vector("to item", x / distance, y / distance),
        _plain(
            "targets", [has_item, spirit.sum(axis=0) / NEAREST_ENEMIES, present.sum(axis=0) / NEAREST_ENEMIES]
        ),
    ]


def _objects(observations: dict[str, Array], has_weapons: bool) -> list[Block]:
    """Each array is inputs by objects by matches. An object's inputs fade with its distance."""
    tables = _NEAREST if has_weapons else {"bullets": _NEAREST["bullets"]}
    xp = library(observations["bullets"])
    rows, live = (
        _matches_last(
            xp.concatenate([observations[name + suffix][:, :count] for name, count in tables.items()], 1)
        )
        for suffix in ("", "_mask")
    )
    column = dict(zip(COLUMNS, rows, strict=True))
    x, y = column["dx"] * HEIGHT, column["dy"] * HEIGHT
    vx, vy = column["vx"] * SPEED_SCALE, column["vy"] * SPEED_SCALE
    # When and where it will pass nearest to the player's present place.
    frames = (-(x * vx + y * vy) / (vx * vx + vy * vy + 0.01)).clip(0.0, _APPROACH_FRAMES)
    miss_x, miss_y = x + vx * frames, y + vy * frames
    distance, miss = xp.sqrt(x * x + y * y), xp.sqrt(miss_x * miss_x + miss_y * miss_y)
    near, close = _NEAR / (_NEAR + distance), _NEAR / (_NEAR + 3 * miss)
    weight = live * _NEAR / (_NEAR + (distance + 3 * miss) / 4)
    sizes = [(8 * column[name]).clip(None, 2.0) for name in ("width", "height")]
    scalars = [live, near, close, frames / _APPROACH_FRAMES, *sizes]
    if has_weapons:
        scalars += [column[name] for name in ("cos", "sin", "circle", "hittable", "left")]
    return [
        _vector("position", x * weight * near * (2 / _NEAR), y * weight * near * (2 / _NEAR)),
        _vector("velocity", vx * weight / 4, vy * weight / 4),
        _vector("miss", miss_x * weight * close * (4 / _NEAR), miss_y * weight * close * (4 / _NEAR)),
        _plain("object", weight * xp.stack(list(map(_singles, scalars)))),
    ]


def _retina_pixels() -> Array:
    """Samples by cells: where in a flattened picture each cell looks. The cells go ring by ring."""
    edges = np.array(_RING_EDGES)
    radii = edges[:-1] + np.multiply.outer([1 / 6, 1 / 2, 5 / 6], np.diff(edges))
    angles = np.add.outer([-0.25, 0.25], np.arange(TURN)) * (2 * np.pi / TURN)
    column, row = (
        np.floor(PIXELS / 2 + radii[:, None, :, None] * along(angles)[None, :, None])
        for along in (np.cos, np.sin)
    )
    pixels: Array = (row * PIXELS + column).astype(np.intp).reshape(-1, radii.shape[1] * TURN)
    return pixels


_RETINA = _retina_pixels()
_RETINA_LABELS = [Label(f"ring{ring}", way) for ring in range(len(_RING_EDGES) - 1) for way in range(TURN)]


def _retina(pictures: Array) -> list[Block]:
    """The mean shade in cells that grow with their distance from the player."""
    sums = _singles(pictures.reshape(-1, PIXELS * PIXELS)[:, beside(pictures, _RETINA)]).sum(axis=1)
    return [(_RETINA_LABELS, sums.T * (1 / (128 * len(_RETINA))))]


@dataclass(frozen=True)
class Inputs:
    """Turns a batch of observations into a row each: the flat inputs, then those of each object."""

    design: Design

    def __call__(self, observations: Observation) -> Singles:
        flat, objects = self._blocks(observations)
        xp, columns = library(flat[0][1]), [values for _, values in flat]
        if objects:
            by_object = xp.concatenate([values for _, values in objects]).swapaxes(0, 1)
            columns.append(by_object.reshape(-1, by_object.shape[-1]))
        rows: Singles = xp.concatenate(list(map(_singles, columns))).T
        return rows

    def labels(self, observations: Observation) -> tuple[list[Label], list[Label]]:
        """Of the flat inputs, the newest frame's first, and of one object's."""
        flat, objects = self._blocks(observations)
        return [each for block in flat for each in block[0]], [each for block in objects for each in block[0]]

    def _blocks(self, observations: Any) -> tuple[list[Block], list[Block]]:
        flat: list[Block] = []
        objects: list[Block] = []
        game, stack = describe(self.design.game), self.design.frame_stack
        for age in range(stack):
            frame: Any = observations if stack == 1 else _frame(observations, stack - 1 - age)
            if self.design.obs_type == "entities":
                flat += _aged(_player(_matches_last(frame["player"]), frame["opponent"].T, game), age)
                # Only the newest: rows cannot be matched between frames.
                objects = objects or _objects(frame, game.has_weapons)
            elif self.design.obs_type == "centred_pixels":
                flat += _aged(_retina(frame), age)
            else:
                flat += _aged(_features(frame, game), age)
        return flat, objects


def _frame(observations: Observation, index: int) -> Observation:
    if isinstance(observations, dict):
        return {name: values[:, index] for name, values in observations.items()}
    return observations[:, index]


def _aged(blocks: list[Block], age: int) -> list[Block]:
    if age == 0:
        return blocks
    return [([Label(f"{name} -{age}", way) for name, way in labels], values) for labels, values in blocks]
