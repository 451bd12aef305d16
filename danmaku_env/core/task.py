"""A game as its learners meet it: actions, frame skip, rewards and observations."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.core.actions import ActionType
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.errors import DanmakuError, check_name, check_number
from danmaku_env.core.game import Game
from danmaku_env.core.lineup import Lineup

MAX_FRAME_SKIP = 3600
_MAX_WEIGHT = 1e6


class Task(ABC):
    """Built as `Task(game_name, num_matches, keywords)`, where it checks the env keywords.

    Codes, reports and observations have a row for each learner: row = match * learners + seat.
    """

    game: Game
    lineup: Lineup  # the learners have the first seats, which stay None
    learners = 1
    action_type: ActionType
    obs_type = "features"
    observation_space: spaces.Space[Any]  # of one env, which is what stacks the frames
    frame_skip = 1
    frame_stack = 1
    repeat_action_probability = 0.0
    weights: dict[str, float]  # of the reward's terms
    num_threads: int
    render_modes: tuple[str, ...] = ("human", "rgb_array")
    # About each row's last step or reset. A record begins with `reward` and `outcome`, and has a `seed`.
    reports: Array
    report_bits: Ints  # the same memory, as rows by fields
    info_names: tuple[str, ...]  # the other fields that go into `info`
    # If set, called after every frame, skipped ones too. A recorder reads `game.applied_keys` then.
    on_frame: Callable[[], None] | None = None

    @abstractmethod
    def game_keywords(self, name: str) -> tuple[str, ...]:
        """The keywords of the game of this name, without those of `learner_settings`."""

    @abstractmethod
    def reset(self, matches: Ints, seeds: Ints, out: Observation | None = None) -> Observation:
        """Start these matches anew, and write their rows of `out`, or of a new batch of observations."""

    @abstractmethod
    def step(self, codes: Ints, restart: tuple[Ints, Ints] | None = None) -> Observation:
        """Play a checked code in every row. A match that has ended stands still and earns nothing.

        `restart` has the matches that start anew instead, and their seeds.
        """

    @abstractmethod
    def observe(self) -> Observation: ...

    def learner_settings(self) -> dict[str, Any]:
        return {
            "action_type": self.action_type.name,
            "obs_type": self.obs_type,
            "frame_skip": self.frame_skip,
            "frame_stack": self.frame_stack,
            "repeat_action_probability": self.repeat_action_probability,
            "reward": self.weights,
            "num_threads": self.num_threads,
        }

    def _make_reports(self, dtype: np.dtype[Any]) -> None:
        self._report_dtype = dtype
        self.report_bits = np.zeros((self.game.num_matches * self.learners, dtype.itemsize // 8), np.int64)
        self._bind()

    def _bind(self) -> None:
        """Make the views of the reports, which a copy or a pickle would turn into separate arrays."""
        self.reports = self.report_bits.view(self._report_dtype)[:, 0]

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()

    def as_text(self, match: int) -> str:
        """The picture for the `ansi` render mode, in games that have it."""
        raise DanmakuError(f"{self.game.name} has no text picture")


def map_observation(function: Callable[..., Any], observation: Any, *others: Any) -> Any:
    """Apply a function to an array, or to each array of a dict, with the matching parts of `others`."""
    if isinstance(observation, dict):
        return {name: function(part, *(each[name] for each in others)) for name, part in observation.items()}
    return function(observation, *others)


def pick(observations: Observation, row: int) -> Observation:
    """A copy of one row's observation."""
    single: Observation = map_observation(lambda part: part[row].copy(), observations)
    return single


def rows_of(observations: Observation, rows: Ints | slice | int) -> Observation:
    """Without `map_observation`, since a single env calls this in every step."""
    if isinstance(observations, dict):
        return {name: part[rows] for name, part in observations.items()}
    return observations[rows]


def put_rows(observations: Observation, rows: Ints, new: Observation) -> None:
    map_observation(lambda part, values: part.__setitem__(rows, values), observations, new)


def check_mapping(what: str, value: object) -> Mapping[str, Any]:
    if value is None or isinstance(value, Mapping):
        return value or {}
    raise DanmakuError(f"{what} must map names to values, not be a {type(value).__name__}")


def reward_weights(defaults: Mapping[str, float], overrides: object) -> dict[str, float]:
    """The weights of a game's reward terms, under the `reward` keyword."""
    weights = dict(defaults)
    for term, weight in check_mapping("reward", overrides).items():
        check_name("reward term", term, defaults)
        weights[term] = check_number(f"reward term {term!r}", weight, -_MAX_WEIGHT, _MAX_WEIGHT)
    return weights
