"""State that a Controller keeps for each match of its batch."""

from typing import Any

import numpy as np

from danmaku_env.compiler.records import Record, new_records
from danmaku_env.core.arrays import Array, Ints
from danmaku_env.core.controller import View
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.streams import seed_stream


class Remembering:
    """A Controller with a `record` for each match in `_memory`, which a reset zeroes."""

    record: type[Record]

    def __init__(self) -> None:
        self._memory = new_records(self.record, 0)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._memory = cleared(self._memory, matches)


def cleared(state: Array, matches: Ints) -> Array:
    """`state`, grown along its first axis to hold these matches, with their entries zeroed."""
    missing = int(matches.max(initial=-1)) + 1 - len(state)
    if missing > 0:
        grown = np.zeros((len(state) + missing, *state.shape[1:]), dtype=state.dtype)
        grown[: len(state)] = state
        state = grown
    state[matches] = 0
    return state


def reseeded(streams: Any, matches: Ints, seeds: Ints, purpose: int) -> Any:
    """An array of Streams, grown to hold these matches, with theirs started from their seeds."""
    streams = cleared(streams, matches)
    for match, seed in zip(matches.tolist(), seeds.tolist(), strict=True):
        seed_stream(streams[match], seed, purpose)
    return streams


def memory_for(view: View, state: Array) -> Any:
    """One entry of `state` for each match of the view, since compiled code checks no index."""
    matches = len(view.playing)
    if len(state) < matches:
        raise DanmakuError("reset() must name every match before keys() is asked")
    return state[:matches]
