"""The native VecEnv under stable-baselines3's own algorithms, wrappers and callbacks."""

import gymnasium
import numpy as np
import pytest
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize, VecVideoRecorder

from danmaku_env import ENV_IDS
from danmaku_env.sb3 import make_vec_env

SETTINGS = {
    PPO: {"n_steps": 16, "batch_size": 16, "n_epochs": 1},
    A2C: {},
    DQN: {"buffer_size": 256, "learning_starts": 16},
}


def short_env(game="survival", **keywords):
    limit = {"max_steps": 10} if game == "pursuit" else {"max_frames": 10}
    return make_vec_env(ENV_IDS[game], 2, seed=0, **limit, **keywords)


def learnt(env, algorithm=PPO, policy="MlpPolicy", callback=None):
    model = algorithm(policy, env, seed=0, **SETTINGS[algorithm])
    before = model.policy.parameters_to_vector()
    model.learn(64, callback=callback)
    after = model.policy.parameters_to_vector()
    assert np.isfinite(after).all() and not np.array_equal(before, after)
    return model


@pytest.mark.parametrize("game", ENV_IDS)
@pytest.mark.parametrize("algorithm", SETTINGS)
def test_an_algorithm_learns_and_the_monitor_reports_episodes(game, algorithm):
    lengths = [episode["l"] for episode in learnt(short_env(game), algorithm).ep_info_buffer]
    assert lengths and max(lengths) <= 10


@pytest.mark.parametrize("action_type", ["buttons", "factored"])
def test_ppo_takes_the_other_action_types(action_type):
    learnt(short_env(action_type=action_type))


def test_ppo_takes_the_single_env():
    assert learnt(gymnasium.make("Danmaku/Survival-v1")).num_timesteps == 64


def test_vec_normalize_gathers_statistics():
    env = VecNormalize(short_env())
    learnt(env)
    assert env.obs_rms.count > 64


def test_vec_frame_stack_stacks_the_last_observation_too():
    env = VecFrameStack(short_env(), 3)
    learnt(env)
    env.reset()
    for _ in range(10):
        _, _, ended, infos = env.step(np.zeros(2, dtype=np.int64))
    assert ended.all() and infos[0]["terminal_observation"].shape == env.observation_space.shape


def test_vec_video_recorder_writes_a_video(tmp_path):
    pytest.importorskip("moviepy")
    env = VecVideoRecorder(short_env(render_mode="rgb_array"), str(tmp_path), lambda step: step == 0, 3)
    learnt(env)
    env.close()
    assert [video.stat().st_size > 0 for video in tmp_path.glob("*.mp4")] == [True]


def test_eval_callback_scores_whole_episodes(tmp_path):
    callback = EvalCallback(short_env(), eval_freq=16, n_eval_episodes=2, log_path=str(tmp_path), verbose=0)
    learnt(short_env(), callback=callback)
    assert callback.evaluations_length == [[10, 10], [10, 10]]
