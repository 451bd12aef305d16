"""Pursuit as the learner in the hunter's seat meets it."""

from typing import Any

import numpy as np

from danmaku_env.compiler.records import dtype_of
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.arrays import Ints, Observation
from danmaku_env.core.batch import MAX_THREADS
from danmaku_env.core.controller import controller_from
from danmaku_env.core.errors import check_integer, check_name
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup
from danmaku_env.core.task import Task, with_rows
from danmaku_env.pursuit.frame import REWARD_WEIGHTS, WAIT, Report, write_reports
from danmaku_env.pursuit.game import PursuitGame
from danmaku_env.pursuit.kinds import HUNTER, PREY, SEATS, SWEEPER
from danmaku_env.pursuit.observation import observation_space, observe
from danmaku_env.pursuit.setup import SETUP_KEYWORDS, make_setup
from danmaku_env.pursuit.text import picture

_LEARNER_KEYWORDS = ("action_type", "obs_type", "reward", "num_threads")


class PursuitTask(Task):
    game: PursuitGame
    render_modes = ("human", "rgb_array", "ansi")
    info_names = ("frames", "life")

    def __init__(self, game_name: str, num_matches: int, keywords: dict[str, Any]) -> None:
        for keyword in keywords:
            check_name("Pursuit keyword", keyword, (*self.game_keywords(game_name), *_LEARNER_KEYWORDS))
        action_type = check_name("action_type", keywords.get("action_type", "keys"), ["keys", "buttons"])
        threads = check_integer("num_threads", keywords.get("num_threads", 1), 1, MAX_THREADS)
        self.action_type = ACTION_TYPES[action_type]
        self._take_reward(REWARD_WEIGHTS, keywords.get("reward"))
        self._weights = np.array(list(self.weights.values()))
        self.game = PursuitGame(make_setup(keywords), num_matches, threads)
        if callable(obs_type := keywords.get("obs_type", "features")):
            self._take_observation(obs_type, PursuitGame(self.game.setup, num_matches))
        else:
            check_name("obs_type", obs_type, ["features"])
            self.observation_space = observation_space()
        others = [controller_from(name, keywords.get(name)) for name in ("opponent", "sweeper")]
        self.lineup = Lineup(self.game, [None, *others])
        self._everyone = np.arange(self.game.num_matches)
        self._keys = np.full((self.game.num_matches, len(SEATS)), BUILT_IN)
        self._make_reports(dtype_of(Report))

    def game_keywords(self, name: str) -> tuple[str, ...]:
        return (*SETUP_KEYWORDS, "opponent", "sweeper")

    def _bind(self) -> None:
        super()._bind()
        self.codes = self._keys[:, HUNTER]

    def _reset(self, matches: Ints, seeds: Ints, out: Observation | None) -> Observation:
        self._start(matches, seeds)
        return with_rows(out, matches, observe(self.game.batch, HUNTER))

    def _start(self, matches: Ints, seeds: Ints) -> None:
        self.lineup.reset(matches, seeds)
        write_reports(self.game.batch, self._weights, matches, self._game_reports)

    def _step(self, restart: tuple[Ints, Ints] | None, out: Observation | None) -> Observation:
        controllers = self.lineup.controllers
        if controllers[PREY] is None and controllers[SWEEPER] is None:
            self._play(self._keys)
        else:
            before = self.game.batch.copy()
            try:
                self._play_with_controllers()
            except BaseException:
                self.game.batch = before
                raise
        write_reports.call(self.game.batch, self._weights, self._everyone, self._game_reports)
        if restart is not None:
            self._start(*restart)
        return observe(self.game.batch, HUNTER)

    def _play_with_controllers(self) -> None:
        """The hunter's frame, then one for each unit that a Controller moves."""
        seats = [seat for seat in (PREY, SWEEPER) if self.lineup.controllers[seat] is not None]
        keys = self._keys.copy()
        keys[:, seats] = 0
        self._play(keys)
        # They are asked equally often in every step, so that no match depends on the rest of its batch.
        for _ in range(np.isin(self.game.setup.layout.units[:, 0], seats).sum()):
            keys = self.lineup.keys()
            behind = self.game.playing & (self.game.batch.matches["mover"] != 0)
            if behind.any():
                keys[:, HUNTER] = np.where(behind, 0, WAIT)
                self._play(keys)

    def _play(self, keys: Ints) -> None:
        self.game.play(keys)
        if self.on_frame is not None:
            self.on_frame()

    def as_text(self, match: int) -> str:
        return picture(self.game.batch, match)
