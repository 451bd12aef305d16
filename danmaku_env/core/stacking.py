"""Frame stacking for a batch, with the values of Gymnasium's FrameStackObservation."""

from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.task import map_observation, put_rows

MAX_FRAME_STACK = 64


class FrameStack:
    """Each match's last `size` observations, oldest first.

    An episode's first observation stands for those before it.
    """

    def __init__(self, size: int, num_matches: int = 0) -> None:
        self.size = size
        self._slots = (np.arange(size)[:, None] + np.arange(size)) % size  # in order, by the oldest one
        self._pushed = np.zeros(num_matches, dtype=np.int64)  # by match, in this episode
        self._pushed_to_all = 0
        self._rings: Any = None  # for each part, matches by slots; a push overwrites the oldest slot

    def reset(self, matches: Ints) -> None:
        """These matches start anew. The first call names every match."""
        if len(matches) and matches.max() >= len(self._pushed):
            self._pushed, self._rings = np.zeros(matches.max() + 1, dtype=np.int64), None
        self._pushed[matches] = 0

    def push(self, matches: Ints, observations: Observation) -> None:
        """Add an observation, of which there is a row for each of these matches."""
        pushed = self._pushed[matches]
        starting = (pushed == 0).nonzero()[0]

        def add(ring: Array, rows: Array) -> None:
            if len(starting):
                ring[matches[starting]] = rows[starting, None]
            ring[matches, pushed % self.size] = rows

        map_observation(add, self._rings_for(observations, 1), observations)
        self._pushed[matches] = pushed + 1

    def push_all(self, observations: Observation) -> Observation:
        """A quick `push` and `read` of every match, for a stack that otherwise only gets `write`."""
        newest = self._pushed_to_all
        self._pushed_to_all = (newest + 1) % self.size
        slots = self._slots[self._pushed_to_all]
        if not isinstance(observations, dict):
            self._rings[:, newest] = observations
            stacks: Observation = self._rings.take(slots, 1)
            return stacks
        for name, ring in self._rings.items():
            ring[:, newest] = observations[name]
        return {name: ring.take(slots, 1) for name, ring in self._rings.items()}

    def read(self, matches: Ints) -> Observation:
        """A new array of these matches by `size` by the shape of an observation, or a dict of such."""
        oldest = (self._pushed[matches] + self._pushed_to_all) % self.size
        slots = matches[:, None] * self.size + self._slots[oldest]
        stacks: Observation = map_observation(
            lambda ring: ring.reshape(-1, *ring.shape[2:]).take(slots, 0), self._rings
        )
        return stacks

    def write(self, matches: Ints, stacks: Observation) -> None:
        """Make `read` give these stacks. A stack of one observation stands for `size` of them."""
        self.reset(matches)
        places: Any = (matches[:, None], self._slots[self._pushed_to_all])
        put_rows(self._rings_for(stacks, 2), places, stacks)
        self._pushed[matches] = self.size

    def _rings_for(self, sample: Observation, leading_axes: int) -> Any:
        if self._rings is None:
            slots = (len(self._pushed), self.size)
            self._rings = map_observation(
                lambda part: np.zeros(slots + part.shape[leading_axes:], part.dtype), sample
            )
        return self._rings


def with_frames_as_channels(space: spaces.Space[Any]) -> spaces.Space[Any]:
    """A stack of pictures as one picture with its channels first, as CNNs take it. Others stay as they are.

    A reshape turns an observation of the one space into that of the other.
    """
    if not (isinstance(space, spaces.Box) and len(space.shape) == 4):
        return space
    sides = space.shape[1:3] if space.shape[3] == 1 else space.shape[2:]
    return spaces.Box(space.low.reshape(-1, *sides), space.high.reshape(-1, *sides), dtype=space.dtype.type)
