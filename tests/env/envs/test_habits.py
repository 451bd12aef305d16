"""What users of Gymnasium, stable-baselines3 and TorchRL do without thinking."""

import copy
import csv
import threading
from pathlib import Path

import gymnasium
import numpy as np
import pytest
from stable_baselines3 import PPO
from stable_baselines3.common import env_util
from stable_baselines3.common.callbacks import EvalCallback
from stable_baselines3.common.monitor import get_monitor_files
from stable_baselines3.common.utils import set_random_seed
from stable_baselines3.common.vec_env import VecNormalize, VecVideoRecorder

from danmaku_env import ENV_IDS, DanmakuError
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import BARRAGE, BLITZ, PURSUIT, assert_same, play


def test_make_vec_env_takes_env_kwargs_and_writes_a_monitor_file(tmp_path):
    monitoring = {"monitor_dir": tmp_path / "logs", "monitor_kwargs": {"info_keywords": ("outcome",)}}
    env = make_vec_env(env_id=BARRAGE, n_envs=2, env_kwargs={"max_frames": 5}, frame_skip=2, **monitoring)
    env.reset()
    for _ in range(6):
        env.step(np.zeros(2))
    env.close()
    [path] = get_monitor_files(tmp_path / "logs")
    rows = csv.DictReader(Path(path).read_text().splitlines()[1:])
    assert [(row["r"], row["l"], row["outcome"]) for row in rows] == [("0.025", "3", "4")] * 4


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"env_kwargs": {"frame_skip": 2}, "frame_skip": 4}, "given both"),
        ({"wrapper_class": gymnasium.Wrapper}, "stable-baselines3's own"),
        ({"monitor_kwargs": {"info_keywords": ["frame"]}}, "did you mean 'frames'"),
    ],
)
def test_make_vec_env_says_what_it_cannot_do(keywords, message):
    with pytest.raises(DanmakuError, match=message):
        make_vec_env(BARRAGE, **keywords)


def test_without_a_seed_it_follows_set_random_seed():
    def first_seed():
        env = make_vec_env(PURSUIT)
        env.reset()
        return env.reset_infos[0]["seed"]

    runs = [set_random_seed(seed) or (first_seed(), first_seed()) for seed in (1, 1, 2)]
    assert runs[0] == runs[1] and len({*runs[1], *runs[2]}) == 4


def test_a_video_needs_no_render_mode(tmp_path):
    pytest.importorskip("moviepy")
    env = VecVideoRecorder(make_vec_env(PURSUIT), str(tmp_path), lambda step: step == 0, video_length=2)
    env.reset()
    play(env, np.zeros((3, 1)))
    assert Path(env.video_path).stat().st_size > 0


def test_a_cnn_policy_takes_stacked_pictures_in_both_documented_ways():
    keywords = {"obs_type": "pixels", "frame_stack": 4}
    single = gymnasium.wrappers.ReshapeObservation(gymnasium.make(BARRAGE, **keywords), (4, 84, 84))
    native = make_vec_env(BARRAGE, **keywords)
    assert_same(single.reset(seed=native.seed(0)[0])[0], native.reset()[0])
    for env in (single, native):
        small = {"features_extractor_kwargs": {"features_dim": 4}}
        model = PPO("CnnPolicy", env, n_steps=2, batch_size=2, n_epochs=1, policy_kwargs=small).learn(2)
        assert model.observation_space.shape == (4, 84, 84)


def test_a_live_model_as_the_opponent_stays_as_it_was_and_out_of_pickles():
    model = PPO("MlpPolicy", make_vec_env(BLITZ), n_steps=2, batch_size=2, policy_kwargs={"net_arch": []})
    envs = [make_vec_env(BLITZ, seed=0, opponent=model), make_vec_env(BLITZ, seed=0)]
    envs[1].set_attr("opponent", [model])
    model.policy.action_net.bias.data[0] = 1e9
    model.unpicklable = threading.Lock()
    for env in map(copy.deepcopy, envs):
        env.reset()
        env.step([0])
        assert env.game.applied_keys[0, 1] != 0


