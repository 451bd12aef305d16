"""The action types: what a learner sends, checked and turned into one whole number per match."""

import functools
import reprlib
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.core.arrays import Array, Ints, KeyWords
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import DIRECTIONS, HEADING_X, HEADING_Y, KEY_WORDS, MOVE_KEYS, SLOW

_MOVES = {(HEADING_X[keys], HEADING_Y[keys], keys & SLOW): move for move, keys in enumerate(MOVE_KEYS)}
# For each key word, the index in MOVE_KEYS of the move that it makes. Opposite arrows cancel.
MOVE_OF_KEYS = np.array(
    [_MOVES.get((HEADING_X[keys], HEADING_Y[keys], keys & SLOW), 0) for keys in range(KEY_WORDS)]
)


class Fire(IntEnum):
    NONE = 0
    TAP = 1
    CHARGE = 2  # hold until C2 is ready, then release
    BOMB = 3


class Attack(IntEnum):
    """The second part of an `attacks` action."""

    NONE = 0
    TAP = 1
    C1 = 2
    C2 = 3
    C3 = 4
    C4 = 5
    BOMB = 6


# The fire modes that follow those of Fire charge to C1, C2, C3 and C4. Each lasts until its release.
C1_MODE = len(Fire)
# What each Attack adds to an action's code.
ATTACK_CODES = KEY_WORDS * np.array([Fire.NONE, Fire.TAP, *range(C1_MODE, C1_MODE + 4), Fire.BOMB])


@dataclass(frozen=True, eq=False)
class ActionType:
    """An action's code is a key word, plus 256 times a fire mode under `factored` and `attacks`."""

    name: str
    expected: str
    table: Ints  # each action's code, with an axis for each part of an action
    actions_of_keys: Array | None = None  # by key word
    _code_of: dict[Any, int] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        for parts, code in np.ndenumerate(self.table):
            self._code_of[parts if len(parts) > 1 else parts[0]] = int(code)

    def space(self) -> spaces.Space[Any]:
        if self.name == "buttons":
            return spaces.MultiBinary(self.table.ndim)
        return (
            spaces.Discrete(len(self.table))
            if self.table.ndim == 1
            else spaces.MultiDiscrete(list(self.table.shape))
        )

    def from_keys(self, keys: KeyWords) -> Array:
        """The actions that press these key words."""
        if self.actions_of_keys is None:
            raise DanmakuError(f"{self.name} actions cannot express every key word; use keys or buttons")
        actions: Array = self.actions_of_keys[keys]
        return actions

    def code(self, action: Any) -> int:
        """`codes` for one action, by a quicker way."""
        plain = action.tolist() if type(action) is np.ndarray else action
        try:
            return self._code_of[tuple(plain) if type(plain) is list else plain]
        except (KeyError, TypeError):
            return int(self.codes(action))

    def codes(self, actions: Any, batch: tuple[int, ...] = ()) -> Ints:
        """Check actions whose leading shape is `batch`, and give their codes."""
        try:
            values = np.asarray(actions)
        except ValueError as error:
            raise DanmakuError(f"actions must form an array: {error}") from error
        table = self.table
        shape = batch if table.ndim == 1 else (*batch, table.ndim)
        if values.shape != shape:
            raise DanmakuError(f"{self.name} actions must have shape {shape}, not {values.shape}")
        if values.dtype.kind in "biu":
            try:
                return table.take(
                    np.ravel_multi_index((values,) if table.ndim == 1 else values.T, table.shape)
                )
            except ValueError:  # a part is out of range
                pass
        if values.dtype.kind in "biuf":
            valid = (values >= 0) & (values < np.squeeze(table.shape)) & (values == np.floor(values))
            if valid.all():
                return self.codes(values.astype(np.int64), batch)
            values = values[~valid]
        raise DanmakuError(f"each {self.name} action is {self.expected}; got {reprlib.repr(values.tolist())}")


def _sums(*parts: Any) -> Ints:
    table: Ints = functools.reduce(np.add.outer, parts).astype(np.int64)
    return table


_WORDS, _BITS = np.arange(KEY_WORDS), 1 << np.arange(8)
ACTION_TYPES = {
    each.name: each
    for each in (
        ActionType("keys", "a whole number from 0 to 255", _WORDS, _WORDS),
        ActionType(
            "buttons",
            "eight values, each 0 or 1",
            _sums(*([0, bit] for bit in _BITS)),
            np.sign(_WORDS[:, None] & _BITS).astype(np.int8),
        ),
        ActionType("moves", "a whole number from 0 to 16", _sums(MOVE_KEYS), MOVE_OF_KEYS),
        ActionType(
            "factored",
            "a direction (0 to 8), slow (0 or 1) and a fire mode (0 to 3)",
            _sums(DIRECTIONS, [0, SLOW], KEY_WORDS * np.arange(len(Fire))),
        ),
        ActionType("attacks", "a move (0 to 16) and an attack (0 to 6)", _sums(MOVE_KEYS, ATTACK_CODES)),
    )
}
