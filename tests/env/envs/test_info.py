"""What `info` holds, in every form."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

from danmaku_env import ENV_IDS, DanmakuError, Outcome, parallel_env
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import SHORT, SURVIVAL, VERSUS, assert_same, play, with_opponent

KEYS = np.random.default_rng(0).integers(256, size=(70, 2))


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_info_always_has_the_same_keys_and_types(env_id):
    single, vector = gymnasium.make(env_id, **SHORT[env_id]), gymnasium.make_vec(env_id, 2, **SHORT[env_id])
    infos, batches = [single.reset()[1]], [vector.reset()[1]]
    for keys in KEYS:
        infos.append(single.step(keys[0])[4])
        batches.append(vector.step(keys)[4])
    [types] = {tuple((name, type(value)) for name, value in info.items()) for info in infos}
    [dtypes] = {tuple((name, array.dtype.kind) for name, array in info.items()) for info in batches}
    assert {kind for _, kind in types} == {np.int64, np.float64} and {kind for _, kind in dtypes} == set(
        "ifb"
    )
    assert infos[-1]["outcome"] and any(info["outcome"].any() for info in batches)


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_the_seed_in_info_plays_an_unseeded_episode_again(env_id, mode):
    keywords = SHORT[env_id] | with_opponent(env_id)
    vector = gymnasium.make_vec(env_id, 2, autoreset_mode=mode, **keywords)
    single = gymnasium.make(env_id, **keywords)
    observations, info = vector.reset()
    seeds = []
    for keys in KEYS:
        if info["frames"][1] == 0:
            seeds.append(info["seed"][1])
            observation = single.reset(seed=seeds[-1])[0]
        assert_same(observations[1], observation)
        observations, *_, info = vector.step(keys)
        observation = single.step(keys[1])[0]
        if info.get("_final_info", [False, False])[1]:
            assert info["final_info"]["seed"][1] == seeds[-1]
    assert len(set(seeds)) == len(seeds) >= 3


def test_the_sb3_env_reports_the_seed_of_the_episode_that_ended():
    env = make_vec_env(SURVIVAL, 1, max_frames=1)
    first = env.seed(0)[0]
    env.reset()
    [info] = env.step(np.zeros(1))[3]
    assert (info["seed"], info["outcome"]) == (first, Outcome.TIMEOUT)
    assert env.unwrapped.reset_infos[0]["seed"] == env.game.seeds[0] != first


def test_the_pettingzoo_env_reports_its_seed_and_outcome():
    env, again = (parallel_env(VERSUS, max_frames=1) for _ in range(2))
    observations, infos = env.reset()
    assert_same(again.reset(seed=infos["player_1"]["seed"]), (observations, infos))
    last = env.step(dict.fromkeys(env.agents, 0))[4]["player_1"]
    assert last == infos["player_1"] | {"frames": 1, "outcome": Outcome.TIMEOUT}
    with pytest.raises(DanmakuError, match="two equal players"):
        parallel_env(SURVIVAL)


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_the_sb3_infos_hold_the_vector_envs_values_and_stay_as_they_were_given(env_id):
    keywords = SHORT[env_id] | ({"opponent": ["cpu", "idle"]} if with_opponent(env_id) else {})
    sb3 = make_vec_env(env_id, 2, **keywords)
    vector = gymnasium.make_vec(env_id, 2, autoreset_mode=AutoresetMode.SAME_STEP, **keywords)
    vector.reset(seed=sb3.seed(0)), sb3.reset()
    for (*_, ended, infos), (*_, arrays) in zip(play(sb3, KEYS), play(vector, KEYS), strict=True):
        for env, info in enumerate(infos):
            source = arrays["final_info"] if ended[env] else arrays
            expected = {name: values[env] for name, values in source.items() if name in vector.infos.names}
            assert {name: info[name] for name in expected} == expected
            assert len(info) == len(expected) + 3 * ended[env]
