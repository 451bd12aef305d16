"""The move network as a policy for stable-baselines3's own PPO and A2C. It needs the train extra."""

from collections.abc import Mapping, Sequence
from typing import Any

import torch
from gymnasium import spaces
from stable_baselines3.common.policies import ActorCriticPolicy
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from stable_baselines3.common.vec_env import VecEnv, unwrap_vec_normalize
from torch import Tensor

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.buffers import SampledBuffer
from danmaku_agents.networks.design import Design
from danmaku_agents.networks.distribution import ActionMap, ChoiceDistribution
from danmaku_agents.networks.generic import GenericNetwork
from danmaku_agents.networks.moves import MoveNetwork, obs_type_of, reader_for
from danmaku_agents.networks.retired import move_network_of
from danmaku_agents.networks.tuning import (
    ACTION_TYPES_PLAYED,
    HIDDEN,
    MOVE_WIDTHS,
    PPO_SETTINGS,
    SAMPLED_SHARE,
)
from danmaku_agents.policies.choices import choices_for
from danmaku_agents.policies.torch_network import network_for
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.envs.usage import note_in

__all__ = ["DanmakuPolicy", "MoveNetwork", "ppo_settings"]

_STEPS_AN_UPDATE = 8192
_STEADY_SHARE = 0.5  # of the rate with which `train` begins; its own falls to 0
_OPTIMIZER_KEYWORDS = ("optimizer_class", "optimizer_kwargs")


class DanmakuPolicy(ActorCriticPolicy):
    """For the shooters. `policy_kwargs` may give MoveNetwork's `hidden` and `move_width`."""

    def __init__(
        self,
        observation_space: spaces.Space[Any],
        action_space: spaces.Space[Any],
        lr_schedule: Schedule,
        hidden: Sequence[int] = HIDDEN,
        move_width: int | None = None,
        **keywords: Any,
    ) -> None:
        self.hidden = [check_integer("each of hidden", width, 1, 4096) for width in hidden or [0]]
        self.move_width = (
            move_width if move_width is None else check_integer("move_width", move_width, 2, 1024)
        )
        # SB3 itself always passes use_sde.
        unused = keywords.keys() - {*_OPTIMIZER_KEYWORDS, *([] if keywords.get("use_sde") else ["use_sde"])}
        # Release 2.0 passed over such keywords, and its files still open.
        note = note_in(vars(action_space))
        if unused and ("format" in note or not note):
            raise DanmakuError(
                f"DanmakuPolicy has no use for {', '.join(sorted(unused))}; its policy_kwargs are hidden, "
                f"move_width, {' and '.join(_OPTIMIZER_KEYWORDS)}"
            )
        super().__init__(observation_space, action_space, lr_schedule, **keywords)

    def _get_constructor_parameters(self) -> dict[str, Any]:
        names = ("observation_space", "action_space", "hidden", "move_width", *_OPTIMIZER_KEYWORDS)
        return {name: getattr(self, name) for name in names} | {"lr_schedule": self._dummy_schedule}

    def design_fields(self) -> dict[str, Any]:
        """What a policy file must say of its network."""
        action_type, tensors = _action_type_of(self.action_space), self.network.stored()
        return {
            "network": move_network_of(tensors),
            "hidden": self.hidden,
            "move_width": len(tensors["first.bias"]),
            "choices": choices_for("versus", action_type),
            "action_type": action_type,
        }

    def _parts(self) -> tuple[PolicyNetwork, ActionMap]:
        space, note = self.observation_space, note_in(vars(self.action_space))
        action_type = _action_type_of(self.action_space)
        action_map = ActionMap(choices_for("versus", action_type), action_type)
        options, frames = sum(action_map.sizes), note.get("frame_stack", 1)
        if note.get("obs_type") == "own" and not note["builds_on"]:
            return GenericNetwork(space, options, self.hidden, frames), action_map
        width = self.move_width or MOVE_WIDTHS[obs_type_of(space, note)]
        return MoveNetwork(space, options, self.hidden, width, reader_for(space, note, width)), action_map

    def _build(self, lr_schedule: Schedule) -> None:
        self.network, self.action_map = self._parts()
        self._make_optimizer(lr_schedule(1))

    def _make_optimizer(self, rate: float) -> None:
        optimizer: Any = self.optimizer_class
        fused = {"fused": True} if optimizer is torch.optim.Adam else {}  # the same steps, in less time
        self.optimizer = optimizer(self.parameters(), lr=rate, **fused | self.optimizer_kwargs)

    def load_state_dict(self, state_dict: Mapping[str, Any], *rest: Any, **keywords: Any) -> Any:
        """A stored model keeps the network that it was made with, whatever the default is now."""
        tensors = {name.removeprefix("network."): each for name, each in state_dict.items()}
        name = move_network_of(tensors)
        if name != move_network_of(self.network.stored()):
            fields: dict[str, Any] = self.design_fields() | {"network": name}
            design = Design("versus", "entities", frame_skip=1, algorithm="ppo", **fields)
            self.network = network_for(design, self.observation_space).to(self.device)
            self._make_optimizer(self.optimizer.param_groups[0]["lr"])
        return super().load_state_dict(state_dict, *rest, **keywords)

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
    """Keywords for `PPO(DanmakuPolicy, env, ...)`, tuned for the env's observation type on Barrage.

    The learning rate is steady, since a schedule would run out within each call of `learn()`.
    """
    normalizer = unwrap_vec_normalize(env) if isinstance(env, VecEnv) else None
    if normalizer and normalizer.norm_obs:
        raise DanmakuError("these settings are for raw observations; give VecNormalize norm_obs=False")
    shape = env.observation_space.shape
    tuned = PPO_SETTINGS["entities" if shape is None else "centred_pixels" if len(shape) > 2 else "features"]
    return tuned | {
        "n_steps": max(_STEPS_AN_UPDATE // getattr(env, "num_envs", 1), tuned["n_steps"]),
        "learning_rate": _STEADY_SHARE * tuned["learning_rate"],
        "rollout_buffer_class": SampledBuffer,
        "rollout_buffer_kwargs": {"share": SAMPLED_SHARE},
    }


def _action_type_of(space: spaces.Space[Any]) -> str:
    for name in ACTION_TYPES_PLAYED:
        if ACTION_TYPES[name].space() == space:
            return name
    raise DanmakuError(f"DanmakuPolicy needs the action_type {' or '.join(ACTION_TYPES_PLAYED)}")
