"""What the move network shows each move of `features` and of `entities`."""

from typing import Any

import numpy as np

from danmaku_agents.networks import tables
from danmaku_agents.networks.forward import MovePass
from danmaku_agents.networks.operations import Weights, beside, columns_of, fitted, join, library
from danmaku_agents.networks.probes import BY_HORIZON, NEAR, PROBES, STARTS, probed
from danmaku_agents.networks.tables import HORIZONS, KEYS_READ, MOVES, OPPONENT
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES, OpponentFeatures
from danmaku_env.shooter.observe.entities import COLUMNS, SLOTS

OWN_INPUTS = 5 + len(tables.KINDS)  # what a move knows of itself
HAZARD_TABLES = ("bullets", "enemies", "ex_attacks")
_PARTS = {"player", "opponent", "keys", *SLOTS, *(f"{name}_mask" for name in SLOTS)}
_FEATURES_READ = len(FEATURE_NAMES) + KEYS_READ
_WALL_RANGE = 8.0  # px from a wall at which it reads as a half, and within which it slows a move
_HIT_SHARPNESS = 48.0  # a hazard counts as a hit within a probe's reach over this


def own_inputs(player: Any, keys: Any) -> tuple[Any, Any, Any]:
    """Each move's velocity over 4 px (x and y by moves by batch), its own inputs, and the walls' nearness."""
    xp, player, keys = library(player), columns_of(player), columns_of(keys)
    half_field, walls, headings, as_sent, kinds, speeds = (
        beside(player, each)
        for each in (
            tables.HALF_FIELD,
            tables.WALLS,
            tables.HEADINGS,
            tables.AS_SENT,
            tables.KINDS,
            tables.SPEEDS,
        )
    )
    place = player[:2, None] + keys[:2, None] * (tables.KEYS_SCALE / half_field)
    room = (walls - abs(place) * half_field).clip(0, None) / _WALL_RANGE
    free = headings * (2 * player[speeds])
    outwards = free * place
    velocities = free * xp.maximum(room.clip(None, 1), 1.0 * (outwards <= 0))
    blocked = abs(free - velocities).sum(0)
    goes_on = (1 - 2 * abs(as_sent - keys[tables.LAST_SENT, None]).sum(0)).clip(0, None)
    kinds = xp.broadcast_to(kinds, (len(tables.KINDS), *blocked.shape))
    own = join([outwards, blocked[None], free[1:], goes_on[None], kinds], 0)
    return velocities, own.swapaxes(0, 1).swapaxes(1, 2), (1 / (1 + room[:, 0])).T


class FeatureReader(MovePass):
    """A move sees its own clearances, and which of them are hits. The other features are the context.

    Each frame may end with `added` numbers of the user's own, which go to the context too.
    """

    def __init__(self, frames: int, added: int = 0) -> None:
        self._frames, self._added = frames, added
        self.width = OWN_INPUTS + frames * 2 * HORIZONS
        self.context_width = 2 + frames * (_FEATURES_READ - MOVES * HORIZONS + added)

    def read(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        batch = sensed[0].shape[0]
        whole = sensed[0].reshape(batch, self._frames, -1)
        given = whole.shape[-1] - self._added
        # Cut or filled up, so that one network plays under any human limits.
        features = fitted(whole[..., :given], _FEATURES_READ)
        _, own, walls = own_inputs(features[:, -1, : CLEARANCE.start], features[:, -1, -KEYS_READ:])
        by_move = features[..., CLEARANCE].reshape(batch, self._frames, MOVES, HORIZONS)
        clearances = by_move.swapaxes(0, 2).swapaxes(1, 2).reshape(MOVES, batch, -1)
        others = join(
            [features[..., : CLEARANCE.start], features[..., CLEARANCE.stop :], whole[..., given:]], 2
        )
        seen = join([own, 2 * clearances, 2 * library(own).floor(clearances)], 2)
        return seen, join([walls, others.reshape(batch, -1)], 1)

    def threats(self, *sensed: Any) -> tuple[Any, Any, list[Any]]:
        columns = columns_of(sensed[0][:, -1] if self._frames > 1 else sensed[0])
        by_move = columns[CLEARANCE].reshape(MOVES, HORIZONS, -1)
        return columns, columns[OPPONENT:], [by_move[:, horizon] for horizon in range(HORIZONS)]


class EntityReader(MovePass):
    """A move sees what the probes of probes.py find. Of stacked frames it reads the newest.

    The context has both players, the nearest enemy, and any parts of the user's own among `sizes`.
    """

    width = OWN_INPUTS + 2 * PROBES

    def __init__(self, sizes: dict[str, int] | None = None) -> None:
        self._added = {name: size for name, size in (sizes or {}).items() if name not in _PARTS}
        vectors = CLEARANCE.start + len(OpponentFeatures.__annotations__) + len(COLUMNS) + KEYS_READ
        self.context_width = 2 + vectors + sum(self._added.values())

    def first_weights(self) -> dict[str, Any]:
        return {"probes": np.zeros_like(STARTS)}

    def sense(self, weights: Weights, observations: Any) -> list[Any]:
        is_stacked = observations["player"].ndim > 2
        entities = {name: each[:, -1] for name, each in observations.items()} if is_stacked else observations
        player = entities["player"]
        keys = fitted(entities.get("keys", 0 * player[:, :KEYS_READ]), KEYS_READ)
        added = [entities[name].reshape(player.shape[0], -1) for name in self._added]
        context = join([player, entities["opponent"], entities["enemies"][:, 0], *added, keys], 1)
        found = self._found(weights, player, keys, [entities[name] for name in HAZARD_TABLES])
        return [context, found.swapaxes(0, 1)]

    def _found(self, weights: Weights, player: Any, keys: Any, hazards: list[Any]) -> Any:
        return probed(weights["encoder.probes"], player, keys, hazards)

    def _shown(self, found: Any) -> list[Any]:
        near, far = found[..., :NEAR], found[..., NEAR:]
        hits = ((near - 1) * _HIT_SHARPNESS + 1).clip(0, None)
        mean = far.sum(0) / MOVES
        return [2 * near, 2 * hits, 2 * far / (far + 2), 2 * (far - mean) / (mean + 1)]

    def read(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        context, found = sensed
        _, own, walls = own_inputs(context[:, : CLEARANCE.start], context[:, -KEYS_READ:])
        return join([own, *self._shown(found.swapaxes(0, 1))], 2), join([walls, context], 1)

    def threats(self, *sensed: Any) -> tuple[Any, Any, list[Any]]:
        columns, found = columns_of(sensed[0]), sensed[1].swapaxes(0, 1)
        clearances = [library(found).amax(found[..., probes], 2) for probes in BY_HORIZON]
        return columns, columns[CLEARANCE.start :], clearances
