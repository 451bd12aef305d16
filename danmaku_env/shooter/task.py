"""A shooter game as a learner meets it."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from danmaku_env.compiler.records import dtype_of
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.batch import MAX_THREADS
from danmaku_env.core.controller import controller_from
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup
from danmaku_env.core.task import MAX_FRAME_SKIP, Task, map_observation, reward_weights
from danmaku_env.shooter.game import ShooterGame
from danmaku_env.shooter.limits import LIMIT_KEYWORDS, Limits
from danmaku_env.shooter.observe.types import OBSERVERS

# For the message when one is given to another shooter.
_GAMES_OF_KEYWORD = {
    **dict.fromkeys(("character", "opponent_character", "rules"), "survival and versus"),
    **dict.fromkeys(("opponent", "rounds_to_win"), "versus"),
    "start_frame": "survival",
    **dict.fromkeys(("levels", "num_levels", "start_level"), "barrage"),
}
_LEARNER_KEYWORDS = (
    "action_type",
    "obs_type",
    "frame_skip",
    "repeat_action_probability",
    "reward",
    "num_threads",
    "frame_stack",  # which the env forms see to
)


class ShooterTask(Task):
    game: ShooterGame
    is_armed: bool
    extra_info_names: tuple[str, ...] = ()  # fields that the game's report adds to Report

    def __init__(self, name: str, num_matches: int, keywords: Mapping[str, Any], learners: int = 1) -> None:
        """With two `learners`, both seats take actions and get reports and observations."""
        self._check_keywords(name, keywords)
        self.action_type = ACTION_TYPES[
            check_name("action_type", keywords.get("action_type", "keys"), ACTION_TYPES)
        ]
        if self.action_type.name == "moves" and self.is_armed:
            raise DanmakuError(f"the action_type 'moves' cannot shoot, so it is for barrage, not {name}")
        self.obs_type = check_name("obs_type", keywords.get("obs_type", "features"), OBSERVERS)
        self.frame_skip = check_integer("frame_skip", keywords.get("frame_skip", 1), 1, MAX_FRAME_SKIP)
        self.repeat_action_probability = repeat = check_number(
            "repeat_action_probability", keywords.get("repeat_action_probability", 0.0), 0, 1
        )
        self.weights = weights = reward_weights(self.default_weights(name), keywords.get("reward"))
        self.num_threads = threads = check_integer(
            "num_threads", keywords.get("num_threads", 1), 1, MAX_THREADS
        )
        terms = (f"reward_{term}" for term in weights)
        self.info_names = ("frames", "life", "bullets", *self.extra_info_names, *terms)

        self.game = self.make_game(name, num_matches, keywords, threads, Limits.from_keywords(keywords))
        self.observation_space = self.game.observer(self.obs_type).space()
        rules = self.game.rules[0]
        rules.repeat_probability, rules.sticky_seats = repeat, learners if repeat else 0
        for term, weight in weights.items():
            rules.weights[term] = weight
        opponent = controller_from("opponent", keywords.get("opponent"))
        self.lineup = Lineup(self.game, [None, opponent][: len(self.game.seats)])

        self.learners = learners
        self._codes = np.full((self.game.num_matches, 2), BUILT_IN)
        self._make_reports(dtype_of(self.game.report_record))

    def game_keywords(self, name: str) -> tuple[str, ...]:
        """A game adds its own."""
        return LIMIT_KEYWORDS

    @abstractmethod
    def default_weights(self, name: str) -> Mapping[str, float]: ...

    @abstractmethod
    def make_game(
        self, name: str, num_matches: int, keywords: Mapping[str, Any], threads: int, limits: Limits
    ) -> ShooterGame: ...

    def _check_keywords(self, name: str, keywords: Mapping[str, Any]) -> None:
        known = (*self.game_keywords(name), *_LEARNER_KEYWORDS)
        for keyword in keywords:
            if keyword not in known and keyword in _GAMES_OF_KEYWORD:
                raise DanmakuError(f"the keyword {keyword!r} is for {_GAMES_OF_KEYWORD[keyword]}, not {name}")
            check_name(f"{name} keyword", keyword, known)

    def _bind(self) -> None:
        super()._bind()
        self._seat_reports = self.reports.reshape(-1, self.learners)
        self._learner_codes = self._codes[:, : self.learners]
        self._observer = self.game.observer(self.obs_type)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_observer": None}

    def reset(self, matches: Ints, seeds: Ints, out: Observation | None = None) -> Observation:
        self.lineup.reset_controllers(matches, seeds)
        observations: Observation = self.game.restart(matches, seeds, self._seat_reports, self._observer, out)
        return observations

    def step(self, codes: Ints, restart: tuple[Ints, Ints] | None = None) -> Observation:
        self._learner_codes[:] = codes.reshape(-1, self.learners)
        if self.on_frame is not None or self.lineup.controllers[-1] is not None:
            out = self._step_frame_by_frame()
            return out if restart is None else self.reset(*restart, out)
        observations: Observation = self.game.play(
            self._codes, self.frame_skip, self._seat_reports, self._observer, restart
        )
        return observations

    def observe(self) -> Observation:
        seats = [self.game.observe(self._observer, seat) for seat in range(self.learners)]
        observations: Observation = seats[0] if self.learners == 1 else map_observation(_interleaved, *seats)
        return observations

    def _step_frame_by_frame(self) -> Observation:
        """If the opponent fails in a later frame of the step, the earlier ones are taken back."""
        game, codes = self.game, self._codes.copy()
        has_opponent = self.lineup.controllers[-1] is not None
        before = game.snapshot() if has_opponent and self.frame_skip > 1 else None
        for frame in range(self.frame_skip):
            playing = game.playing.any()
            if has_opponent and playing:
                try:
                    codes[:, 1] = self.lineup.keys()[:, 1]
                except BaseException:
                    if before is not None:
                        game.restore(before)
                    raise
            observer = self._observer if frame == self.frame_skip - 1 else None
            observations: Observation = game.play(codes, 1, self._seat_reports, observer, new_step=frame == 0)
            if self.on_frame is not None and playing:
                self.on_frame()
        return observations


def _interleaved(*seats: Array) -> Array:
    return np.stack(seats, axis=1).reshape(-1, *seats[0].shape[1:])
