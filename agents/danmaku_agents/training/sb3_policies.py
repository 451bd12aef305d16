"""Our network inside stable-baselines3's policy classes."""

from typing import Any

from gymnasium import spaces
from stable_baselines3.common.policies import BasePolicy
from stable_baselines3.common.type_aliases import PyTorchObs
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor

from danmaku_agents.networks.base import PolicyNetwork
from danmaku_agents.networks.design import Design
from danmaku_agents.networks.distribution import ActionMap, ChoiceDistribution
from danmaku_agents.networks.retired import migrated
from danmaku_agents.policies.torch_network import network_for
from danmaku_agents.sb3 import DanmakuPolicy


class ChoicePolicy(DanmakuPolicy):
    """For PPO and A2C, with the network and the choices that a policy file's design names."""

    def __init__(self, *arguments: Any, design: dict[str, Any], **keywords: Any) -> None:
        self.design = Design(**migrated(design, design["obs_type"]))
        super().__init__(*arguments, **keywords)

    def _parts(self) -> tuple[PolicyNetwork, ActionMap]:
        design = self.design
        return network_for(design, self.observation_space), ActionMap(design.choices, design.action_type)


class _ActionValues(BasePolicy):
    """A key word's value is the state's, plus its move's advantage, plus its fire key's."""

    def __init__(self, design: Design, observation_space: spaces.Space[Any], action_space: spaces.Space[Any]):
        super().__init__(observation_space, action_space)
        self.network = network_for(design, observation_space)
        self.action_map = ActionMap(design.choices, design.action_type)

    def forward(self, obs: PyTorchObs) -> Tensor:
        scores, values = self.network(obs)
        moves, fires = (
            part - part.amax(dim=1, keepdim=True) for part in scores.split(self.action_map.sizes, 1)
        )
        picks = self.action_map.options_of_word
        action_values: Tensor = values + moves[:, picks[:, 0]] + fires[:, picks[:, 1]]
        return action_values

    def _predict(self, observation: PyTorchObs, deterministic: bool = True) -> Tensor:
        return ChoiceDistribution(self.action_map, self.network(observation)[0]).mode()


class ChoiceQPolicy(DQNPolicy):
    def __init__(self, *arguments: Any, design: dict[str, Any], **keywords: Any) -> None:
        self.design = Design(**migrated(design, design["obs_type"]))
        super().__init__(*arguments, **keywords)

    def make_q_net(self) -> Any:
        return _ActionValues(self.design, self.observation_space, self.action_space)

    @property
    def network(self) -> Any:
        return self.q_net.network
