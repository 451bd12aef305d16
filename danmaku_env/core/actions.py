"""The action types: what a learner sends, checked and turned into one whole number per match."""

import reprlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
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
_WHOLE_NUMBERS = (int, np.int64, np.uint8)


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


class ActionType(ABC):
    """An action's code is a key word, plus 256 times a fire mode under `factored` and `attacks`."""

    name: str
    _limits: Array  # one past the largest value of each part of an action
    _expected: str
    _table: Sequence[int] = ()  # the code of each action, if an action is one number

    @abstractmethod
    def space(self) -> spaces.Space[Any]: ...

    def from_keys(self, keys: KeyWords) -> Array:
        """The actions that press these key words."""
        raise DanmakuError(f"{self.name} actions cannot express every key word; use keys or buttons")

    @abstractmethod
    def _encode(self, actions: Ints) -> Ints: ...

    def code(self, action: Any) -> int:
        """`codes` for one action, which is quick if that is a plain number."""
        if type(action) in _WHOLE_NUMBERS and 0 <= action < len(self._table):
            return self._table[int(action)]
        return int(self.codes(action))

    def codes(self, actions: Any, batch: tuple[int, ...] = ()) -> Ints:
        """Check actions whose leading shape is `batch`, and give their codes."""
        try:
            values = np.asarray(actions)
        except ValueError as error:
            raise DanmakuError(f"actions must form an array: {error}") from error
        shape = batch + self._limits.shape
        if values.shape != shape:
            raise DanmakuError(f"{self.name} actions must have shape {shape}, not {values.shape}")
        if values.dtype.kind in "biuf":
            valid = (values >= 0) & (values < self._limits)
            if values.dtype.kind == "f":
                valid &= values == np.floor(values)
            if valid.all():
                return self._encode(values.astype(np.int64, copy=False))
            values = values[~valid]
        raise DanmakuError(
            f"each {self.name} action is {self._expected}; got {reprlib.repr(values.tolist())}"
        )


class Keys(ActionType):
    name = "keys"
    _limits = np.array(KEY_WORDS)
    _expected = "a whole number from 0 to 255"
    _table = range(KEY_WORDS)

    def space(self) -> spaces.Space[Any]:
        return spaces.Discrete(KEY_WORDS)

    def from_keys(self, keys: KeyWords) -> Array:
        return keys.astype(np.int64)

    def _encode(self, actions: Ints) -> Ints:
        return actions


class Buttons(ActionType):
    name = "buttons"
    _limits = np.full(8, 2)
    _expected = "eight values, each 0 or 1"
    _bits = 1 << np.arange(8)

    def space(self) -> spaces.Space[Any]:
        return spaces.MultiBinary(8)

    def from_keys(self, keys: KeyWords) -> Array:
        buttons: Array = np.sign(keys[..., None] & self._bits).astype(np.int8)
        return buttons

    def _encode(self, actions: Ints) -> Ints:
        return actions @ self._bits


class Moves(ActionType):
    name = "moves"
    _limits = np.array(len(MOVE_KEYS))
    _expected = "a whole number from 0 to 16"
    _table = MOVE_KEYS.tolist()
    _keys = MOVE_KEYS.astype(np.int64)

    def space(self) -> spaces.Space[Any]:
        return spaces.Discrete(len(MOVE_KEYS))

    def from_keys(self, keys: KeyWords) -> Array:
        moves: Array = MOVE_OF_KEYS[keys]
        return moves

    def _encode(self, actions: Ints) -> Ints:
        return self._keys[actions]


class Factored(ActionType):
    name = "factored"
    _limits = np.array([len(DIRECTIONS), 2, len(Fire)])
    _expected = "a direction (0 to 8), slow (0 or 1) and a fire mode (0 to 3)"
    _directions = np.array(DIRECTIONS)

    def space(self) -> spaces.Space[Any]:
        return spaces.MultiDiscrete(self._limits)

    def _encode(self, actions: Ints) -> Ints:
        codes: Ints = self._directions[actions[..., 0]] + SLOW * actions[..., 1] + KEY_WORDS * actions[..., 2]
        return codes


class Attacks(ActionType):
    name = "attacks"
    _limits = np.array([len(MOVE_KEYS), len(Attack)])
    _expected = "a move (0 to 16) and an attack (0 to 6)"

    def space(self) -> spaces.Space[Any]:
        return spaces.MultiDiscrete(self._limits)

    def _encode(self, actions: Ints) -> Ints:
        codes: Ints = ATTACK_CODES[actions[..., 1]] + MOVE_KEYS[actions[..., 0]]
        return codes


ACTION_TYPES: dict[str, ActionType] = {
    kind.name: kind for kind in (Keys(), Buttons(), Moves(), Factored(), Attacks())
}
