"""A game as a learner in its first seat meets it. Every env form is a thin adapter over a Task."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.core.actions import ActionType
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.errors import DanmakuError, check_name, check_number
from danmaku_env.core.game import Game, Snapshot
from danmaku_env.core.lineup import Lineup

MAX_FRAME_SKIP = 3600
_MAX_WEIGHT = 1e6


class Task(ABC):
    """Built as `Task(game_name, num_matches, keywords)`, where it checks the env keywords."""

    game: Game
    lineup: Lineup  # the first seat is the learner's, and stays None
    action_type: ActionType
    obs_type = "features"
    observation_space: spaces.Space[Any]  # of one match
    frame_skip: int
    frame_stack = 1
    render_modes: tuple[str, ...] = ("human", "rgb_array")
    # The fields of `reports`, besides `reward` (float64) and `outcome` (an Outcome), that go into `info`.
    info_names: tuple[str, ...]
    # If set, called after every frame, skipped ones too. A recorder reads `game.applied_keys` then.
    on_frame: Callable[[], None] | None = None

    @property
    @abstractmethod
    def reports(self) -> Array:
        """A record per match about its last step, or its reset. It may be overwritten by the next one."""

    @abstractmethod
    def reset(self, matches: Ints, seeds: Ints) -> None:
        """Start these matches anew, and leave the others' reports and observations alone."""

    @abstractmethod
    def step(self, codes: Ints) -> None:
        """Play a checked action code in every match. One that has ended stands still and earns nothing."""

    def game_keywords(self, name: str) -> tuple[str, ...]:
        """The keywords of the game of this name, without the learner's."""
        return tuple(self.game.settings())

    def reports_of(self, seat: int) -> Array:
        """`reports` for another seat, in a Task that has a learner in each."""
        return self.reports

    @abstractmethod
    def observe(self, seat: int = 0) -> Observation:
        """The whole batch's observations, in memory of their own."""

    def observe_some(self, matches: Ints, seat: int = 0) -> Observation:
        """These matches' rows of `observe`. A game may do it faster."""
        return rows_of(self.observe(seat), matches)

    def step_alone(self, code: int) -> Observation:
        """`step` and `observe` for a batch of one, without the batch axis. A game may do it faster."""
        self.step(np.array([code]))
        return pick(self.observe(), 0)

    def history(self) -> Any:
        """A copy of what observations depend on besides the game's state, for `restore`."""
        return None

    def restore(self, snapshot: Snapshot, history: Any) -> None:
        self.game.restore(snapshot)

    def as_text(self, match: int) -> str:
        """The picture for the `ansi` render mode, in games that have it."""
        raise DanmakuError(f"{self.game.name} has no text picture")


def map_observation(function: Callable[..., Any], observation: Any, *others: Any) -> Any:
    """Apply a function to an array, or to each array of a dict, with the matching parts of `others`."""
    if isinstance(observation, Mapping):
        return {name: function(part, *(each[name] for each in others)) for name, part in observation.items()}
    return function(observation, *others)


def pick(observations: Observation, row: int) -> Observation:
    """A copy of one row's observation."""
    single: Observation = map_observation(lambda part: part[row].copy(), observations)
    return single


def rows_of(observations: Observation, rows: Ints | slice | int) -> Observation:
    chosen: Observation = map_observation(lambda part: part[rows], observations)
    return chosen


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
