from pathlib import Path

import gymnasium as gym
import pytest
from stable_baselines3 import A2C, DQN
from stable_baselines3.common import env_util
from stable_baselines3.common.atari_wrappers import MaxAndSkipEnv
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

from danmaku_agents import controller
from danmaku_agents.policies.provenance import training_in_zip
from danmaku_agents.policies.sb3_record import ZipRecord
from danmaku_env import DanmakuError
from danmaku_env.sb3 import make_vec_env

BARRAGE = "Danmaku/Barrage-v0"
STORED = Path(__file__).parents[2] / "stored"


def single(frame_skip=1, **keywords):
    return gym.make(BARRAGE, frame_skip=frame_skip, max_frames=20, **keywords)


def trained(env, callback=None):
    return A2C("MlpPolicy", env, n_steps=4, policy_kwargs={"net_arch": []}).learn(16, callback)


def saved(model, folder):
    model.save(folder / "model.zip")
    return folder / "model.zip"


def moved(model, env, **keywords):
    model.set_env(env)
    return model.learn(16, **keywords)


def evaluated(model, env):
    evaluate_policy(model, env, 1)
    return model


def evaluated_in_its_first_env(_):
    first = Monitor(single())
    return evaluated(moved(trained(first), single(4)), first)


SURE = {
    "a single env": lambda _: trained(single(3)),
    "a native batch": lambda _: trained(make_vec_env(BARRAGE, 2, frame_skip=3)),
    "a batch of single envs": lambda _: trained(env_util.make_vec_env(lambda: single(3), 2)),
    "a step limit": lambda _: trained(single(3, max_episode_steps=3)),
    "DQN": lambda _: DQN("MlpPolicy", single(3), buffer_size=16).learn(10),
    "no training": lambda _: A2C("MlpPolicy", single(3)),
    "trained twice": lambda _: trained(single(3)).learn(24),
    "trained on": lambda _: trained(single(3)).learn(24, reset_num_timesteps=False),
    "then evaluated": lambda _: evaluated(model := trained(single(3)), model.get_env()),
    "then loaded": lambda folder: A2C.load(saved(trained(single(3)), folder), single()),
}
UNSURE = {
    "set_env": lambda _: moved(trained(single()), single(4)),
    "set_env, counting on": lambda _: moved(trained(single()), single(4), reset_num_timesteps=False),
    "set_env, evaluated in the first": evaluated_in_its_first_env,
    "load": lambda folder: A2C.load(saved(trained(single()), folder), single(4)).learn(16),
    "a checkpoint": lambda _: A2C.load(
        STORED / "run-2" / "checkpoint.zip", gym.make(BARRAGE, frame_skip=4, frame_stack=2)
    ).learn(8),
    "a skipping wrapper": lambda _: trained(MaxAndSkipEnv(single(), 4)),
    "one outside the monitor": lambda _: trained(MaxAndSkipEnv(Monitor(single()), 4)),
}


@pytest.mark.parametrize("case", SURE)
def test_a_zip_shows_the_skip_of_the_only_env_that_it_trained_in(tmp_path, case):
    path = saved(SURE[case](tmp_path), tmp_path)
    assert ZipRecord.read(path).last_env == {"frame_skip": 3, "obs_type": "features"}
    assert training_in_zip(path).complete


@pytest.mark.parametrize("case", UNSURE)
def test_a_zip_that_may_have_trained_at_another_skip_is_refused_until_told(tmp_path, case):
    path = saved(UNSURE[case](tmp_path), tmp_path)
    with pytest.raises(DanmakuError, match=r"first env had frame_skip=1.*:frame_skip=N"):
        controller(path, "barrage")
    controller(f"{path}:frame_skip=4", "barrage")
    assert not training_in_zip(path).complete


def test_a_model_saved_during_its_training_shows_its_skip(tmp_path):
    trained(single(3), CheckpointCallback(6, tmp_path))
    assert ZipRecord.read(tmp_path / "rl_model_6_steps.zip").last_env["frame_skip"] == 3


def test_a_zip_states_the_levels_and_the_reward_that_it_trained_on(tmp_path):
    model = trained(single(2, split="test", families="all", num_levels=5, reward={"hit": -2}))
    training = training_in_zip(saved(model, tmp_path))
    assert (training.splits, training.families, training.levels) == (["test"], "all", 5)
    assert (training.frames, training.shaping, training.prior) == (32, "hit=-2", None)
    assert training_in_zip(saved(moved(model, single()), tmp_path)).splits == ["test"]
    on_files = training_in_zip(saved(trained(single(patterns=STORED / "patterns" / "petals.xml")), tmp_path))
    assert (len(on_files.pattern_digests), on_files.families, on_files.splits) == (1, [], [])


def test_a_zip_from_version_1_1_plays_once_it_is_told_its_skip():
    with pytest.raises(DanmakuError, match="first env had frame_skip=4"):
        controller(STORED / "model-2.zip", "barrage")
    controller(f"{STORED / 'model-2.zip'}:frame_skip=4", "barrage")
