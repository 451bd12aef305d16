import gymnasium
import numpy as np
import pytest
from stable_baselines3.common.env_util import make_vec_env as make_dummy_vec_env
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

import danmaku_agents
from danmaku_agents.evaluation import play_episodes
from danmaku_env import ENV_IDS, DanmakuError
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.sb3 import make_vec_env

SURVIVAL = ENV_IDS["survival"]


@pytest.mark.parametrize("action_type", ["keys", "buttons"])
def test_a_plain_loop_plays_the_benchmarks_episodes(action_type):
    env = gymnasium.make(SURVIVAL, action_type=action_type)
    agent, frames = danmaku_agents.make("random", env), []
    for seed in (3, 3, 4):
        (observation, _), done = env.reset(seed=seed), False
        while not done:
            action, _ = agent.predict(observation)
            observation, _, done, _, info = env.step(action)
        assert action in env.action_space
        frames.append(info["frames"])
    episodes = play_episodes("survival", danmaku_agents.controller("random"), [3, 3, 4])
    assert frames == [episode.frames for episode in episodes]


@pytest.mark.parametrize(
    "make",
    [
        lambda env_id: make_vec_env(env_id, 2, map="open"),
        lambda env_id: make_dummy_vec_env(env_id, 2, env_kwargs={"map": "open"}),
        lambda env_id: Monitor(gymnasium.make(env_id, map="open")),
    ],
    ids=["native", "dummy", "single"],
)
def test_evaluate_policy_takes_a_baseline(make):
    env = make(ENV_IDS["pursuit"])
    _, lengths = evaluate_policy(danmaku_agents.make("tactician", env), env, 4, return_episode_rewards=True)
    assert lengths == [5] * 4


def test_a_vector_env_gets_an_action_for_each_env():
    env = gymnasium.make_vec(SURVIVAL, 3)
    agent = danmaku_agents.make("tapper", env)
    env.reset(seed=0)
    pressed = [env.step(agent.predict(None)[0]) and env.game.applied_keys[:, 0] for _ in range(2)]
    assert np.array(pressed).tolist() == [[1, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize("action_type", ["keys", "buttons", "moves"])
def test_in_barrage_an_agent_only_moves_and_lasts_as_long_as_in_a_benchmark(action_type):
    env = gymnasium.make(ENV_IDS["barrage"], action_type=action_type)
    agent = danmaku_agents.make("random", env)
    (observation, _), done, pressed = env.reset(seed=3), False, set()
    while not done:
        observation, _, done, _, info = env.step(agent.predict(observation)[0])
        pressed.add(env.unwrapped.game.applied_keys.item(0))
    assert len(pressed) > 1
    assert not any(keys & 3 for keys in pressed)
    assert action_type != "moves" or pressed <= set(MOVE_KEYS.tolist())
    [episode] = play_episodes("barrage", "random", [3], keywords={"split": "train"})
    assert info["frames"] == episode.frames


def test_what_cannot_work_is_refused():
    with pytest.raises(DanmakuError, match="factored"):
        danmaku_agents.make("dodger", gymnasium.make(SURVIVAL, action_type="factored"))
    with pytest.raises(DanmakuError, match="needs a danmaku env"):
        danmaku_agents.make("dodger", gymnasium.make("CartPole-v1"))
