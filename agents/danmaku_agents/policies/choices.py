"""A policy's action as a few small choices, since one choice among 256 key words is slow to learn."""

import itertools
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces

from danmaku_env.core.actions import ACTION_TYPES, ATTACK_CODES, Fire
from danmaku_env.core.arrays import Array, Floats, Ints
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import BOMB, DIRECTIONS, KEY_WORDS, MOVE_KEYS, SHOT, SLOW
from danmaku_env.games import describe

# For each choice, what each of its options adds to the action's code.
Choices: TypeAlias = list[list[int]]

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


def split_scores(choices: Choices, scores: Floats) -> list[Floats]:
    """A network's output holds the options of all choices, one after another."""
    return np.split(scores, np.cumsum([len(options) for options in choices])[:-1], axis=-1)


def best_codes(choices: Choices, scores: Floats) -> Ints:
    parts = zip(choices, split_scores(choices, scores), strict=True)
    codes: Ints = np.sum([np.take(options, part.argmax(axis=-1)) for options, part in parts], axis=0)
    return codes


def code_probabilities(choices: Choices, scores: Floats) -> dict[int, float]:
    """The chance of every code, given one match's scores."""
    totals = np.array([sum(each) for each in itertools.product(*split_scores(choices, scores))])
    weights = np.exp(totals - totals.max())
    codes = map(sum, itertools.product(*choices))
    return dict(zip(codes, (weights / weights.sum()).tolist(), strict=True))
