from pathlib import Path

import gymnasium as gym
import pytest
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common import env_util
from stable_baselines3.common.atari_wrappers import MaxAndSkipEnv
from stable_baselines3.common.callbacks import CheckpointCallback
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor
from stable_baselines3.common.vec_env import (
    DummyVecEnv,
    SubprocVecEnv,
    VecEnvWrapper,
    VecMonitor,
    VecNormalize,
)

from danmaku_agents import controller
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.loading.registry import own_game
from danmaku_agents.loading.sources import source_of
from danmaku_agents.sb3 import DanmakuPolicy
from danmaku_env import DanmakuError
from danmaku_env.sb3 import make_vec_env
from tests.platforms import needs_posix
from tests.processes import ROOT

BARRAGE, VERSUS = "Danmaku/Barrage-v0", "Danmaku/Versus-v1"
STORED = Path(ROOT, "tests", "stored")


def single(frame_skip=1, **keywords):
    return gym.make(BARRAGE, frame_skip=frame_skip, max_frames=20, **keywords)


def native(frame_skip=1, **keywords):
    """No episode ends in so short a training, unless `max_frames` is given."""
    return make_vec_env(BARRAGE, 2, frame_skip=frame_skip, **keywords)


class Repeats(VecEnvWrapper):
    def reset(self):
        return self.venv.reset()

    def step_async(self, actions):
        self.venv.step(actions)
        self.venv.step_async(actions)

    def step_wait(self):
        return self.venv.step_wait()


def trained(env, callback=None):
    return A2C("MlpPolicy", env, n_steps=4, policy_kwargs={"net_arch": []}).learn(16, callback)


def dqn(env):
    return DQN("MlpPolicy", env, buffer_size=16, policy_kwargs={"net_arch": []}).learn(24)


def saved(model, folder):
    model.save(folder / "model.zip")
    return folder / "model.zip"


def resumed(model, folder, env, **keywords):
    return type(model).load(saved(model, folder), env).learn(16, **keywords)


def moved(model, env, **keywords):
    model.set_env(env)
    return model.learn(16, **keywords)


def evaluated(model, env):
    evaluate_policy(model, env, 1)
    return model


def evaluated_in_its_first_env(_):
    first = Monitor(single())
    return evaluated(moved(trained(first), single(4)), first)


def skip_of(agent):
    return controller(agent)().frame_skip


SURE = {
    "a single env": lambda _: trained(single(4)),
    "a native batch": lambda _: trained(native(4)),
    "a batch of single envs": lambda _: trained(env_util.make_vec_env(lambda: single(4), 2)),
    "a step limit": lambda _: trained(single(4, max_episode_steps=3)),
    "DQN": lambda _: dqn(single(4)),
    "DQN in a native batch": lambda _: dqn(native(4)),
    "DQN in a VecMonitor": lambda _: dqn(VecMonitor(native(4, max_frames=8))),
    "resumed DQN, whose last call ended no episode": lambda folder: resumed(
        dqn(native()), folder, native(4, max_frames=28)
    ).learn(4, reset_num_timesteps=False),
    "no training": lambda _: A2C("MlpPolicy", single(4)),
    "trained twice": lambda _: trained(single(4)).learn(24),
    "trained on": lambda _: trained(single(4)).learn(24, reset_num_timesteps=False),
    "then evaluated": lambda _: evaluated(model := trained(single(4)), model.get_env()),
    "a batch, then evaluated": lambda _: evaluated(
        model := trained(native(4, max_frames=99)), model.get_env()
    ),
    "then loaded": lambda folder: A2C.load(saved(trained(single(4)), folder)),
    "resumed": lambda folder: resumed(trained(single()), folder, native(4)),
    "resumed, counting on": lambda folder: resumed(
        trained(native(max_frames=2)), folder, native(4), reset_num_timesteps=False
    ),
    "resumed in wrappers": lambda folder: resumed(
        trained(native()), folder, VecNormalize(VecMonitor(native(4)), norm_obs=False)
    ),
    "resumed DQN": lambda folder: resumed(dqn(native(max_frames=4)), folder, native(4, max_frames=8)),
    "set_env to a native batch": lambda _: moved(trained(native()), native(4)),
}
UNSURE = {
    "set_env": lambda _: moved(trained(single()), single(4)),
    "set_env, counting on": lambda _: moved(trained(single()), single(4), reset_num_timesteps=False),
    "set_env, evaluated in the first": evaluated_in_its_first_env,
    "load": lambda folder: resumed(trained(single()), folder, single(4)),
    "from a native batch": lambda folder: resumed(
        trained(native(max_frames=2)), folder, single(4), reset_num_timesteps=False
    ),
    "DQN, before an episode ends": lambda folder: resumed(
        dqn(native(max_frames=2)), folder, native(4), reset_num_timesteps=False
    ),
    "a checkpoint": lambda _: A2C.load(
        STORED / "run-2" / "checkpoint.zip", gym.make(BARRAGE, frame_skip=4, frame_stack=2)
    ).learn(8),
    "a skipping wrapper": lambda _: trained(MaxAndSkipEnv(single(), 4)),
    "one outside the monitor": lambda _: trained(MaxAndSkipEnv(Monitor(single()), 4)),
    "one round a later batch": lambda _: moved(
        trained(native()).learn(80), Repeats(Repeats(native())), reset_num_timesteps=False
    ),
    "one round a batch": lambda _: trained(Repeats(Repeats(native()))),
}


