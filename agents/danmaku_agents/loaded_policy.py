"""Trained policies that act on the observations which they are given, as stable-baselines3 models do."""

import copy
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_agents.loading.registry import AnyAgent, named_maker
from danmaku_agents.loading.source import Source
from danmaku_agents.loading.sources import source_of
from danmaku_agents.loading.trained import TrainedSource
from danmaku_agents.policies.choices import action_of_each_code
from danmaku_agents.policies.player import PolicyPlayer
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Array
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.core.stacking import with_frames_as_channels
from danmaku_env.core.task import map_observation
from danmaku_env.games import make_task


class LoadedPolicy:
    """It fits an env that is made with its `env_kwargs`."""

    def __init__(self, source: Source, player: PolicyPlayer, game: str, action_type: str | None) -> None:
        self.source = source  # which makes it an AGENT too
        self._player = player
        self.env_kwargs = player.env_keywords(game)
        own = self.env_kwargs["action_type"]
        name = self.env_kwargs["action_type"] = check_name("action_type", action_type or own, ACTION_TYPES)
        task = make_task(game, 1, self.env_kwargs)
        self.observation_space: spaces.Space[Any] = task.observation_space
        self.action_space: spaces.Space[Any] = task.action_type.space()
        self._actions = action_of_each_code(own, name)

    def predict(
        self,
        observation: Any,
        state: Any = None,
        episode_start: Any = None,
        deterministic: bool = True,
        action_masks: Any = None,
    ) -> tuple[Array, Any]:
        """The action for an observation, or for each of a batch, and the `state` for the next call.

        The state is None unless the policy has a memory. Samples come from NumPy's global generator.
        """
        observations, batch = self._as_batch(observation)
        rows = np.arange(batch[0] if batch else 1)
        player = self._player
        if player.has_memory:
            player = copy.deepcopy(state or player)
            starting = rows if state is None else np.flatnonzero(episode_start)
            player.reset(starting, starting)
        if action_masks is not None:
            observations = player.with_masks(observations, np.reshape(action_masks, (len(rows), -1)))
        draws = None if deterministic else np.random.random(len(rows))
        actions = self._actions[player.choose(observations, rows, draws)]
        return (actions if batch else actions[0]), (player if player.has_memory else None)

    def _as_batch(self, observation: Any) -> tuple[Any, tuple[int, ...]]:
        """With the shape of the batch that was given, which is () for one observation."""
        space, batches = self.observation_space, set()

        def as_rows(values: Any, box: spaces.Space[Any]) -> Array:
            rows: Array = np.asarray(values)
            for shape in (box.shape or (), with_frames_as_channels(box).shape or ()):
                if rows.shape[-len(shape) :] == shape and rows.ndim <= len(shape) + 1:
                    batches.add(rows.shape[: -len(shape)])
                    return rows.reshape(-1, *box.shape or ())
            raise self._misfit(f"takes the shape {box.shape}, or a batch of it, not {rows.shape}")

        parts = [
            sorted(each.keys()) if hasattr(each, "keys") else "one array" for each in (space, observation)
        ]
        if parts[0] != parts[1]:
            raise self._misfit(f"takes {parts[0]}, not {parts[1]}")
        observations = map_observation(as_rows, observation, space)
        if len(batches) > 1:
            raise DanmakuError("the parts of these observations have batches of different sizes")
        map_observation(_check_finite, observations)
        return observations, batches.pop()

    def _misfit(self, problem: str) -> DanmakuError:
        return DanmakuError(f"this policy {problem}; make the env with its env_kwargs, {self.env_kwargs}")


def _check_finite(values: Array) -> None:
    if values.dtype.kind not in "biuf" or not np.isfinite(values).all():
        raise DanmakuError("observations must be finite numbers")


def load_policy(agent: AnyAgent, *, action_type: str | None = None, game: str | None = None) -> LoadedPolicy:
    """For a shipped policy, a run folder, a policy file, a .zip or a FunctionPolicy.

    `action_type` is that of your env, if it is not the one that the policy trained with. `game` is needed
    only for a Pursuit agent whose file does not name its game.
    """
    source = source_of(agent)
    source = source.held() if isinstance(source, TrainedSource) else source
    training = source.training()
    game = game or (training.game if training else None)
    player = named_maker(source, game or "versus")().inner if training else None
    if not isinstance(player, PolicyPlayer):
        raise DanmakuError(
            f"{source.name} reads the screen and not observations; use make(agent, env) for it"
        )
    is_moves = "moves" in (action_type, player.action_type)
    return LoadedPolicy(source, player, game or ("barrage" if is_moves else "versus"), action_type)
