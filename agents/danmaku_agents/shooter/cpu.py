"""The built-in opponent, as an agent."""

import numpy as np

from danmaku_agents.per_match import Remembering, memory_for
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.shooter.cpu import fill_cpu_keys, seed_cpu
from danmaku_env.shooter.observe.types import thread_scratch
from danmaku_env.shooter.state import CpuState
from danmaku_env.shooter.view import ShooterView


class Cpu(Remembering):
    record = CpuState

    def reset(self, matches: Ints, seeds: Ints) -> None:
        super().reset(matches, seeds)
        for match, seed in zip(matches.tolist(), seeds.tolist(), strict=True):
            seed_cpu(self._memory[match], seed)

    def keys(self, view: ShooterView) -> KeyWords:
        states = memory_for(view, self._memory)
        keys = np.zeros(len(states), dtype=np.uint8)
        fill_cpu_keys(states, view._matches, view._game.rules, view.seat, thread_scratch.value, keys)
        return keys