@pytest.mark.filterwarnings("ignore:The environment is already wrapped")
@pytest.mark.parametrize("case", SURE)
def test_a_model_plays_at_the_skip_of_its_last_training_live_or_saved(tmp_path, case):
    model = SURE[case](tmp_path)
    assert skip_of(model) == skip_of(saved(model, tmp_path)) == 4


@pytest.mark.parametrize("case", UNSURE)
def test_a_zip_whose_skip_is_in_doubt_is_refused_until_told_and_the_live_model_is_not(tmp_path, case):
    model = UNSURE[case](tmp_path)
    path = saved(model, tmp_path)
    with pytest.raises(DanmakuError, match=r"first env had frame_skip=1.*:frame_skip=N"):
        controller(path)
    assert skip_of(f"{path}:frame_skip=4") == skip_of(model) == 4


def test_a_model_that_is_loaded_with_an_env_plays_as_in_that_one(tmp_path):
    path = saved(trained(native(2)), tmp_path)
    assert [skip_of(A2C.load(path, env)) for env in (native(3), single(5), None)] == [3, 5, 2]


def test_a_stated_skip_gives_way_to_that_of_a_later_training(tmp_path):
    model = trained(native())
    model.frame_skip = 1
    assert skip_of(saved(moved(model, native(3)), tmp_path)) == 3


def test_a_model_saved_during_its_training_shows_its_skip(tmp_path):
    trained(single(3), CheckpointCallback(6, tmp_path))
    assert skip_of(tmp_path / "rl_model_6_steps.zip") == 3


@needs_posix("fork")
def test_a_model_in_worker_processes_tells_its_skip_and_its_own_observation():
    env = SubprocVecEnv([lambda: single(3, obs_type=lambda view: view.observe()[:, :9])], "fork")
    model = trained(env)
    assert skip_of(model) == 3 and source_of(model).training().track == "own"
    assert len(play_episodes("barrage", model, [0], keywords={"max_frames": 9})) == 1
    env.close()


@needs_posix("fork")
def test_a_model_whose_workers_were_closed_is_as_its_zip():
    model = trained(SubprocVecEnv([lambda: single(3)], "fork"))
    model.get_env().close()
    with pytest.raises(DanmakuError, match=r"model\.frame_skip = N"):
        controller(model)
    model.frame_skip = 3
    assert skip_of(model) == 3


def test_a_live_model_is_refused_behind_a_wrapper_that_changes_what_it_sees_or_does():
    reversed_keys = gym.wrappers.TransformAction(single(), lambda keys: 255 - keys, None)
    for env in (reversed_keys, gym.wrappers.DelayObservation(single(), 2)):
        with pytest.raises(DanmakuError, match=r"a wrapper of its env.*FunctionPolicy"):
            controller(trained(env))
    assert skip_of(trained(gym.wrappers.StickyAction(gym.wrappers.FlattenObservation(single(2)), 0.2))) == 2


