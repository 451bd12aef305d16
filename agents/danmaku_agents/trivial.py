"""The floor that every agent should beat, in all games."""

import numpy as np

from danmaku_agents.per_match import memory_for, reseeded
from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import Rows, new_records
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import View
from danmaku_env.core.keys import KEY_WORDS
from danmaku_env.core.streams import Stream, below

_PURPOSE = 100  # keeps these draws apart from the game's


class Idle:
    def reset(self, matches: Ints, seeds: Ints) -> None:
        pass

    def keys(self, view: View) -> KeyWords:
        return np.zeros(len(view.frames), dtype=np.uint8)


class Random:
    def __init__(self) -> None:
        self._streams = new_records(Stream, 0)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._streams = reseeded(self._streams, matches, seeds, _PURPOSE)

    def keys(self, view: View) -> KeyWords:
        keys = np.empty(len(view.playing), dtype=np.uint8)
        _draw_keys(memory_for(view, self._streams), keys)
        return keys


@entry_point
def _draw_keys(streams: Rows[Stream], keys: KeyWords) -> None:
    for match in range(len(keys)):
        keys[match] = below(streams[match], KEY_WORDS)
