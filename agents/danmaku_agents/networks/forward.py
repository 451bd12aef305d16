"""The forward passes of the two networks, for training, play and export alike.

The generic network is an MLP, with nothing built in. Built into the move network is that one small MLP scores
each of the 17 moves, so that what it learns of one holds for all, and which moves are neighbours. readers.py
says what each move is shown.
"""

from abc import ABC, abstractmethod
from typing import Any

from danmaku_agents.networks.operations import Weights, body, join, layer, mixed
from danmaku_agents.networks.tables import MOVES, NEIGHBOURS

_SCORE_GAIN = 4.0  # so that the few weights which all moves share learn faster than the rest
_HEAD_GAIN = 0.25


class GenericPass:
    def sense(self, weights: Weights, observations: Any) -> list[Any]:
        return [observations.reshape(observations.shape[0], -1)]  # stacked frames lie side by side

    def think(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        hidden = body(weights, sensed[0])
        return layer(weights, "head", hidden), layer(weights, "value", hidden)


class MovePass(ABC):
    """The first 17 options are the moves. A subclass reads one type of observation."""

    width: int  # of `seen`
    context_width: int

    def first_weights(self) -> dict[str, Any]:
        """Those that the reading itself learns. A policy file has them under `encoder`."""
        return {}

    def sense(self, weights: Weights, observations: Any) -> list[Any]:
        return [observations]

    @abstractmethod
    def read(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        """What each move has `seen` (moves by batch by width), and the `context` that is the same for all."""

    def attacks(self, weights: Weights, of_head: Any, *sensed: Any) -> Any:
        """The scores of the options that follow the moves."""
        return of_head

    def think(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        seen, context = self.read(weights, *sensed)
        first = layer(weights, "first", seen).relu_()
        summary = layer(weights, "summary", join([first.sum(0) / MOVES, context], 1)).relu_()
        nearby = layer(weights, "beside", mixed(NEIGHBOURS, first))
        second = (layer(weights, "second", first) + nearby + layer(weights, "back", summary)).relu_()
        moves = (layer(weights, "score", second) + layer(weights, "shortcut", seen))[..., 0].T
        head = layer(weights, "head", body(weights, summary))
        value, leanings = head[:, :1], head[:, 1 : 1 + MOVES]
        attacks = self.attacks(weights, head[:, 1 + MOVES :], *sensed)
        return join([_SCORE_GAIN * moves + _HEAD_GAIN * leanings, attacks], 1), value
