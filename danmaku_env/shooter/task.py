"""A shooter game as a learner meets it."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from danmaku_env.compiler.records import dtype_of
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Ints, Observation
from danmaku_env.core.batch import MAX_THREADS
from danmaku_env.core.controller import Controller, controller_from
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup, ask
from danmaku_env.core.task import LEARNER_DEFAULTS, MAX_FRAME_SKIP, Task
from danmaku_env.shooter.game import Orders, ShooterGame
from danmaku_env.shooter.limits import LIMIT_KEYWORDS, Limits

# For the message when one is given to another shooter.
_GAMES_OF_KEYWORD = {
    **dict.fromkeys(("character", "opponent_character", "rules"), "survival, versus and blitz"),
    **dict.fromkeys(("opponent", "rounds_to_win"), "versus and blitz"),
    "start_frame": "survival",
    **dict.fromkeys(("levels", "num_levels", "start_level"), "barrage"),
}


class ShooterTask(Task):
    game: ShooterGame
    is_armed: bool
    extra_info_names: tuple[str, ...] = ()  # fields that the game's report adds to Report

    def __init__(self, name: str, num_matches: int, keywords: Mapping[str, Any], learners: int = 1) -> None:
        """With two `learners`, both seats take actions and get reports and observations."""
        self._check_keywords(name, keywords)
        given = LEARNER_DEFAULTS | dict(keywords)
        self.action_type = ACTION_TYPES[check_name("action_type", given["action_type"], ACTION_TYPES)]
        if self.action_type.name == "moves" and self.is_armed:
            raise DanmakuError(f"the action_type 'moves' cannot shoot, so it is for barrage, not {name}")
        self.frame_skip = check_integer("frame_skip", given["frame_skip"], 1, MAX_FRAME_SKIP)
        repeat = check_number("repeat_action_probability", given["repeat_action_probability"], 0, 1)
        threads = check_integer("num_threads", given["num_threads"], 1, MAX_THREADS)
        self.info_names = ("frames", "life", "bullets", *self.extra_info_names)
        self._take_reward(self.default_weights(name), given["reward"])

        self.game = self.make_game(name, num_matches, keywords, threads, Limits.from_keywords(keywords))
        if callable(obs_type := given["obs_type"]):
            # A curriculum's callable must not be asked for the levels of a trial.
            plain = {key: value for key, value in keywords.items() if not callable(value)}
            self._take_observation(obs_type, self.make_game(name, num_matches, plain, 1, self.game.limits))
        else:
            self.obs_type, self.observation_space = obs_type, self.game.observer(obs_type).space()
        rules = self.game.rules[0]
        rules.repeat_probability, rules.sticky_seats = repeat, learners if repeat else 0
        for term, weight in self.weights.items():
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
        known = (*self.game_keywords(name), *LEARNER_DEFAULTS)
        for keyword in keywords:
            if keyword not in known and keyword in _GAMES_OF_KEYWORD:
                raise DanmakuError(f"the keyword {keyword!r} is for {_GAMES_OF_KEYWORD[keyword]}, not {name}")
            check_name(f"{name} keyword", keyword, known)

    def _bind(self) -> None:
        super()._bind()
        game, codes = self.game, self._codes
        self.codes, self._opponent_codes = codes[:, : self.learners].reshape(-1), codes[:, 1]
        reports = self._game_reports.view(dtype_of(game.report_record)).reshape(-1, self.learners)
        observer = None if callable(self.obs_type) else game.observer(self.obs_type)
        self._whole_step = Orders(codes, self.frame_skip, reports, observer)
        first, later = game.orders(codes), game.orders(codes, is_new=False)
        last = Orders(codes, 1, reports, observer, is_new=self.frame_skip == 1)
        self._each_frame = [*[first, *[later] * self.frame_skip][: self.frame_skip - 1], last]
        self._backup: tuple[Callable[[], None], Callable[[], None]] | None = None

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | dict.fromkeys(("_whole_step", "_each_frame", "_backup"))

    def _reset(self, matches: Ints, seeds: Ints, out: Observation | None) -> Any:
        self.lineup.reset_controllers(matches, seeds)
        return self.game.restart(matches, seeds, self._whole_step, out)

    def _step(self, restart: tuple[Ints, Ints] | None, out: Observation | None) -> Any:
        opponent = self.lineup.controllers[-1]
        if opponent is None and self.on_frame is None:
            return self.game.play(self._whole_step, out, restart)
        if opponent is None or self.frame_skip == 1:
            out = self._play_each_frame(opponent, out)
        else:
            save, take_back = self._backup = self._backup or self.game.backup()
            save()
            try:
                out = self._play_each_frame(opponent, out)
            except BaseException:  # the opponent may fail after the step's first frames have been played
                take_back()
                self.game.revision += 1
                raise
        return out if restart is None else self._reset(*restart, out)

    def _play_each_frame(self, opponent: Controller | None, out: Observation | None) -> Any:
        game = self.game
        for orders in self._each_frame:
            view = game.view(len(game.seats) - 1)
            is_playing = 1 in view.playing.tobytes()  # which is far quicker than `any`
            if is_playing and opponent is not None:
                self._opponent_codes[:] = ask(opponent, view, game.num_matches)
            observations = game.play(orders, out)
            if is_playing and self.on_frame is not None:
                self.on_frame()
        return observations
