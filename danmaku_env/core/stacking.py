"""Frame stacking for a batch, with the values of Gymnasium's FrameStackObservation."""

import copy
import math
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.batch import check_batch_size
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.game import Snapshot
from danmaku_env.core.task import Task

MAX_FRAME_STACK = 64
_WHOLE = ""  # the name of the only part of an observation that is not a dict


class FrameStack:
    """Each match's last `size` observations, oldest first.

    An episode's first observation stands for those before it.
    """

    def __init__(self, size: int) -> None:
        self.size = size
        self._pushed = np.zeros(0, dtype=np.int64)  # by match, in this episode
        self._rings: dict[str, Array] = {}  # matches by slots; a push overwrites the oldest slot

    def reset(self, matches: Ints) -> None:
        """These matches start anew. The first call names every match."""
        if len(matches) and matches.max() >= len(self._pushed):
            self._pushed, self._rings = np.zeros(matches.max() + 1, dtype=np.int64), {}
        self._pushed[matches] = 0

    def push(self, matches: Ints, observations: Observation) -> None:
        """Add an observation, of which there is a row for each of these matches."""
        pushed = self._pushed[matches]
        starting = (pushed == 0).nonzero()[0]
        parts = observations if isinstance(observations, dict) else {_WHOLE: observations}
        for name, rows in parts.items():
            if name not in self._rings:
                self._rings[name] = np.zeros((len(self._pushed), self.size, *rows.shape[1:]), rows.dtype)
            if len(starting):
                self._rings[name][matches[starting]] = rows[starting, None]
            self._rings[name][matches, pushed % self.size] = rows
        self._pushed[matches] = pushed + 1

    def read(self, matches: Ints) -> Observation:
        """A new array of these matches by `size` by the shape of an observation, or a dict of such."""
        slots = (
            matches[:, None] * self.size + (self._pushed[matches, None] + np.arange(self.size)) % self.size
        )
        parts = {name: ring.reshape(-1, *ring.shape[2:]).take(slots, 0) for name, ring in self._rings.items()}
        return parts.get(_WHOLE, parts)


def with_frames_as_channels(space: spaces.Space[Any]) -> spaces.Space[Any]:
    """A stack of pictures as one picture with its channels first, as CNNs take it. Others stay as they are.

    A reshape turns an observation of the one space into that of the other.
    """
    if not (isinstance(space, spaces.Box) and len(space.shape) == 4):
        return space
    sides = space.shape[1:3] if space.shape[3] == 1 else space.shape[2:]
    return spaces.Box(space.low.reshape(-1, *sides), space.high.reshape(-1, *sides), dtype=space.dtype.type)


class StackedTask(Task):
    """A Task whose observations are the last `size` of another's.

    An observation is taken only once it is needed, so that a step with a reset in it observes once.
    """

    def __init__(self, inner: Task, size: int, learners: int = 1) -> None:
        self.inner = inner
        self.game, self.lineup, self.action_type = inner.game, inner.lineup, inner.action_type
        self.frame_skip, self.render_modes = inner.frame_skip, inner.render_modes
        self.info_names, self.obs_type, self.frame_stack = inner.info_names, inner.obs_type, size
        self.observation_space = batch_space(inner.observation_space, size)
        # Each match's stack is held twice: in the ring, and in the array that is returned.
        count = check_batch_size(self.game.num_matches, 2 * learners * _bytes_of(self.observation_space))
        self._everyone = np.arange(count)
        self._unobserved = np.zeros(count, dtype=bool)
        self._stacks = [FrameStack(size) for _ in range(learners)]

    @property
    def on_frame(self) -> Callable[[], None] | None:
        return self.inner.on_frame

    @on_frame.setter
    def on_frame(self, callback: Callable[[], None] | None) -> None:
        self.inner.on_frame = callback

    @property
    def reports(self) -> Array:
        return self.inner.reports

    def game_keywords(self, name: str) -> tuple[str, ...]:
        return self.inner.game_keywords(name)

    def reports_of(self, seat: int) -> Array:
        return self.inner.reports_of(seat)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self.inner.reset(matches, seeds)
        for stack in self._stacks:
            stack.reset(matches)
        self._unobserved[matches] = True

    def step(self, codes: Ints) -> None:
        self._catch_up(self._everyone)
        self.inner.step(codes)
        self._unobserved[:] = True

    def observe(self, seat: int = 0) -> Observation:
        return self.observe_some(self._everyone, seat)

    def observe_some(self, matches: Ints, seat: int = 0) -> Observation:
        self._catch_up(matches)
        return self._stacks[seat].read(matches)

    def history(self) -> Any:
        self._catch_up(self._everyone)
        return self._layout(), copy.deepcopy(self._stacks)

    def restore(self, snapshot: Snapshot, history: Any) -> None:
        if history is None or history[0] != self._layout():
            raise DanmakuError("this snapshot is of an env with another form, frame_stack or obs_type")
        self.game.restore(snapshot)
        self._stacks = copy.deepcopy(history[1])
        self._unobserved[:] = False

    def as_text(self, match: int) -> str:
        return self.inner.as_text(match)

    def _layout(self) -> tuple[str, int, int]:
        return self.obs_type, self.frame_stack, len(self._stacks)

    def _catch_up(self, matches: Ints) -> None:
        due = matches[self._unobserved[matches]]
        if not len(due):
            return
        for seat, stack in enumerate(self._stacks):
            if len(due) == len(self._everyone):
                stack.push(self._everyone, self.inner.observe(seat))
            else:
                stack.push(due, self.inner.observe_some(due, seat))
        self._unobserved[due] = False


def _bytes_of(space: spaces.Space[Any]) -> int:
    if isinstance(space, spaces.Dict):
        return sum(map(_bytes_of, space.values()))
    return math.prod(space.shape or ()) * np.dtype(space.dtype).itemsize
