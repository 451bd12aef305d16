"""A rollout buffer for stable-baselines3's PPO that spends the updates on the steps that matter."""

import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space, create_empty_array
from stable_baselines3.common.buffers import RolloutBuffer
from stable_baselines3.common.type_aliases import RolloutBufferSamples

from danmaku_agents.networks.tuning import SAMPLED_SHARE
from danmaku_env.core.task import map_observation, rows_of

_NOTHING = spaces.Box(0, 1, (0,))
_MANY_RESTARTS = 5


class SampledBuffer(RolloutBuffer):
    """Hands out about `share` of a rollout's steps, each with a chance in proportion to its advantage's size.

    In most steps nothing is at stake. A step's advantage and value error are divided by its chance, so the
    expected gradients keep their direction. It stores any policy's observations, dicts included.
    """

    def __init__(
        self,
        buffer_size: int,
        space: spaces.Space[Any],
        *rest: Any,
        share: float = SAMPLED_SHARE,
        **keywords: Any,
    ) -> None:
        self._share, self._restarts = share, 0
        super().__init__(buffer_size, _NOTHING, *rest, **keywords)
        store: Any = create_empty_array(batch_space(space, self.n_envs), buffer_size, np.zeros)
        self.observations = self._store = store

    def add(self, obs: Any, *rest: Any, **keywords: Any) -> None:
        map_observation(lambda store, part: np.copyto(store[self.pos], part), self._store, obs)
        self.observations = np.empty((self.buffer_size, 0))
        super().add(self.observations[0], *rest, **keywords)
        self.observations = self._store
        if self.full:
            self._check_restarts()

    def _check_restarts(self) -> None:
        """SB3 resets the env in each call of learn(), so short calls on many envs never get to a hit."""
        is_cut_short = self.episode_starts[0].all() and not self.episode_starts[1:].any()
        self._restarts = self._restarts + 1 if is_cut_short else 0
        if self._restarts == _MANY_RESTARTS:
            warnings.warn(
                f"each learn() restarts all episodes, so only their first {self.buffer_size} steps are "
                "played; pass reset_num_timesteps=False",
                stacklevel=1,
            )

    def get(self, batch_size: int | None = None) -> Iterator[RolloutBufferSamples]:  # type: ignore[override]
        sizes = abs(self.advantages) + 1e-8
        chances = np.minimum(self._share * sizes / sizes.mean(), 1)
        # SB3 seeds this generator.
        drawn = np.random.permutation(np.flatnonzero(np.random.random(chances.shape) < chances))
        if len(drawn) < 2:  # PPO needs a minibatch whose advantages it can normalise
            chances, drawn = np.ones_like(chances), np.arange(chances.size)
        for rows in np.array_split(drawn, max(round(len(drawn) / (batch_size or np.inf)), 1)):
            if len(rows) > 1:
                index: Any = np.divmod(rows, self.n_envs)
                values, advantages = self.values[index], self.advantages[index] / chances[index]
                advantages *= len(drawn) / chances.size
                others = (self.actions[index], values, self.log_probs[index], advantages, values + advantages)
                observations: Any = map_observation(self._tensor, rows_of(self.observations, index))
                yield RolloutBufferSamples(observations, *map(self._tensor, others))

    def _tensor(self, values: Any) -> Any:
        return self.to_torch(values, copy=False)
