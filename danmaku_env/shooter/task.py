"""A shooter game as a learner meets it."""

from abc import abstractmethod
from collections.abc import Mapping
from typing import Any

import numpy as np

from danmaku_env.compiler.records import dtype_of, new_records
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.batch import MAX_THREADS
from danmaku_env.core.controller import controller_from
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup
from danmaku_env.core.task import MAX_FRAME_SKIP, Task, reward_weights
from danmaku_env.shooter.game import ShooterGame
from danmaku_env.shooter.limits import LIMIT_KEYWORDS, Limits
from danmaku_env.shooter.observe.types import OBSERVERS

# For the message when one is given to another shooter.
_GAMES_OF_KEYWORD = {
    **dict.fromkeys(("character", "opponent_character", "rules"), "survival and versus"),
    **dict.fromkeys(("opponent", "rounds_to_win"), "versus"),
    "start_frame": "survival",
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
        repeat = check_number(
            "repeat_action_probability", keywords.get("repeat_action_probability", 0.0), 0, 1
        )
        weights = reward_weights(self.default_weights(name), keywords.get("reward"))
        threads = check_integer("num_threads", keywords.get("num_threads", 1), 1, MAX_THREADS)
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

        self._learners = learners
        self._codes = np.full((self.game.num_matches, 2), BUILT_IN)
        self._seat_reports = new_records(self.game.report_record, (self.game.num_matches, learners))
        self._bind()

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
        """Make the views of the buffers, which a copy or a pickle would turn into separate arrays."""
        self._seat_reports = self._seat_reports.view(dtype_of(self.game.report_record))
        self._reports: Array = self._seat_reports[:, 0]
        # The first seat's observations as `step` wrote them, until `observe` hands them over.
        self._observed: Observation | None = None
        self._observed_revision = -1
        self._observer = self.game.observer(self.obs_type)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_observed": None, "_observer": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()

    @property
    def reports(self) -> Array:
        return self._reports

    def reports_of(self, seat: int) -> Array:
        reports: Array = self._seat_reports[:, seat]
        return reports

    def reset(self, matches: Ints, seeds: Ints) -> None:
        game = self.game
        observed = self._observed if self._observed_revision == game.revision else None
        for seat in range(len(game.seats)):
            self.lineup.reset_seat(seat, matches, seeds)
        observer = None if observed is None else self._observer
        self._observed = game.restart(matches, seeds, self._seat_reports, observer, observed)
        self._observed_revision = game.revision

    def step(self, codes: Ints) -> None:
        self._codes[:, : self._learners] = codes.reshape(len(self._codes), -1)
        if not self._plays_unattended():
            self._step_frame_by_frame()
            return
        observer = self._observer if self._learners == 1 else None
        self._observed = self.game.play(self._codes, self.frame_skip, self._seat_reports, observer)
        self._observed_revision = self.game.revision

    def step_alone(self, code: int) -> Observation:
        if not self._plays_unattended():
            return super().step_alone(code)
        self._codes[0, 0] = code
        out = self.game.play(self._codes, self.frame_skip, self._seat_reports, self._observer)
        return {name: values[0] for name, values in out.items()} if isinstance(out, dict) else out[0]

    def observe(self, seat: int = 0) -> Observation:
        game, observed = self.game, self._observed
        if seat == 0 and observed is not None and self._observed_revision == game.revision:
            self._observed = None
            return observed
        return game.observe(self._observer, seat)

    def observe_some(self, matches: Ints, seat: int = 0) -> Observation:
        return self.game.observe(self._observer, seat, matches)

    def _plays_unattended(self) -> bool:
        return self.on_frame is None and self.lineup.controllers[-1] is None

    def _step_frame_by_frame(self) -> None:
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
            game.play(codes, 1, self._seat_reports, new_step=frame == 0)
            if self.on_frame is not None and playing:
                self.on_frame()
