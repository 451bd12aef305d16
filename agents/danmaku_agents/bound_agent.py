"""Agents bound to an env, so that they can stand wherever a stable-baselines3 model does."""

from typing import Any

import gymnasium
import numpy as np

from danmaku_agents.loading.objects import is_made
from danmaku_agents.loading.registry import AnyAgent, maker_of
from danmaku_env.core.arrays import Array
from danmaku_env.core.controller import Controller
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import BOMB, SHOT
from danmaku_env.core.lineup import ask
from danmaku_env.envs.base import TaskEnv
from danmaku_env.envs.single import DanmakuEnv
from danmaku_env.games import describe


class _Seat:
    """A Controller in an env's first seat. It notices by itself when a match starts anew."""

    def __init__(self, env: TaskEnv, player: Controller, frame_skip: int) -> None:
        env.task.action_type.from_keys(np.zeros(0, dtype=np.uint8))  # refuses factored
        self._env = env
        self._player = player
        self._frame_skip = frame_skip
        self._seeds = np.full(env.game.num_matches, -1)

    def actions(self) -> Array:
        game = self._env.game
        started = np.flatnonzero((game.frames == 0) | (game.seeds != self._seeds))
        self._seeds = game.seeds
        if len(started):
            self._player.reset(started, self._seeds[started])
        view: Any = game.view(0)
        view.frame_skip = self._frame_skip
        keys = ask(self._player, view, game.num_matches)
        if not describe(game.name).has_weapons:  # so that labels for imitation hold no idle key
            keys = keys & ~np.uint8(SHOT | BOMB)
        return self._env.task.action_type.from_keys(keys)


class BoundAgent:
    """Reads the env's screen, not the observation, and answers once per `predict`."""

    def __init__(self, seats: list[_Seat], batched: bool) -> None:
        self._seats = seats
        self._batched = batched

    def predict(
        self,
        observation: Any = None,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = False,
    ) -> tuple[Array, None]:
        actions = np.concatenate([seat.actions() for seat in self._seats])
        # evaluate_policy puts a single env into a VecEnv of its own, and always passes episode_start.
        batched = self._batched or np.ndim(episode_start) == 1
        return (actions if batched else actions[0]), None


def _wrappers_skip(env: Any) -> int:
    """The steps that Gymnasium's MaxAndSkipObservation and stable-baselines3's MaxAndSkipEnv make of one."""
    return vars(env).get("_skip", 1) * _wrappers_skip(env.env) if isinstance(env, gymnasium.Wrapper) else 1


def make(agent: AnyAgent, env: Any) -> BoundAgent:
    """Bind an AGENT, a Controller or its class to a single, vector or stable-baselines3 env."""
    inner = getattr(env, "unwrapped", env)
    if hasattr(inner, "possible_agents"):
        raise DanmakuError("an agent cannot be bound to a PettingZoo env; use Versus-v1 with opponent=AGENT")
    inner = getattr(inner, "vector_env", inner)
    wrapped = getattr(inner, "envs", [env])
    envs = [getattr(each, "unwrapped", each) for each in getattr(inner, "envs", [inner])]
    if not all(isinstance(each, TaskEnv) for each in envs):
        raise DanmakuError(f"an agent needs a danmaku env in this process, not {type(inner).__name__}")
    if is_made(agent) and len(envs) > 1:
        raise DanmakuError("one Controller cannot play several separate envs; use a native vector env")
    maker = maker_of(agent, envs[0].game.name)
    seats = [
        _Seat(each, maker(), each.frame_skip * _wrappers_skip(outer))
        for each, outer in zip(envs, wrapped, strict=True)
    ]
    return BoundAgent(seats, batched=not isinstance(inner, DanmakuEnv))
