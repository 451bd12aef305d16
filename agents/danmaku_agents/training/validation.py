"""Scoring agents during a run, on seeds that neither training nor a benchmark from seed 0 meets."""

import statistics

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.learner_keywords import LEARNER_KEYWORDS
from danmaku_agents.training.envs import opponent_maker
from danmaku_agents.training.settings import Settings
from danmaku_env.core.controller import ControllerMaker

FIRST_VALIDATION_SEED = 10**12
_BATCH_SIZE = 256


class Validation:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        opponent = settings.validation_opponent or None
        self._opponent = opponent_maker(opponent, settings.env)
        game = settings.game
        against = f" against {opponent or game.built_in_player}" if game.is_duel else ""
        self.measure = f"% won{against}" if game.can_win else "frames survived"
        # Whole episodes, as a benchmark plays them.
        unused = ("start_frame", *LEARNER_KEYWORDS)
        self._keywords = {name: value for name, value in settings.keywords.items() if name not in unused}
        if game.has_levels and not self._keywords.get("patterns"):
            self._keywords["split"] = "train"  # choosing a checkpoint on test levels would leak them

    def score(self, agent: ControllerMaker, count: int | None = None) -> float:
        settings = self._settings
        seeds = range(FIRST_VALIDATION_SEED, FIRST_VALIDATION_SEED + (count or settings.validation_episodes))
        episodes = play_episodes(
            settings.env,
            agent,
            seeds,
            opponent=self._opponent,
            keywords=self._keywords,
            batch_size=_BATCH_SIZE,
        )
        if not settings.game.can_win:
            return statistics.fmean(episode.frames for episode in episodes)
        return statistics.fmean(100 * (episode.outcome == "win") for episode in episodes)
