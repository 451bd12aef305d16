"""Our network inside stable-baselines3's policy classes."""

from typing import Any, Self

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3.common.distributions import Distribution
from stable_baselines3.common.policies import ActorCriticPolicy, BasePolicy
from stable_baselines3.common.type_aliases import PyTorchObs, Schedule
from stable_baselines3.common.utils import obs_as_tensor
from stable_baselines3.dqn.policies import DQNPolicy
from torch import Tensor, nn

from danmaku_agents.policies.file import Design
from danmaku_agents.policies.torch_network import Network, network_for
from danmaku_env.core.keys import HEADING_X, HEADING_Y, KEY_WORDS, SLOW
from danmaku_env.games import describe

_UNLIKELY = -30.0  # the log-probability, or the value, of a key word that the choices never give


def plain_words(design: Design) -> list[int]:
    """For each key word, the most alike of those that the choices give."""
    moves, fires = design.choices
    on_grid = not describe(design.game).is_shooter
    words = []
    for word in range(KEY_WORDS):
        across, down = np.sign(HEADING_X[word]), np.sign(HEADING_Y[word])
        if on_grid and across:
            down = 0
        alike = [
            move for move in moves if np.sign([HEADING_X[move], HEADING_Y[move]]).tolist() == [across, down]
        ]
        move = min(alike, key=lambda each: (each ^ word) & SLOW)
        words.append(move + max(fire for fire in fires if fire & word == fire))
    return words


class ActionMap(nn.Module):
    """Between the env's actions and picks, which are an option's number for each choice."""

    options_of_word: Tensor
    given: Tensor
    words: Tensor

    def __init__(self, design: Design) -> None:
        super().__init__()
        self.sizes = [len(options) for options in design.choices]
        self.whole_words = design.action_type in ("keys", "moves")  # an action is then one number
        if self.whole_words:
            words = np.add.outer(*design.choices)
            plain = np.array(plain_words(design))
            if design.action_type == "moves":
                words, plain = np.arange(len(words))[:, None], np.arange(len(words))
            options = np.array([np.argwhere(words == word)[0] for word in plain])
            tables = {"words": words, "options_of_word": options, "given": np.arange(len(plain)) == plain}
            for name, table in tables.items():
                self.register_buffer(name, torch.as_tensor(table), persistent=False)

    def actions(self, picks: list[Tensor]) -> Tensor:
        return self.words[picks[0], picks[1]] if self.whole_words else torch.stack(picks, dim=1)

    def certain(self, actions: Tensor) -> Tensor:
        """Scores that leave no doubt of these actions, or of those among ours that do the same."""
        picks = zip(self.picks(actions).T, self.sizes, strict=True)
        return -_UNLIKELY * torch.cat([nn.functional.one_hot(pick, size) for pick, size in picks], dim=1)

    def picks(self, actions: Tensor) -> Tensor:
        return self.options_of_word[actions.long()] if self.whole_words else actions.long()


