"""Past selves as one Controller."""

from typing import Any

import numpy as np

from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.policies.loading import chooser_of
from danmaku_agents.policies.player import Chooser, PolicyPlayer
from danmaku_env.core.arrays import Ints, Observation
from danmaku_env.core.task import rows_of

_SLOTS = 4


class _SharedBatch:
    """Each slot's policy answers for its share of the matches, from one observation of the whole batch."""

    def __init__(self) -> None:
        self.slots: list[Chooser] = []

    def codes(self, observations: Observation, matches: Ints) -> Ints:
        codes = np.zeros(len(matches), dtype=np.int64)
        for slot, chooser in enumerate(self.slots):
            rows = np.flatnonzero(matches % len(self.slots) == slot)
            if len(rows):
                codes[rows] = chooser.codes(rows_of(observations, rows), matches[rows])
        return codes

    def probabilities(self, observations: Observation) -> dict[int, float]:
        return self.slots[0].probabilities(observations)


class PastSelves:
    """A maker of that Controller. The newest self has one slot, and the others are drawn from all so far."""

    def __init__(self, obs_type: str, frame_skip: int, seed: int, frame_stack: int = 1) -> None:
        self._batch = _SharedBatch()
        self._player = PolicyPlayer(self._batch, obs_type, frame_skip, frame_stack)
        self._history: list[Chooser] = []
        self._random = np.random.default_rng(seed)

    def __call__(self) -> Any:
        return self._player

    def __len__(self) -> int:
        return len(self._history)

    def add(self, policy: PolicyFile) -> None:
        self._history.append(chooser_of(policy))
        # Later selves are likelier, since they are the ones that still have something to teach.
        weights = np.arange(1, len(self) + 1)
        drawn = self._random.choice(len(self), _SLOTS - 1, p=weights / weights.sum())
        self._batch.slots = [self._history[-1], *(self._history[index] for index in drawn)]
