"""Agents under a frame skip, a delay or a hold."""

import gymnasium
import numpy as np
import pytest
from stable_baselines3.common.atari_wrappers import MaxAndSkipEnv

import danmaku_agents
from danmaku_env import ENV_IDS
from danmaku_env.sb3 import make_vec_env
from tests.agents.shooter.helpers import play

BARRAGE = ENV_IDS["barrage"]
EPISODES = 8


def mean_frames(agent, **keywords):
    env = gymnasium.make_vec(BARRAGE, EPISODES, **keywords)
    bound, frames = danmaku_agents.make(agent, env), np.zeros(EPISODES)
    env.reset(seed=0)
    while not frames.all():
        _, _, terminated, truncated, _ = env.step(bound.predict()[0])
        ended = (terminated | truncated) & (frames == 0)
        frames[ended] = env.unwrapped.game.frames[ended]
    return frames.mean()


@pytest.mark.parametrize("keywords", [{"frame_skip": 4}, {"action_delay": 6, "action_hold": 4}], ids=str)
def test_the_planner_keeps_its_lead_over_reflex(keywords):
    assert mean_frames("planner", **keywords) > 950 > mean_frames("reflex", **keywords) > 550


@pytest.mark.parametrize(
    "make",
    [
        lambda: make_vec_env(BARRAGE, 1, frame_skip=6),
        lambda: MaxAndSkipEnv(gymnasium.make(BARRAGE, frame_skip=2), 3),
        lambda: gymnasium.wrappers.MaxAndSkipObservation(gymnasium.make(BARRAGE), 6),
    ],
)
def test_a_controller_is_told_the_whole_skip(make):
    class Listener:
        def reset(self, matches, seeds):
            pass

        def keys(self, view):
            self.skip = view.frame_skip
            return np.zeros(1, np.uint8)

    env, listener = make(), Listener()
    env.reset()
    danmaku_agents.make(listener, env).predict()
    assert listener.skip == 6


@pytest.mark.parametrize("name", ["wide-dodger", "steering", "tactician", "planner", "reflex"])
def test_limits_work_in_a_duel_and_do_not_tie_matches_together(name):
    keywords = {"game": "versus", "difficulty": "lunatic", "action_delay": 30, "action_hold": 60}
    together = play(danmaku_agents.controller(name)(), [1, 2], 400, **keywords)
    assert (together[:, 1:] == play(danmaku_agents.controller(name)(), [2], 400, **keywords)).all()


def test_reflex_bombs_once_for_one_trap_under_a_delay():
    keys = play(danmaku_agents.controller("reflex")(), range(4), 2500, difficulty="lunatic", action_delay=6)
    spacings = np.concatenate([np.diff(np.flatnonzero(each & 2)) for each in keys.T])
    assert len(spacings) and spacings.min() > 6