class ChoiceDistribution(Distribution):
    """Independent categorical choices. It does without torch.distributions, whose checks cost much time."""

    def __init__(self, action_map: ActionMap, scores: Tensor) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._map = action_map
        self.proba_distribution(scores)

    def proba_distribution(self, scores: Tensor) -> Self:
        # Options by matches: a softmax over a few neighbouring numbers is several times slower.
        parts = scores.T.contiguous().split(self._map.sizes)
        self._log_chances = [part.log_softmax(dim=0) for part in parts]
        return self

    def proba_distribution_net(self, latent_dim: int) -> nn.Module:
        return nn.Linear(latent_dim, sum(self._map.sizes))

    def log_prob(self, actions: Tensor) -> Tensor:
        picks = self._map.picks(actions).T
        parts = [
            part.expand(-1, len(pick)).gather(0, pick[None])
            for part, pick in zip(self._log_chances, picks, strict=True)
        ]
        total = torch.cat(parts).sum(dim=0)
        return total.where(self._map.given[actions.long()], _UNLIKELY) if self._map.whole_words else total

    def entropy(self) -> Tensor:
        log_chances = torch.cat(self._log_chances)
        return -(log_chances.exp() * log_chances).sum(dim=0)

    def chances(self) -> Tensor:
        """Options by matches."""
        return torch.cat(self._log_chances).exp()

    def cross_entropy(self, chances: Tensor) -> Tensor:
        return -(chances * torch.cat(self._log_chances)).sum(dim=0)

    def sample(self) -> Tensor:
        return self._map.actions(self._sampled_picks())

    def sample_with_log_prob(self) -> tuple[Tensor, Tensor]:
        picks = self._sampled_picks()
        parts = [part.gather(0, pick[None]) for part, pick in zip(self._log_chances, picks, strict=True)]
        return self._map.actions(picks), torch.cat(parts).sum(dim=0)

    def _sampled_picks(self) -> list[Tensor]:
        picks = []
        for part in self._log_chances:
            bounds = part.exp().cumsum(dim=0)
            picks.append((bounds[:-1] < torch.rand_like(bounds[0])).sum(dim=0))
        return picks

    def mode(self) -> Tensor:
        return self._map.actions([part.argmax(dim=0) for part in self._log_chances])

    def actions_from_params(self, scores: Tensor, deterministic: bool = False) -> Tensor:
        return self.proba_distribution(scores).get_actions(deterministic)

    def log_prob_from_params(self, scores: Tensor) -> tuple[Tensor, Tensor]:
        actions = self.actions_from_params(scores)
        return actions, self.log_prob(actions)


class ChoicePolicy(ActorCriticPolicy):
    """For PPO and A2C."""

    def __init__(self, *arguments: Any, design: dict[str, Any], **keywords: Any) -> None:
        self.design = Design(**design)
        super().__init__(*arguments, **keywords)

    def _build(self, lr_schedule: Schedule) -> None:
        self.network = network_for(self.design, self.observation_space)
        self.action_map = ActionMap(self.design)
        optimizer: Any = self.optimizer_class
        fused = {"fused": True} if optimizer is torch.optim.Adam else {}  # the same steps, in less time
        self.optimizer = optimizer(self.parameters(), lr=lr_schedule(1), **self.optimizer_kwargs, **fused)

    def forward(self, obs: Tensor, deterministic: bool = False) -> tuple[Tensor, Tensor, Tensor]:
        scores, values = self._outputs(obs)
        distribution = ChoiceDistribution(self.action_map, scores)
        actions = distribution.get_actions(deterministic)
        return actions, values, distribution.log_prob(actions)

    def evaluate_actions(self, obs: PyTorchObs, actions: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        scores, values = self._outputs(obs)
        distribution = ChoiceDistribution(self.action_map, scores)
        return values, distribution.log_prob(actions), distribution.entropy()

    def get_distribution(self, obs: PyTorchObs) -> ChoiceDistribution:
        return ChoiceDistribution(self.action_map, self._outputs(obs)[0])

    def predict_values(self, obs: PyTorchObs) -> Tensor:
        return self._outputs(obs)[1]

    def _outputs(self, obs: PyTorchObs) -> tuple[Tensor, Tensor]:
        arrays = (
            {name: part.cpu().numpy() for name, part in obs.items()}
            if isinstance(obs, dict)
            else obs.cpu().numpy()
        )
        scores, values = self.network(obs_as_tensor(self.network.inputs(arrays), self.device))
        return scores, values


class _ActionValues(BasePolicy):
    """A key word's value is the state's, plus its move's advantage, plus its fire key's."""

    def __init__(self, design: Design, observation_space: spaces.Space[Any], action_space: spaces.Discrete):
        super().__init__(observation_space, action_space)
        self.network = Network(design, observation_space)
        self.action_map = ActionMap(design)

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
        self.design = Design(**design)
        super().__init__(*arguments, **keywords)

    def make_q_net(self) -> Any:
        return _ActionValues(self.design, self.observation_space, self.action_space)

    @property
    def network(self) -> Any:
        return self.q_net.network
