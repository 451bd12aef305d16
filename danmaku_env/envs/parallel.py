"""A duel as a PettingZoo ParallelEnv."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces
from pettingzoo import ParallelEnv

from danmaku_env.core.arrays import Array, Observation
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.core.game import Outcome
from danmaku_env.core.task import pick
from danmaku_env.envs.base import TaskEnv
from danmaku_env.games import describe, make_task

ByAgent = dict[str, Any]


class VersusParallelEnv(TaskEnv, ParallelEnv):  # type: ignore[misc]
    def __init__(self, id: str, render_mode: str | None = None, **keywords: Any) -> None:
        game = describe(id)
        if "opponent" in keywords:
            raise DanmakuError("parallel_env takes no opponent: both seats are its agents")
        self.metadata = {"name": f"danmaku_{game.name}_v{game.version}", "is_parallelizable": True}
        self._adopt(game, 2, render_mode, keywords | {"opponent": "self"})
        self.possible_agents = list(self.game.seats)
        self.agents: list[str] = []
        self.observation_spaces: dict[str, spaces.Space[Any]] = {}
        self.action_spaces: dict[str, spaces.Space[Any]] = {}
        for agent in self.possible_agents:
            self.observation_spaces[agent], self.action_spaces[agent] = self._new_spaces()
        seat_space: Any = make_task(game.id, 1, self.game.settings()).observation_space
        self.state_space = spaces.Box(np.tile(seat_space.low, 2), np.tile(seat_space.high, 2))
        self.np_random = np.random.default_rng()  # for wrappers, such as SuperSuit's; no game draws from it
        self.max_cycles: int | None = None  # steps, after which the episode is truncated

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: ByAgent | None = None) -> tuple[ByAgent, ByAgent]:
        observations = self._reset(self._matches, [seed])
        if seed is not None:
            self.np_random = np.random.default_rng(seed)
        self.agents = list(self.possible_agents)
        if self.render_mode == "human":
            self.render()
        return self._by_agent(observations), self._infos()

    def step(self, actions: Mapping[str, Any]) -> tuple[ByAgent, ByAgent, ByAgent, ByAgent, ByAgent]:
        self._require_reset("step")
        agents = self.agents
        if not agents:
            return {}, {}, {}, {}, {}
        self.task.codes[:] = self._codes(actions)
        observations = self._step()
        outcome = self.task.reports["outcome"][0]
        terminated = outcome not in (Outcome.PLAYING, Outcome.TIMEOUT)
        truncated = bool(outcome == Outcome.TIMEOUT) or self._out_of_cycles()
        if terminated or truncated:
            self.agents = []
        if self.render_mode == "human":
            self.render()
        rewards = dict(zip(agents, self.task.reports["reward"].tolist(), strict=True))
        endings = dict.fromkeys(agents, terminated), dict.fromkeys(agents, truncated)
        return self._by_agent(observations), rewards, *endings, self._infos()

    def state(self) -> Array:
        """Both agents' `features`, one after the other, whatever the `obs_type`."""
        self._require_reset("state")
        seats: list[Any] = [self.game.view(seat).observe("features") for seat in range(len(self.game.seats))]
        return np.concatenate(seats, axis=None)

    def restore(self, snapshot: Any, indices: Any = None) -> Any:
        observations = self._by_agent(super().restore(snapshot, indices))
        self.agents = list(self.possible_agents) if self.game.playing[0] and not self._out_of_cycles() else []
        return observations

    def _codes(self, actions: Mapping[str, Any]) -> list[int]:
        for agent in actions:
            check_name("agent", agent, self.agents)
        for agent in self.agents:
            if agent not in actions:
                raise DanmakuError(f"step() needs an action for {agent}")
        return [self.task.action_type.code(actions[agent]) for agent in self.agents]

    def _out_of_cycles(self) -> bool:
        return (
            self.max_cycles is not None and int(self.game.frames[0]) >= self.max_cycles * self.task.frame_skip
        )

    def _by_agent(self, observations: Observation) -> ByAgent:
        return {agent: pick(observations, seat) for seat, agent in enumerate(self.possible_agents)}

    def _infos(self) -> ByAgent:
        return dict(zip(self.possible_agents, self.infos.for_each(range(2)), strict=True))
