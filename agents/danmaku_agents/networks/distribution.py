"""From a network's scores to actions. An action is a few independent choices, such as move and attack."""

from collections.abc import Sequence
from typing import Self

import numpy as np
import torch
from stable_baselines3.common.distributions import Distribution
from torch import Tensor, nn
from torch.distributions import Categorical

from danmaku_env.core.keys import HEADING_X, HEADING_Y, KEY_WORDS, MOVE_KEYS, SLOW

_UNLIKELY = -30.0  # the log-probability, or the value, of a key word that the choices never give


def plain_words(moves: Sequence[int], fires: Sequence[int]) -> list[int]:
    """For each key word, the most alike of those that the two choices give."""
    has_diagonals = len(moves) == len(MOVE_KEYS)
    words = []
    for word in range(KEY_WORDS):
        across, down = np.sign(HEADING_X[word]), np.sign(HEADING_Y[word])
        if across and not has_diagonals:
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

    def __init__(self, choices: Sequence[Sequence[int]], action_type: str) -> None:
        super().__init__()
        self.sizes = [len(options) for options in choices]
        self.whole_words = action_type in ("keys", "moves")  # an action is then one number
        if self.whole_words:
            words, plain = np.add.outer(*choices), np.array(plain_words(*choices))
            if action_type == "moves":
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
        self._map = action_map
        self.proba_distribution(scores)

    def proba_distribution(self, scores: Tensor) -> Self:
        # Options by matches: a softmax over a few neighbouring numbers is several times slower.
        parts = scores.T.contiguous().split(self._map.sizes)
        self._log_chances = [part.log_softmax(dim=0) for part in parts]
        return self

    @property
    def distribution(self) -> Categorical | list[Categorical]:  # type: ignore[override]
        """As stable-baselines3's own give it: one over all actions, or one for each part of an action."""
        if not self._map.whole_words:
            return [Categorical(logits=part.T) for part in self._log_chances]
        (moves, fires), picks = self._log_chances, self._map.options_of_word
        return Categorical(
            logits=(moves[picks[:, 0]] + fires[picks[:, 1]]).T.where(self._map.given, _UNLIKELY)
        )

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

    def entropy(self, choices: slice = slice(None)) -> Tensor:
        log_chances = torch.cat(self._log_chances[choices])
        return -(log_chances.exp() * log_chances).sum(dim=0)

    def chances(self) -> Tensor:
        """Options by matches."""
        return torch.cat(self._log_chances).exp()

    def cross_entropy(self, chances: Tensor) -> Tensor:
        return -(chances * torch.cat(self._log_chances)).sum(dim=0)

    def sample(self) -> Tensor:
        picks = []
        for part in self._log_chances:
            bounds = part.exp().cumsum(dim=0)
            picks.append((bounds[:-1] < torch.rand_like(bounds[0])).sum(dim=0))
        return self._map.actions(picks)

    def mode(self) -> Tensor:
        return self._map.actions([part.argmax(dim=0) for part in self._log_chances])

    def actions_from_params(self, scores: Tensor, deterministic: bool = False) -> Tensor:
        return self.proba_distribution(scores).get_actions(deterministic)

    def log_prob_from_params(self, scores: Tensor) -> tuple[Tensor, Tensor]:
        actions = self.actions_from_params(scores)
        return actions, self.log_prob(actions)
