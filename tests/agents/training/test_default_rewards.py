"""The envs' default rewards must not pay for giving up."""

import gymnasium
import numpy as np
import pytest

import danmaku_agents
from danmaku_env import ENV_IDS
from danmaku_env.core.keys import DOWN, LEFT, RIGHT, UP
from tests.env.envs.helpers import Holder

CORNERS = [DOWN | LEFT, DOWN | RIGHT, UP | LEFT, UP | RIGHT]


def returns(game, agent, episodes):
    keywords = {} if game == "pursuit" else {"frame_skip": 2}
    env = gymnasium.make_vec(ENV_IDS[game], episodes, **keywords)
    player = danmaku_agents.make(agent, env)
    observations, _ = env.reset(seed=0)
    totals, playing = np.zeros(episodes), np.ones(episodes, dtype=bool)
    while playing.any():
        observations, rewards, terminated, truncated, _ = env.step(player.predict(observations)[0])
        totals += rewards * playing
        playing &= ~(terminated | truncated)
    return totals


@pytest.mark.parametrize("game", ENV_IDS)
def test_dying_early_or_hiding_in_a_corner_earns_less_than_playing_well(game):
    playing_well = returns(game, f"ppo-{game}", 3)
    for word in (0, UP, *CORNERS):
        assert returns(game, Holder(word), 3).max() < playing_well.min()
