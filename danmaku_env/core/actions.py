"""The action types: what a learner sends, checked and turned into one whole number per match."""

import reprlib
from abc import ABC, abstractmethod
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


class ActionType(ABC):
    """An action's code is a key word, plus 256 times a Fire mode where the action type is `factored`."""

    name: str
    _limits: Array  # one past the largest value of each part of an action
    _expected: str

    @abstractmethod
    def space(self) -> spaces.Space[Any]: ...

    @abstractmethod
    def from_keys(self, keys: KeyWords) -> Array:
        """The actions that press these key words."""

    @abstractmethod
    def _encode(self, actions: Ints) -> Ints: ...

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
        raise DanmakuError(f"a {self.name} action is {self._expected}; got {reprlib.repr(values.tolist())}")


class Keys(ActionType):
    name = "keys"
    _limits = np.array(KEY_WORDS)
    _expected = "a whole number from 0 to 255"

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

    def from_keys(self, keys: KeyWords) -> Array:
        raise DanmakuError("factored actions cannot express every key word; use keys or buttons")

    def _encode(self, actions: Ints) -> Ints:
        codes: Ints = self._directions[actions[..., 0]] + SLOW * actions[..., 1] + KEY_WORDS * actions[..., 2]
        return codes


ACTION_TYPES: dict[str, ActionType] = {kind.name: kind for kind in (Keys(), Buttons(), Moves(), Factored())}
