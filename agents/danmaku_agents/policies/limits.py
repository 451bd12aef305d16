"""Observations for a policy that trained under other human limits than those of the game in hand."""

import functools
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Array, Observation
from danmaku_env.core.keys import BOMB, HEADING_X, HEADING_Y, KEY_WORDS, SHOT, SLOW
from danmaku_env.core.own_functions import ObsType, own_observation
from danmaku_env.shooter.features import FEATURE_NAMES
from danmaku_env.shooter.limits import HEAD_VALUES, WORD_VALUES, Limits, keys_vector_length


def observe_as_trained(view: Any, obs_type: ObsType, limits: Limits | None) -> Observation:
    """With the keys vector cut to the length that `limits` give it, or filled up with its oldest word.

    Without `limits` it is as the game gives it. A picture has one shape under all limits.
    """
    if callable(obs_type) and limits is not None:
        return own_observation(obs_type, _ViewAsTrained(view, limits))
    observations: Any = view.observe(obs_type)
    if limits is None or obs_type not in ("features", "entities") or not hasattr(view, "action_delay"):
        return observations  # type: ignore[no-any-return]
    length, given = keys_vector_length(limits), keys_vector_length(view)
    if length == given:
        return observations  # type: ignore[no-any-return]
    if given:
        keys = _fitted(observations[:, -given:] if obs_type == "features" else observations["keys"], limits)
    else:
        keys = _held_keys(limits).take(view.player.keys, axis=0)
    if obs_type == "features":
        return np.concatenate([observations[:, : len(FEATURE_NAMES)], keys], axis=1)
    tables = {name: part for name, part in observations.items() if name != "keys"}
    return tables | ({"keys": keys} if length else {})


class _ViewAsTrained:
    """For a user's function that builds on a built-in observation."""

    def __init__(self, view: Any, limits: Limits) -> None:
        self._view, self._limits = view, limits

    def observe(self, obs_type: ObsType = "features") -> Observation:
        return observe_as_trained(self._view, obs_type, self._limits)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)


def _fitted(keys: Array, limits: Limits) -> Array:
    filled = np.hstack([keys, np.tile(keys[:, -WORD_VALUES:], limits.action_delay)])
    return filled[:, : keys_vector_length(limits)]


@functools.cache
def _held_keys(limits: Limits) -> Array:
    """By key word, the keys vector of a player who has been holding it."""
    words = np.arange(KEY_WORDS)
    parts = [HEADING_X, HEADING_Y, *(words & key != 0 for key in (SLOW, SHOT, BOMB))]
    return np.ascontiguousarray(
        _fitted(np.pad(np.array(parts, np.float32).T, [(0, 0), (HEAD_VALUES, 0)]), limits)
    )