def test_a_seed_seeds_the_action_space():
    spaces = [make_vec_env(PURSUIT, seed=seed).action_space for seed in (0, 0, 1)]
    first, second, third = ([space.sample() for _ in range(9)] for space in spaces)
    assert first == second != third


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.filterwarnings("error")
def test_an_eval_callback_may_have_the_usual_env_with_both_normalised(order):
    makers = (make_vec_env, env_util.make_vec_env)[::order]
    env, other = (VecNormalize(make(PURSUIT, 2, env_kwargs={"max_steps": 4})) for make in makers)
    callback = EvalCallback(other, n_eval_episodes=2, eval_freq=8, verbose=0)
    model = PPO("MlpPolicy", env, n_steps=8, batch_size=16, n_epochs=1).learn(16, callback)
    assert callback.last_mean_reward > -np.inf and len(model.ep_info_buffer) >= 4


def test_every_form_shows_its_keywords():
    keywords = {"difficulty": "hard", "frame_skip": 2}
    expected = keywords | {"obs_type": "features", "max_frames": 1200, "patterns": None, "action_delay": 0}
    native, sync = (gymnasium.make_vec(BARRAGE, 2, mode, **keywords) for mode in (None, "sync"))
    sb3, single = make_vec_env(BARRAGE, 2, **keywords), gymnasium.make(BARRAGE, **keywords)
    for name, value in expected.items():
        assert native.get_attr(name) == sync.get_attr(name) == (value, value)
        assert native.call("get_wrapper_attr", name) == (value, value)
        assert sb3.get_attr(name) == [value, value]
        assert sb3.env_method("get_wrapper_attr", name, indices=[1]) == [value]
        assert [env.get_wrapper_attr(name) for env in (native, sb3, single)] == [value] * 3
    assert sb3.env_method("has_wrapper_attr", "missing") == [False, False]
    for spec in (native.get_attr("spec")[0], sb3.get_attr("spec")[0], VecNormalize(sb3).spec):
        assert spec.id == BARRAGE
        assert_same(gymnasium.make(spec).reset(seed=0), single.reset(seed=0))


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_setting_a_keyword_of_a_sync_vector_env_raises(env_id):
    envs = gymnasium.make_vec(env_id, 2, "sync")
    for name in ("frame_skip", "reward", "obs_type", *envs.envs[0].unwrapped.game.settings()):
        with pytest.raises(DanmakuError, match=f"{name} is fixed"):
            envs.set_attr(name, 4)
    assert envs.get_attr("frame_skip") == (1, 1)


def test_the_native_vector_env_takes_what_sync_takes_and_is_seeded_like_it():
    keywords = {"max_episode_steps": -1, "disable_env_checker": True}
    native, sync = (gymnasium.make_vec(PURSUIT, 2, mode, **keywords) for mode in (None, "sync"))
    for seed in (3, None, 3):
        assert_same(native.reset(seed=seed), sync.reset(seed=seed))
        assert native.np_random.random() == sync.np_random[0].random()
        assert native.get_attr("np_random")[1].random() == sync.np_random[1].random()


def test_a_step_limit_truncates_an_episode_that_dies_within_its_last_step():
    env = gymnasium.make(BARRAGE, difficulty="lunatic")
    env.reset(seed=0)
    death = max(step[4]["frames"] for step in play(env, [0] * 400))
    keywords = {"difficulty": "lunatic", "frame_skip": death - 1, "max_episode_steps": 2}
    native, sync = (gymnasium.make_vec(BARRAGE, 4, mode, **keywords) for mode in (None, "sync"))
    native.reset(seed=0), sync.reset(seed=0)
    steps = play(native, np.zeros((5, 4)))
    assert_same(steps, play(sync, np.zeros((5, 4))))
    _, _, terminated, truncated, info = steps[1]
    assert terminated[0] and truncated[0] and info["frames"][0] == death


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_torchrl_registers_the_info(env_id):
    env = pytest.importorskip("torchrl.envs").GymEnv(env_id).auto_register_info_dict()
    rollout = env.rollout(2)
    assert rollout["next", "frames"].tolist() == [1, 2]
    assert rollout["seed"][0] == env.unwrapped.game.seeds[0]
