"""The forward passes of the two networks, for training, play and export alike.

The generic network is an MLP, with nothing built in. Built into the move network is that one small MLP scores
each of the 17 moves, so that what it learns of one holds for all, and which moves are neighbours. readers.py
says what each move is shown.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from danmaku_agents.networks.attack_rule import rule_inputs, rule_scores
from danmaku_agents.networks.operations import Weights, body, join, layer, linear, mixed
from danmaku_agents.networks.tables import MOVES, NEIGHBOURS

_SCORE_GAIN = 4.0  # so that the few weights which all moves share learn faster than the rest
_HEAD_GAIN = 0.25
_GREED = 1024.0  # so that a sample of the attacks is the rule's choice too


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
    watch_rule_inputs: Callable[[Any], None] | None = None  # for whoever tries other rules on them

    def first_weights(self) -> dict[str, Any]:
        """Those that the reading itself learns. A policy file has them under `encoder`."""
        return {}

    def sense(self, weights: Weights, observations: Any) -> list[Any]:
        return [observations]

    @abstractmethod
    def read(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        """What each move has `seen` (moves by batch by width), and the `context` that is the same for all."""

    def threats(self, *sensed: Any) -> tuple[Any, Any, list[Any]]:
        """The arguments of `rule_inputs`, for a reader that can have the attack rule."""
        raise NotImplementedError

    def _ruled_attacks(self, weights: Weights, *sensed: Any) -> Any:
        inputs = rule_inputs(*self.threats(*sensed))
        if self.watch_rule_inputs:
            self.watch_rule_inputs(inputs)
        return _GREED * rule_scores(linear(inputs, weights["attack_rule"]), inputs)

    def think(self, weights: Weights, *sensed: Any) -> tuple[Any, Any]:
        seen, context = self.read(weights, *sensed)
        first = layer(weights, "first", seen).relu_()
        summary = layer(weights, "summary", join([first.sum(0) / MOVES, context], 1)).relu_()
        nearby = layer(weights, "beside", mixed(NEIGHBOURS, first))
        second = (layer(weights, "second", first) + nearby + layer(weights, "back", summary)).relu_()
        moves = (layer(weights, "score", second) + layer(weights, "shortcut", seen))[..., 0].T
        head = layer(weights, "head", body(weights, summary))
        value, leanings = head[:, :1], head[:, 1 : 1 + MOVES]
        attacks = self._ruled_attacks(weights, *sensed) if "attack_rule" in weights else head[:, 1 + MOVES :]
        return join([_SCORE_GAIN * moves + _HEAD_GAIN * leanings, attacks], 1), value
