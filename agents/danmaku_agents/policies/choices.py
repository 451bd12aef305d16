"""A policy's action as a few small choices, since one choice among 256 key words is slow to learn."""

import itertools
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from gymnasium import spaces

from danmaku_agents.networks.design import Choices
from danmaku_env.compiler.jit import entry_point
from danmaku_env.core.actions import ACTION_TYPES, ATTACK_CODES, Fire
from danmaku_env.core.arrays import Array, Floats, Ints, Observation
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import BOMB, DIRECTIONS, KEY_WORDS, MOVE_KEYS, SHOT, SLOW
from danmaku_env.games import describe

FIRE_KEYS = [0, SHOT, BOMB]
_GRID_MOVES = 5  # still, and the four arrows


def choices_for(game: str, action_type: str, has_fire: bool = True) -> Choices:
    if action_type == "buttons":
        return [[0, 1 << bit] for bit in range(8)]
    if action_type == "factored":
        return [list(DIRECTIONS), [0, SLOW], [KEY_WORDS * mode for mode in Fire]]
    if action_type == "attacks":
        return [MOVE_KEYS.tolist(), ATTACK_CODES.tolist()]
    if not describe(game).is_shooter:
        return [MOVE_KEYS[:_GRID_MOVES].tolist(), [0, SHOT]]
    return [MOVE_KEYS.tolist(), FIRE_KEYS if has_fire and action_type == "keys" else [0]]


def every_action(space: spaces.Space[Any]) -> Array:
    if isinstance(space, spaces.Discrete):
        return np.arange(space.n)
    limits = space.nvec if isinstance(space, spaces.MultiDiscrete) else np.full(space.shape or (), 2)
    return np.array(list(itertools.product(*map(range, limits))))


def action_of_each_code(own: str, wanted: str | None = None) -> Array:
    """For the codes of the action type `own`, the actions of that type or of another."""
    actions = every_action(ACTION_TYPES[own].space())
    codes = ACTION_TYPES[own].codes(actions, (len(actions),))
    if wanted and wanted != own:
        if codes.max() >= KEY_WORDS:
            raise DanmakuError(f"{own} actions depend on the game's state, so they cannot become {wanted}")
        actions = ACTION_TYPES[wanted].from_keys(codes.astype(np.uint8))
    table = np.zeros((codes.max() + 1, *actions.shape[1:]), dtype=np.int64)
    table[codes] = actions
    return table


class Weighing(NamedTuple):
    codes: Ints  # of every action
    chances: Floats  # matches by codes
    values: Floats | None = None  # by match, if the policy estimates its return


class NetworkChooser:
    """For each match, a network gives the scores of each choice's options, and then the value."""

    def __init__(self, network: Callable[[Observation], Floats], choices: Choices, greedy: bool) -> None:
        """If `greedy`, the scores are action values and not log-odds."""
        self._network, self._greedy = network, greedy
        self._options, self._ends = np.concatenate(choices), np.cumsum([len(each) for each in choices])

    def network(self, observations: Observation) -> Floats:
        """The scores alone."""
        return self._network(observations)[:, :-1]

    def codes(self, observations: Observation, matches: Ints) -> Ints:
        return self._best(self._network(observations))

    def weigh(self, observations: Observation, matches: Ints) -> Weighing:
        outputs = self._network(observations)
        picks = np.array(list(itertools.product(*np.split(np.arange(len(self._options)), self._ends[:-1]))))
        codes, totals = self._options[picks].sum(axis=1), outputs[:, picks].sum(axis=2)
        weights = (
            codes == self._best(outputs)[:, None]
            if self._greedy
            else np.exp(totals - totals.max(axis=1, keepdims=True))
        )
        return Weighing(codes, weights / weights.sum(axis=1, keepdims=True), outputs[:, -1])

    def _best(self, outputs: Floats) -> Ints:
        if outputs.shape[1] != len(self._options) + 1:  # compiled indexing is unchecked
            raise ValueError("the network's outputs do not fit the choices")
        codes = np.zeros(len(outputs), np.int64)
        _add_best_options.call(codes, outputs, self._options, self._ends)
        return codes


@entry_point
def _add_best_options(codes: Ints, scores: Floats, options: Ints, ends: Ints) -> None:
    for row in range(len(codes)):
        start = 0
        for end in ends:
            codes[row] += options[start + scores[row, start:end].argmax()]
            start = end
