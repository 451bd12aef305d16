"""Survival and Versus as a learner meets them."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.batch import MAX_THREADS
from danmaku_env.core.controller import controller_from
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup
from danmaku_env.core.records import dtype_of, new_records
from danmaku_env.core.task import MAX_FRAME_SKIP, Task, reward_weights
from danmaku_env.shooter import kernel
from danmaku_env.shooter.game import ShooterGame
from danmaku_env.shooter.keywords import WORLD_KEYWORDS, World
from danmaku_env.shooter.observe.features import FEATURE_NAMES, Features
from danmaku_env.shooter.observe.types import observer_for, thread_memory
from danmaku_env.shooter.rewards import DEFAULT_WEIGHTS, Report

_LEARNER_KEYWORDS = (
    "action_type",
    "obs_type",
    "frame_skip",
    "repeat_action_probability",
    "reward",
    "num_threads",
)
_VERSUS_KEYWORDS = ("opponent", "rounds_to_win")


class ShooterTask(Task):
    game: ShooterGame

    def __init__(self, name: str, num_matches: int, keywords: Mapping[str, Any], learners: int = 1) -> None:
        """With two `learners`, both seats take actions and get reports and observations."""
        _check_keywords(name, keywords)
        self.action_type = ACTION_TYPES[
            check_name("action_type", keywords.get("action_type", "keys"), ACTION_TYPES)
        ]
        self.obs_type = keywords.get("obs_type", "features")
        self.observation_space = observer_for(self.obs_type).space()
        self.frame_skip = check_integer("frame_skip", keywords.get("frame_skip", 1), 1, MAX_FRAME_SKIP)
        repeat = check_number(
            "repeat_action_probability", keywords.get("repeat_action_probability", 0.0), 0, 1
        )
        weights = reward_weights(DEFAULT_WEIGHTS[name], keywords.get("reward"))
        threads = check_integer("num_threads", keywords.get("num_threads", 1), 1, MAX_THREADS)
        self.info_names = ("frames", "life", "bullets", *(f"reward_{term}" for term in weights))

        self.game = ShooterGame(World.from_keywords(name, keywords), num_matches, threads)
        rules = self.game.rules[0]
        rules.repeat_probability, rules.sticky_seats = repeat, learners if repeat else 0
        for term, weight in weights.items():
            rules.weights[term] = weight
        opponent = controller_from("opponent", keywords.get("opponent"))
        self.lineup = Lineup(self.game, [None, opponent][: len(self.game.seats)])

        count = self.game.num_matches
        self._learners = learners
        self._codes = np.full((count, 2), BUILT_IN)
        self._seat_reports = new_records(Report, (count, learners))
        # `features` is written by the call that plays, while the match is still in the processor's cache.
        self._vectors = np.zeros(
            (count, learners * (self.obs_type == "features"), len(FEATURE_NAMES)), np.float32
        )
        self._bind()

    def _bind(self) -> None:
        """Make the views of the buffers, which a copy or a pickle would turn into separate arrays."""
        self._seat_reports = self._seat_reports.view(dtype_of(Report))
        self._reports: Array = self._seat_reports[:, 0]
        self._features = self._vectors.view(dtype_of(Features))[..., 0]
        self._features_moment = -1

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
        up_to_date = self._features_moment == game.moment or len(matches) == game.num_matches
        self.lineup.reset(matches, seeds)
        for match in matches.tolist():
            one = slice(match, match + 1)
            setting = (game.matches[one], game.rules, thread_memory.scratch, self._codes[one])
            kernel.play(*setting, 0, True, self._seat_reports[one], self._features[one])
        if up_to_date:
            self._features_moment = game.moment

    def step(self, codes: Ints) -> None:
        self._codes[:, : self._learners] = codes.reshape(len(self._codes), -1)
        if self._plays_unattended():
            self.game.play(self._codes, self.frame_skip, True, self._seat_reports, self._features)
        else:
            self._step_frame_by_frame()
        self._features_moment = self.game.moment

    def step_alone(self, code: int) -> Observation:
        if not (self._vectors.size and self._plays_unattended()):
            return super().step_alone(code)
        game, codes = self.game, self._codes
        codes[0, 0] = code
        self._features_moment = game.moment = game.moment + 1
        scratch = thread_memory.scratch
        kernel.play.call(
            game.matches,
            game.rules,
            scratch,
            codes,
            self.frame_skip,
            True,
            self._seat_reports,
            self._features,
        )
        vector: Array = self._vectors[0, 0].copy()
        return vector

    def observe(self, seat: int = 0) -> Observation:
        game = self.game
        if self._vectors.size and self._features_moment == game.moment:
            return self._vectors[:, seat].copy()
        return observer_for(self.obs_type).observe(game.matches, game.rules, seat, game.threads)

    def _plays_unattended(self) -> bool:
        return self.on_frame is None and self.lineup.controllers[-1] is None

    def _step_frame_by_frame(self) -> None:
        """If the opponent fails in a later frame of the step, the earlier ones are taken back."""
        game, codes = self.game, self._codes.copy()
        has_opponent = self.lineup.controllers[-1] is not None
        before = game.snapshot() if has_opponent and self.frame_skip > 1 else None
        unobserved = new_records(Features, (game.num_matches, 0))
        for frame in range(self.frame_skip):
            playing = game.playing.any()
            if has_opponent and playing:
                try:
                    codes[:, 1] = self.lineup.keys()[:, 1]
                except BaseException:
                    if before is not None:
                        game.restore(before)
                    raise
            last = frame == self.frame_skip - 1
            game.play(codes, 1, frame == 0, self._seat_reports, self._features if last else unobserved)
            if self.on_frame is not None and playing:
                self.on_frame()


def _check_keywords(name: str, keywords: Mapping[str, Any]) -> None:
    for keyword in keywords:
        if keyword in _VERSUS_KEYWORDS and name != "versus":
            raise DanmakuError(f"the keyword {keyword!r} is for versus, not {name}")
        check_name(f"{name} keyword", keyword, [*WORLD_KEYWORDS, *_LEARNER_KEYWORDS, *_VERSUS_KEYWORDS])
