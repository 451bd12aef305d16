"""Scoring agents during a run, on seeds that neither training nor a benchmark from seed 0 meets."""

import statistics

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.training.envs import SELF_PLAY_BASELINE, opponent_maker
from danmaku_agents.training.settings import Settings
from danmaku_env.core.controller import ControllerMaker

FIRST_VALIDATION_SEED = 10**12
_BATCH_SIZE = 256


class Validation:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        opponent = settings.opponent or (SELF_PLAY_BASELINE if settings.self_play else None)
        self._opponent = opponent_maker(opponent, settings.env)
        self.measure = {
            "survival": "frames survived",
            "versus": f"% won against {opponent or 'cpu'}",
            "pursuit": "% won",
        }[settings.env]

    def score(self, agent: ControllerMaker) -> float:
        settings = self._settings
        seeds = range(FIRST_VALIDATION_SEED, FIRST_VALIDATION_SEED + settings.param["validation_episodes"])
        episodes = play_episodes(
            settings.env, agent, seeds, opponent=self._opponent, keywords=settings.set, batch_size=_BATCH_SIZE
        )
        if settings.env == "survival":
            return statistics.fmean(episode.frames for episode in episodes)
        return statistics.fmean(100 * (episode.outcome == "win") for episode in episodes)
