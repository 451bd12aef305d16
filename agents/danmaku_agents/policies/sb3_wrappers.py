"""What stood between our env and a stable-baselines3 model, worked out from its observation space."""

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from gymnasium import spaces
from stable_baselines3.common.preprocessing import is_image_space
from stable_baselines3.common.vec_env import VecNormalize, VecTransposeImage
from stable_baselines3.common.vec_env.stacked_observations import StackedObservations

from danmaku_agents.policies.sb3_statistics import WHOLE, parts_of
from danmaku_env.core.arrays import Array

Boxes: TypeAlias = dict[str, spaces.Box]
Parts: TypeAlias = dict[str, Array]


@dataclass(frozen=True)
class Wrappers:
    """VecNormalize, VecFrameStack and VecTransposeImage, as a function of observations and a stack."""

    order: tuple[str, ...]  # of normalise, stack and transpose, from the env outwards
    given: Boxes
    statistics: VecNormalize | None
    stack_axes: dict[str, int]
    empty_stack: Parts  # of one match

    def __call__(self, observations: Parts, stack: Parts) -> tuple[Parts, Parts]:
        parts = {name: rows.reshape(-1, *self.given[name].shape) for name, rows in observations.items()}
        for wrapper in self.order:
            if wrapper == "stack":
                parts = stack = {name: self._push(name, stack[name], rows) for name, rows in parts.items()}
            elif wrapper == "transpose":
                parts = {WHOLE: VecTransposeImage.transpose_image(parts[WHOLE])}
            elif self.statistics:
                parts = parts_of(self.statistics.normalize_obs(parts.get(WHOLE, parts)))
        return parts, stack

    def _push(self, name: str, stack: Array, rows: Array) -> Array:
        axis = self.stack_axes[name]
        return np.concatenate([np.split(stack, [rows.shape[axis]], axis)[1], rows], axis)


def wrappers_between(given: Boxes, wanted: Boxes, statistics: VecNormalize | None) -> Wrappers | None:
    """The wrappers that turn the one space into the other, bounds included, if any do."""
    if given.keys() != wanted.keys() or not all(isinstance(box, spaces.Box) for box in wanted.values()):
        return None
    frames = _size(wanted) // _size(given)
    needed = ["normalise"] * (statistics is not None) + ["stack"] * (frames > 1)
    for order, channels_order in itertools.product(_orders(needed), (None, "first", "last")):
        boxes: Boxes | None = given
        axes: dict[str, int] = {}
        empty: Parts = {}
        for wrapper in order:
            if boxes and wrapper == "stack":
                stacks = {
                    name: StackedObservations(1, frames, box, channels_order) for name, box in boxes.items()
                }
                axes = {name: stack.stack_dimension for name, stack in stacks.items()}
                empty = {name: stack.stacked_obs[0] for name, stack in stacks.items()}
                boxes = {name: _box_of(stack) for name, stack in stacks.items()}
            elif boxes:
                boxes = _normalised(boxes, statistics) if wrapper == "normalise" else _transposed(boxes)
        if boxes and all(_same_values(boxes[name], box) for name, box in wanted.items()):
            return Wrappers(order, given, statistics, axes, empty)
    return None


def _orders(needed: list[str]) -> Iterator[tuple[str, ...]]:
    yield from itertools.permutations(needed)
    yield from itertools.permutations([*needed, "transpose"])


def _box_of(stack: StackedObservations[Any]) -> spaces.Box:
    box: Any = stack.stacked_observation_space
    return spaces.Box(box.low, box.high, dtype=box.dtype)


def _normalised(boxes: Boxes, statistics: Any) -> Boxes | None:
    made: Boxes = parts_of(statistics.observation_space)
    fits = {name: box.shape for name, box in made.items()} == {name: box.shape for name, box in boxes.items()}
    # It keeps the bounds of all but pictures.
    return (
        made
        if fits and all(is_image_space(box) or box == made[name] for name, box in boxes.items())
        else None
    )


def _transposed(boxes: Boxes) -> Boxes | None:
    box = boxes.get(WHOLE)
    if box is None or not is_image_space(box) or np.argmin(box.shape) == 0:
        return None
    return {WHOLE: VecTransposeImage.transpose_space(box)}


def _same_values(one: spaces.Box, other: spaces.Box) -> bool:
    return np.array_equal(one.low, other.low) and np.array_equal(one.high, other.high)


def _size(boxes: Boxes) -> int:
    return sum(math.prod(box.shape) for box in boxes.values())
