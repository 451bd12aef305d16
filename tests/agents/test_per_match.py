import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.policies.player import PolicyPlayer
from danmaku_env import DanmakuError, make_game

AGENTS = [("cpu", "versus"), ("random", "survival"), ("random", "pursuit"), ("chaser", "pursuit")]


@pytest.mark.parametrize(("name", "game"), AGENTS)
def test_a_match_that_reset_did_not_name_is_refused(name, game):
    matches, agent = make_game(game, 3), controller(name, game)()
    matches.reset(np.arange(3), np.arange(3))
    agent.reset(np.arange(2), np.arange(2))
    with pytest.raises(DanmakuError, match="must name every match"):
        agent.keys(matches.view())


@pytest.mark.parametrize(("name", "game"), AGENTS)
def test_an_agent_can_go_on_to_a_smaller_batch(name, game):
    keywords = {"max_steps" if game == "pursuit" else "max_frames": 20}
    used = controller(name, game)()
    play_episodes(game, lambda: used, range(3), keywords=keywords)
    fresh = play_episodes(game, controller(name, game), [7], keywords=keywords)
    assert play_episodes(game, lambda: used, [7], keywords=keywords) == fresh


def test_a_policy_that_was_not_reset_says_so():
    player = PolicyPlayer(chooser=None, obs_type="features", frame_skip=1)
    with pytest.raises(DanmakuError, match="reset"):
        player.keys(make_game("pursuit", 2).view())