@pytest.mark.parametrize(("trained_under", "played_under"), [(0, 3), (3, 0), (3, 1)])
def test_an_own_observation_keeps_its_shape_under_other_limits(trained_under, played_under):
    same = trained(native(obs_type=lambda view: view.observe("features"), action_delay=trained_under))
    named = trained(native(action_delay=trained_under))
    named.set_parameters(same.get_parameters())
    keywords = {"action_delay": played_under, "max_frames": 60}
    first, second = (play_episodes("barrage", each, [0], keywords=keywords)[0] for each in (same, named))
    assert first.keys_digest == second.keys_digest


def test_each_generation_of_self_play_is_an_opponent_of_the_next(tmp_path):
    keywords = {"action_type": "attacks", "frame_skip": 2}
    model, earlier = trained(make_vec_env(VERSUS, 2, opponent="self", **keywords)), []
    for generation in range(3):
        earlier.append(tmp_path / f"{generation}.zip")
        model.save(earlier[-1])
        moved(model, make_vec_env(VERSUS, 2, opponent=["cpu", model, *earlier], **keywords))
    assert [skip_of(each) for each in earlier] == [2, 2, 2]


def test_a_model_states_what_it_is_known_to_have_met(tmp_path):
    model = trained(native(2, split="test", families="all", num_levels=5, reward={"hit": -2}))
    training = source_of(saved(model, tmp_path)).training()
    assert (training.splits, training.families, training.levels) == (["test"], "all", 5)
    assert (training.game, training.shaping, training.prior) == ("barrage", "hit=-2", None)
    assert source_of(saved(moved(model, native()), tmp_path)).training().splits == ["test", "train"]
    on_files = source_of(trained(single(patterns=STORED / "patterns" / "petals.xml"))).training()
    assert (len(on_files.pattern_digests), on_files.families, on_files.splits) == (1, [], [])
    in_survival = trained(make_vec_env("Danmaku/Survival-v1", patterns="test", action_delay=2))
    training = source_of(in_survival).training()
    assert (training.patterns, training.limits) == ("test", {"action_delay": 2, "action_hold": 1})


def test_a_curriculum_leaves_the_number_of_levels_unknown():
    env = native(num_levels=5)
    env.set_attr("levels", range(100, 200))
    assert source_of(trained(env)).training().levels is None


def test_only_a_checkpoint_as_train_left_it_claims_to_have_met_nothing_else(tmp_path):
    hidden = trained(DummyVecEnv([single, lambda: single(split="test")]))
    checkpoint = STORED / "run-2" / "checkpoint.zip"
    for agent in (hidden, saved(hidden, tmp_path), A2C.load(checkpoint)):
        training = source_of(agent).training()
        assert not training.complete and (training.prior, training.shaping, training.frames) == (None,) * 3
    assert own_game(checkpoint) == "barrage"


def test_the_move_network_on_entities_reports_its_collision_test():
    model = PPO(DanmakuPolicy, native(obs_type="entities"), n_steps=2, batch_size=2)
    for agent in (model, STORED / "models" / "entities.zip", "ppo-barrage-entities"):
        assert source_of(agent).training().hand_made_input == "built-in collision test"


@pytest.mark.parametrize(
    ("name", "keys"), [("features", "dc0f33553c45cae7"), ("entities", "6edd9f6f9cc92cde")]
)
def test_a_zip_from_version_2_0_plays_the_same_keys(name, keys):
    [episode] = play_episodes("barrage", STORED / "models" / f"{name}.zip", [0], keywords={"max_frames": 200})
    assert episode.keys_digest == keys


def test_a_zip_from_version_1_1_plays_once_it_is_told_its_skip():
    with pytest.raises(DanmakuError, match="first env had frame_skip=4"):
        controller(STORED / "model-2.zip", "barrage")
    assert skip_of(f"{STORED / 'model-2.zip'}:frame_skip=4") == 4
