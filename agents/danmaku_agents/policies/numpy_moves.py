"""The move network in NumPy, for `features` and `entities`. A test holds it equal to networks/moves.py."""

from typing import Any

import numpy as np

from danmaku_agents.networks import tables
from danmaku_agents.networks.nearest import nearest
from danmaku_agents.networks.tables import HORIZONS, KEYS_READ, MOVES, NEAREST
from danmaku_agents.policies.exact import activated, product, snapped
from danmaku_agents.policies.file import PolicyFile
from danmaku_env.core.arrays import Array, Floats, Observation
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.observe.entities import COLUMNS

_WIDTH, _HEIGHT, _HITTABLE = (COLUMNS.index(name) for name in ("width", "height", "hittable"))
_PART = 64  # matches at a time, which stay in the processor's cache


def _fitted(values: Array, length: int) -> Array:
    fitted = np.zeros((*values.shape[:-1], length), np.float32)
    fitted[..., : values.shape[-1]] = values[..., :length]
    return fitted


def _moves(player: Array, keys: Array) -> tuple[Array, Array, Array]:
    place = player[:2, None] + keys[:2, None] * (tables.KEYS_SCALE / tables.HALF_FIELD)
    room = np.maximum(tables.WALLS - abs(place) * tables.HALF_FIELD, 0) / tables.WALL_RANGE
    free = tables.HEADINGS * (2 * np.where(tables.KINDS[1], player[tables.SLOWED], player[tables.FAST]))
    velocities = np.where(free * place > 0, free * np.minimum(room, 1), free)
    blocked = abs(free - velocities).sum(axis=0, keepdims=True)
    goes_on = np.maximum(1 - 2 * abs(tables.AS_SENT - keys[tables.LAST_SENT, None]).sum(axis=0)[None], 0)
    kinds = tables.KINDS.repeat(player.shape[1], axis=2)
    own = np.concatenate([free * place, blocked, free[1:], goes_on, kinds])
    return velocities, own, 1 / (1 + room[:, 0])


class NumpyMoveNetwork:
    def __init__(self, policy: PolicyFile) -> None:
        self._frames = policy.design.frame_stack
        self._depth = len(policy.design.hidden)
        self._raw = policy.tensors
        self._tensors = {name: snapped(tensor) for name, tensor in policy.tensors.items()}

    def __call__(self, observations: Observation) -> Floats:
        """Matches by options: the scores that `best_codes` takes."""
        if isinstance(observations, dict):
            newest = {name: each[:, -1] if self._frames > 1 else each for name, each in observations.items()}
            seen, context = self._entities(newest)
        else:
            seen, context = self._features(observations)
        parts = [slice(first, first + _PART) for first in range(0, context.shape[1], _PART)]
        return np.concatenate([self._scores(snapped(seen[..., each]), context[:, each]) for each in parts])

    def _scores(self, seen: Floats, context: Array) -> Floats:
        first = activated(self._dense("first", seen))
        summary = activated(self._dense("summary", snapped(np.vstack([first.sum(axis=1) / MOVES, context]))))
        nearby = snapped(product(snapped(tables.NEIGHBOURS), first.swapaxes(0, 1).reshape(MOVES, -1)))
        nearby = nearby.reshape(MOVES, len(first), -1).swapaxes(0, 1)
        second = self._dense("second", first) + self._dense("beside", nearby)
        second = activated(second + self._dense("back", summary)[:, None])
        moves = tables.SCORE_GAIN * (self._dense("score", second) + self._dense("shortcut", seen))[0]
        for layer in range(self._depth - 1):
            summary = activated(self._dense(f"body.{layer}", summary))
        head = self._dense("head", summary)
        return np.vstack([moves + tables.HEAD_GAIN * head[1 : 1 + MOVES], head[1 + MOVES :]]).T

    def _dense(self, name: str, inputs: Floats) -> Floats:
        outputs = product(self._tensors[f"{name}.weight"], inputs.reshape(len(inputs), -1))
        if f"{name}.bias" in self._tensors:
            outputs += self._tensors[f"{name}.bias"][:, None]
        return outputs.reshape(-1, *inputs.shape[1:])

    def _features(self, features: Array) -> tuple[Array, Array]:
        features = _fitted(features, len(FEATURE_NAMES) + KEYS_READ)
        columns = features.reshape(len(features), self._frames, -1).transpose(1, 2, 0)
        _, own, walls = _moves(columns[-1], columns[-1, -KEYS_READ:])
        by_move = columns[:, CLEARANCE].reshape(self._frames, MOVES, HORIZONS, -1)
        clearances = np.concatenate(by_move.swapaxes(1, 2))
        others = np.concatenate(np.delete(columns, CLEARANCE, axis=1))
        return np.concatenate([own, 2 * clearances, 2 * np.floor(clearances)]), np.vstack([walls, others])

    def _entities(self, entities: Any) -> tuple[Array, Array]:
        player = entities["player"]
        keys = _fitted(entities.get("keys", player[:, :0]), KEYS_READ)
        context = np.hstack([player, entities["opponent"], entities["enemies"][:, 0], keys]).T
        velocities, own, walls = _moves(player.T, keys.T)
        columns = np.concatenate([entities[name][:, :count] for name, count in NEAREST.items()], axis=1).T
        side = np.minimum(columns[_WIDTH], columns[_HEIGHT])
        objects = np.concatenate([columns[:4], side[None]]) * tables.OBJECT_SCALE
        objects[4] += tables.FAR * (columns[_HITTABLE] - 1)
        objects[:2] -= tables.KEYS_SCALE / tables.OBJECT_UNIT * keys.T[:2, None]
        position, relative, move, bias = (self._raw["encoder.weight"] * tables.UNIT_GAINS).T
        weights = np.stack([position, relative, move - relative], axis=1)
        margins = snapped(bias[:, None, None] - nearest(weights, objects, 2 * velocities)[0])
        ramp = np.maximum(margins / tables.RAMP + 1, 0)
        step = 0.5 + 0.5 * np.tanh(tables.SHARPNESS / 2 * margins)  # the sigmoid, which cannot overflow so
        return np.concatenate([own, ramp, step]), np.vstack([walls, context])
