import warnings

import gymnasium
import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test, state_test
from pettingzoo.utils import parallel_to_aec

from danmaku_agents import controller
from danmaku_env import DanmakuError, Outcome, parallel_env
from tests.env.envs.helpers import BLITZ
from tests.env.shooter.helpers import wandering_keys


@pytest.mark.parametrize(
    "keywords",
    [
        {},
        {"id": BLITZ, "obs_type": "entities", "action_type": "factored", "frame_skip": 20, "frame_stack": 2},
    ],
)
def test_pettingzoos_own_tests_pass(keywords):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        parallel_api_test(parallel_env(**keywords), num_cycles=300)
        parallel_seed_test(lambda: parallel_env(**keywords))


def test_it_is_the_versus_env_and_zero_sum():
    env, single = parallel_env(), gymnasium.make("Danmaku/Versus-v1", opponent=controller("idle"))
    env.reset(seed=4), single.reset(seed=4)
    keys = iter(wandering_keys(0, 36_000))
    while env.agents:
        observations, rewards, terminated, _, infos = env.step(
            {"player_0": (word := next(keys)), "player_1": 0}
        )
        observation, reward, *_ = single.step(word)
        assert (observations["player_0"] == observation).all()
        assert rewards == {"player_0": reward, "player_1": -reward}
    assert all(terminated.values())
    assert {info["outcome"] for info in infos.values()} == {Outcome.WIN, Outcome.LOSS}


def test_the_state_is_both_agents_features_whatever_they_observe():
    env, pictures = parallel_env(), parallel_env(obs_type="pixels", frame_stack=2)
    for each in (pictures, env):
        each.reset(seed=0)
        observations = each.step({"player_0": 0x80, "player_1": 0x40})[0]
    assert pictures.state() in pictures.state_space
    assert (pictures.state() == np.concatenate(list(observations.values()))).all()
    state_test(parallel_to_aec(env), parallel_env(), num_cycles=3)


def test_max_cycles_truncates():
    env = parallel_env(frame_skip=2)
    env.max_cycles = 2
    env.reset(options={"unknown": 1})
    assert [env.step(dict.fromkeys(env.agents, 0))[3]["player_1"] for _ in range(2)] == [False, True]
    assert env.agents == []


def test_a_missing_action_is_named():
    env = parallel_env()
    env.reset()
    with pytest.raises(DanmakuError, match="action for player_1"):
        env.step({"player_0": 0})


def test_it_has_the_seeded_np_random_that_supersuit_draws_from():
    env = parallel_env()
    draws = [env.reset(seed=seed) and env.unwrapped.np_random.random() for seed in (1, 1, None, 2)]
    assert draws[0] == draws[1] and len(set(draws)) == 3
