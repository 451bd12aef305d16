"""Any function from a batch of observations to actions, as a Controller."""

import copy
from collections.abc import Callable, Iterator
from typing import Any, Self

import numpy as np

from danmaku_agents.per_match import cleared
from danmaku_agents.policies.choices import Weighing
from danmaku_agents.policies.player import PolicyPlayer
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.own_functions import ObsType
from danmaku_env.core.stacking import MAX_FRAME_STACK
from danmaku_env.core.task import MAX_FRAME_SKIP, rows_of

_MAX_BATCH_SIZE = 4096


class FunctionPolicy(PolicyPlayer):
    """Plays `act(observations) -> actions` as an env made with the same four keywords would.

    With `memory`, it is `act(observations, memory) -> actions, memory`. `memory` is what one episode begins
    with: an array, a tuple or a dict of arrays, or a function from the episode's seed to one of those.
    `act` always gets `batch_size` rows, some of them repeats, so that its rounding does not change with the
    number of matches and a jit compiles it once.

    Calling a FunctionPolicy gives another with the same `act`, so it is its own maker.
    """

    def __init__(
        self,
        act: Callable[..., Any],
        *,
        obs_type: ObsType = "features",
        action_type: str = "keys",
        frame_skip: int = 1,
        frame_stack: int = 1,
        memory: Any = None,
        batch_size: int = 16,
    ) -> None:
        if not callable(act):
            raise DanmakuError(f"a FunctionPolicy takes a function, not a {type(act).__name__}")
        super().__init__(
            self,
            obs_type,
            check_integer("frame_skip", frame_skip, 1, MAX_FRAME_SKIP),
            check_integer("frame_stack", frame_stack, 1, MAX_FRAME_STACK),
            check_name("action_type", action_type, ACTION_TYPES),
        )
        self.has_memory = memory is not None
        self._act, self._first_memory = act, memory
        self._batch_size = check_integer("batch_size", batch_size, 1, _MAX_BATCH_SIZE)
        self._layout: Any = None  # a first memory, for its nesting
        self._memory: list[Array] = []  # its arrays, each with the match first

    def __call__(self) -> Self:
        return copy.deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copies share the functions, whose weights are large and do not change."""
        other = memo[id(self)] = copy.copy(self)
        memo |= {id(each): each for each in (self._act, self._first_memory, self.obs_type)}
        vars(other).update(copy.deepcopy(vars(self), memo))
        return other

    def reset(self, matches: Ints, seeds: Ints) -> None:
        super().reset(matches, seeds)
        first = self._first_memory
        if first is None:
            return
        for match, seed in zip(matches.tolist(), seeds.tolist(), strict=True):
            self._layout = first(seed) if callable(first) else first
            arrays = _arrays_of(self._layout)
            kept = self._memory or [np.zeros((0, *each.shape), each.dtype) for each in arrays]
            if match >= len(kept[0]):
                self._memory = [cleared(each, matches[matches >= len(each)]) for each in kept]
            for rows, array in zip(self._memory, arrays, strict=True):
                rows[match] = array

    def _batches(self, observations: Observation, matches: Ints) -> Iterator[tuple[Ints, tuple[Any, ...]]]:
        """Some matches at a time, with the function's arguments, in which the last row fills the batch up."""
        for start in range(0, len(matches), self._batch_size):
            rows = np.minimum(np.arange(start, start + self._batch_size), len(matches) - 1)
            arrays = [each[matches[rows]] for each in self._memory]
            memory = () if self._first_memory is None else (_nested_as(self._layout, arrays),)
            yield matches[start : start + self._batch_size], (rows_of(observations, rows), *memory)

    def codes(self, observations: Observation, matches: Ints) -> Ints:
        codes = []
        for own, arguments in self._batches(observations, matches):
            actions = self._act(*arguments)
            if self.has_memory:
                if not isinstance(actions, tuple) or len(actions) != 2:
                    raise DanmakuError("with a memory, the function must return (actions, memory)")
                actions, memory = actions
                self._remember(own, _arrays_of(memory))
            codes.append(ACTION_TYPES[self.action_type].codes(actions, (self._batch_size,))[: len(own)])
        return np.concatenate(codes)

    def weigh(self, observations: Observation, matches: Ints) -> Weighing | None:
        """One more call might change the function's play."""
        return None

    def _remember(self, matches: Ints, arrays: list[Array]) -> None:
        given = [(self._batch_size, *rows.shape[1:]) for rows in self._memory]
        if (returned := [array.shape for array in arrays]) != given:
            raise DanmakuError(f"the function got a memory of shapes {given}, and returned {returned}")
        for rows, array in zip(self._memory, arrays, strict=True):
            if not np.can_cast(array.dtype, rows.dtype, "same_kind"):
                raise DanmakuError(f"the function got a memory of {rows.dtype}, and returned {array.dtype}")
            rows[matches] = array[: len(matches)]


def _arrays_of(memory: Any) -> list[Array]:
    if isinstance(memory, dict):
        memory = [memory[name] for name in sorted(memory)]
    if isinstance(memory, tuple | list):
        return [array for part in memory for array in _arrays_of(part)]
    return [np.asarray(memory)]


def _nested_as(layout: Any, arrays: list[Array]) -> Any:
    """Undoes `_arrays_of`, taking the arrays off the list."""
    if isinstance(layout, dict):
        return {name: _nested_as(layout[name], arrays) for name in sorted(layout)}
    if isinstance(layout, tuple | list):
        return tuple(_nested_as(part, arrays) for part in layout)
    return arrays.pop(0)
