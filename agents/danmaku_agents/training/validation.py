"""Scoring agents during a run, on seeds that neither training nor a benchmark from seed 0 meets."""

import statistics

import numpy as np

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.training.envs import SELF_PLAY_BASELINE, opponent_maker
from danmaku_agents.training.settings import Settings
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import make_game

FIRST_VALIDATION_SEED = 10**12
_BATCH_SIZE = 256
_REHEARSED_MATCHES, _REHEARSED_FRAMES = 2, 3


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

    def rehearse(self, agent: ControllerMaker) -> None:
        """Raise if this agent or the opponent cannot play the first frames."""
        game = make_game(self._settings.env, _REHEARSED_MATCHES, **self._settings.set)
        lineup = Lineup(game, [maker() for maker in (agent, self._opponent) if maker is not None])
        matches = np.arange(_REHEARSED_MATCHES)
        lineup.reset(matches, FIRST_VALIDATION_SEED + matches)
        for _ in range(_REHEARSED_FRAMES):
            if game.playing.any():
                game.advance(lineup.keys())

    def score(self, agent: ControllerMaker) -> float:
        settings = self._settings
        seeds = range(FIRST_VALIDATION_SEED, FIRST_VALIDATION_SEED + settings.param["validation_episodes"])
        episodes = play_episodes(
            settings.env, agent, seeds, opponent=self._opponent, keywords=settings.set, batch_size=_BATCH_SIZE
        )
        if settings.env == "survival":
            return statistics.fmean(episode.frames for episode in episodes)
        return statistics.fmean(100 * (episode.outcome == "win") for episode in episodes)
