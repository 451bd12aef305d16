"""Reaching single envs of the native vector envs."""

import gymnasium
import numpy as np
import pytest

from danmaku_env import DanmakuError
from danmaku_env.games import ENV_IDS
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import PURSUIT, SHORT, SURVIVAL, assert_same


def test_call_and_get_attr_answer_as_sync_does():
    native, sync = (gymnasium.make_vec(PURSUIT, 3, mode, render_mode="ansi") for mode in (None, "sync"))
    for env in (native, sync):
        env.reset(seed=5)
        env.reset(seed=[None, 1, None])
        env.set_attr("label", ["a", "b", "c"])
    assert native.np_random_seed == sync.np_random_seed == (5, 1, 7)
    for name in ("np_random_seed", "action_space", "observation_space", "frame_skip", "render", "label"):
        assert native.get_attr(name) == sync.get_attr(name)
    np.testing.assert_equal(native.call("reset", seed=2), sync.call("reset", seed=2))
    with pytest.raises(AttributeError):
        native.get_attr("missing")


def test_the_seeds_of_an_unseeded_vector_env_start_it_again():
    env = gymnasium.make_vec(PURSUIT, 2)
    first = env.reset()
    assert_same(env.reset(seed=env.np_random_seed), first)


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_a_keyword_cannot_be_set_later(env_id):
    env = make_vec_env(env_id, 2)
    for name in ("frame_skip", "frame_stack", "reward", "num_envs", *env.game.settings()):
        with pytest.raises(DanmakuError, match=f"{name} is fixed"):
            env.set_attr(name, 4)
    assert env.get_attr("frame_skip") == [1, 1]


def test_nor_can_a_keyword_that_is_not_in_use():
    with pytest.raises(DanmakuError, match="patterns is fixed"):
        make_vec_env(ENV_IDS["barrage"], frame_stack=2).set_attr("patterns", "mine.xml")
    with pytest.raises(DanmakuError, match="opponent is fixed"):
        make_vec_env(ENV_IDS["versus"], 2, opponent="self").set_attr("opponent", "planner")


def test_set_attr_keeps_to_its_indices():
    env = make_vec_env(SURVIVAL, 3)
    env.set_attr("label", "last", indices=-1)
    assert not env.has_attr("label") and env.get_attr("label", 2) == ["last"]
    env.set_attr("label", "other", indices=[0, 1])
    assert env.get_attr("label") == ["other", "other", "last"]
    with pytest.raises(DanmakuError, match="whole batch"):
        env.set_attr("render_mode", "rgb_array", indices=[0])
    with pytest.raises(DanmakuError, match="index"):
        env.set_attr("label", "none", indices=[3])


def test_env_method_resets_only_the_envs_that_it_names():
    env = make_vec_env(SURVIVAL, 2, max_frames=5, obs_type="pixels", frame_stack=2)
    env.reset()
    for _ in range(3):
        env.step(np.zeros(2))
    [(observation, info)] = env.env_method("reset", seed=9, indices=[0])
    assert observation in env.observation_space and info["seed"] == 9
    assert env.game.frames.tolist() == [0, 3]
    infos = [env.step(np.zeros(2))[3] for _ in range(5)]
    assert infos[1][1]["episode"]["l"] == infos[4][0]["episode"]["l"] == 5


def test_a_method_of_the_batch_needs_every_env():
    env = make_vec_env(SURVIVAL, 2)
    observations = env.reset()
    snapshot = env.env_method("snapshot")[0]
    env.step(np.zeros(2))
    with pytest.raises(DanmakuError, match="whole batch"):
        env.env_method("restore", snapshot, indices=[0])
    assert_same(env.env_method("restore", snapshot)[0], observations)


def test_without_step_infos_only_an_ending_has_an_info():
    full, lean = (make_vec_env(SURVIVAL, 2, 0, step_infos=each, **SHORT[SURVIVAL]) for each in (True, False))
    full.reset(), lean.reset()
    endings = 0
    for _ in range(30):
        (*expected, whole), (*step, infos) = full.step(np.zeros(2)), lean.step(np.zeros(2))
        assert_same(step, expected)
        for ended, info, wanted in zip(step[2], infos, whole, strict=True):
            assert_same(info, wanted | {"episode": info["episode"]} if ended else {})
        endings += step[2].sum()
    assert endings >= 2
