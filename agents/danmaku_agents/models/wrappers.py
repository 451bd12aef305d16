"""VecFrameStack, VecTransposeImage and VecNormalize, as they stood between our env and a model."""

import pickle
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.vec_env import VecNormalize

from danmaku_env.core.arrays import Array

Parts: TypeAlias = dict[str, Array]

WHOLE = ""  # the name of the only part of an observation that is not a dict
OWN_WRAPPERS = "a model trained behind wrappers of your own plays through a FunctionPolicy"


def parts_of(observation: Any) -> dict[str, Any]:
    """Of an observation or of its space."""
    return dict(observation.items()) if hasattr(observation, "keys") else {WHOLE: observation}


class Statistics:
    """A pickled VecNormalize. Once it is loaded without an env, it cannot be pickled again itself."""

    def __init__(self, content: bytes) -> None:
        self._content = content
        self.wrapper: VecNormalize = pickle.loads(content)

    def __reduce__(self) -> tuple[Any, ...]:
        return Statistics, (self._content,)


@dataclass(frozen=True)
class _Reshaping:
    """Of one part: a picture's channels may move to the front, and then frames may be stacked."""

    given: tuple[int, ...]
    is_transposed: bool
    axis: int  # of the stack
    empty_stack: Array | None  # of one match

    def __call__(self, rows: Array, stack: Array | None) -> Array:
        rows = rows.reshape(-1, *self.given)
        rows = np.moveaxis(rows, -1, 1) if self.is_transposed else rows
        if stack is None:
            return rows
        return np.concatenate([np.split(stack, [rows.shape[self.axis]], self.axis)[1], rows], self.axis)


def _reshaping(given: spaces.Box, wanted: Any, is_normalised: bool) -> _Reshaping | None:
    """VecFrameStack repeats each bound in place, which tells it from other stacks."""
    if not isinstance(wanted, spaces.Box):
        return None
    is_picture, frames = given.dtype == np.uint8 and len(given.shape) == 3, wanted.low.size // given.low.size
    for is_transposed in (False, True)[: 1 + is_picture]:
        bounds = np.stack([given.low, given.high])
        bounds = np.moveaxis(bounds, -1, 1) if is_transposed else bounds
        for axis in range(1, bounds.ndim):
            made = bounds.repeat(frames, axis)
            is_scaled = is_picture and is_normalised and made.shape[1:] == wanted.shape
            if is_scaled or np.array_equal(made, [wanted.low, wanted.high]):
                empty = np.zeros(wanted.shape, given.dtype) if frames > 1 else None
                return _Reshaping(given.shape, is_transposed, axis, empty)
    return None


class Wrappers:
    """Each part is reshaped for the statistics, if there are any, and then for the model."""

    def __init__(self, given: spaces.Space[Any], statistics: Statistics | None, wanted: spaces.Space[Any]):
        stops = [
            parts_of(each)
            for each in (given, statistics.wrapper.observation_space if statistics else given, wanted)
        ]
        self._statistics = statistics
        self._steps: dict[tuple[int, str], Any] = {
            (stage, name): _reshaping(box, stops[stage + 1].get(name), bool(statistics) and stage == 0)
            for stage in range(2)
            for name, box in stops[stage].items()
        }
        self.fits = all(self._steps.values()) and stops[0].keys() == stops[2].keys()

    def empty_stacks(self) -> dict[tuple[int, str], Array]:
        return {key: step.empty_stack for key, step in self._steps.items() if step.empty_stack is not None}

    def __call__(self, parts: Parts, stacks: dict[tuple[int, str], Array]) -> tuple[Any, Any]:
        """The model's observations, and the stacks for the next call."""
        made: dict[tuple[int, str], Array] = {}
        for stage in range(2):
            if stage and self._statistics:
                parts = parts_of(self._statistics.wrapper.normalize_obs(parts.get(WHOLE, parts)))
            parts = {
                name: self._steps[stage, name](rows, stacks.get((stage, name)))
                for name, rows in parts.items()
            }
            made |= {(stage, name): rows for name, rows in parts.items()}
        return parts.get(WHOLE, parts), {key: made[key] for key in stacks}
