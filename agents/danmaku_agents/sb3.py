"""The move network as a policy for stable-baselines3's own PPO and A2C. It needs the train extra."""

from collections.abc import Sequence
from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from stable_baselines3.common.utils import LinearSchedule
from stable_baselines3.common.vec_env import VecEnv, unwrap_vec_normalize
from torch import Tensor

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.buffers import SampledBuffer
from danmaku_agents.networks.distribution import ActionMap, ChoiceDistribution
from danmaku_agents.networks.moves import MoveNetwork, obs_type_of
from danmaku_agents.networks.tuning import ACTION_TYPES_PLAYED, HIDDEN, PPO_SETTINGS, SAMPLED_SHARE
from danmaku_agents.policies.choices import choices_for
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.envs.usage import note_in

__all__ = ["DanmakuPolicy", "MoveNetwork", "ppo_settings"]

_STEPS_AN_UPDATE = 8192


class DanmakuPolicy(ActorCriticPolicy):
    """For Barrage, Survival and Versus. `policy_kwargs={"hidden": [...]}` sets MoveNetwork's widths."""

    def __init__(self, *arguments: Any, hidden: Sequence[int] = HIDDEN, **keywords: Any) -> None:
        self.hidden = list(hidden)
        super().__init__(*arguments, **keywords)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        return super()._get_constructor_parameters() | {"hidden": self.hidden}

    def _parts(self) -> tuple[PolicyNetwork, ActionMap]:
        if self.net_arch != {"pi": [64, 64], "vf": [64, 64]}:  # stable-baselines3's default
            raise DanmakuError("DanmakuPolicy takes its widths as hidden, not as net_arch")
        _checked_obs_type(self.observation_space, self.action_space)
        names = [name for name in ACTION_TYPES_PLAYED if ACTION_TYPES[name].space() == self.action_space]
        if not names:
            raise DanmakuError(f"DanmakuPolicy needs the action_type {' or '.join(ACTION_TYPES_PLAYED)}")
        action_map = ActionMap(choices_for("versus", names[0]), names[0])
        return MoveNetwork(self.observation_space, sum(action_map.sizes), self.hidden), action_map

    def _build(self, lr_schedule: Schedule) -> None:
        self.network, self.action_map = self._parts()
        optimizer: Any = self.optimizer_class
        fused = {"fused": True} if optimizer is torch.optim.Adam else {}  # the same steps, in less time
        self.optimizer = optimizer(self.parameters(), lr=lr_schedule(1), **fused | self.optimizer_kwargs)

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        distribution, values = self._outputs(obs)
        actions = distribution.get_actions(deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(self, obs: PyTorchObs, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        distribution, values = self._outputs(obs)
        return values, distribution.log_prob(actions), distribution.entropy()

    def get_distribution(self, obs: PyTorchObs) -> ChoiceDistribution:
        return self._outputs(obs)[0]

    def predict_values(self, obs: PyTorchObs) -> Tensor:
        return self._outputs(obs)[1]

    def _outputs(self, obs: PyTorchObs) -> tuple[ChoiceDistribution, Tensor]:
        scores, values = self.network(obs)
        return ChoiceDistribution(self.action_map, scores), values


def ppo_settings(env: Any) -> dict[str, Any]:
    """Keywords for `PPO(DanmakuPolicy, env, ...)`, tuned for the env's observation type on Barrage."""
    normalizer = unwrap_vec_normalize(env) if isinstance(env, VecEnv) else None
    if normalizer and normalizer.norm_obs:
        raise DanmakuError("DanmakuPolicy reads raw observations; give VecNormalize norm_obs=False")
    tuned = PPO_SETTINGS[_checked_obs_type(env.observation_space, env.action_space)]
    return tuned | {
        "n_steps": max(_STEPS_AN_UPDATE // getattr(env, "num_envs", 1), tuned["n_steps"]),
        "learning_rate": LinearSchedule(tuned["learning_rate"], 0, 1),
        "rollout_buffer_class": SampledBuffer,
        "rollout_buffer_kwargs": {"share": SAMPLED_SHARE},
    }


def _checked_obs_type(observation_space: spaces.Space[Any], action_space: spaces.Space[Any]) -> str:
    """Only the env's note tells `pixels` from `centred_pixels`."""
    if stated := note_in(vars(action_space)).get("obs_type"):
        check_name("obs_type for DanmakuPolicy", stated, PPO_SETTINGS)
    return obs_type_of(observation_space)
