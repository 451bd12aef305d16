import shutil

import gymnasium as gym
import numpy as np
import pytest
from sb3_contrib import RecurrentPPO
from stable_baselines3 import PPO
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.vec_env import VecCheckNan, VecNormalize

from danmaku_agents import FunctionPolicy, controller, load_policy, make
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.loading.catalogue import policy_path
from danmaku_agents.loading.sources import source_of
from danmaku_env import ENV_IDS, DanmakuError
from danmaku_env.sb3 import make_vec_env
from tests.agents.training.helpers import small_learner

BARRAGE = ENV_IDS["barrage"]


def observations_of(env, steps=40):
    env.reset()
    return [env.step(np.array([env.action_space.sample()] * env.num_envs))[0] for _ in range(steps)]


@pytest.mark.parametrize(
    ("name", "game", "action_type"),
    [
        ("ppo-barrage", "barrage", None),
        ("ppo-barrage-entities", "barrage", "moves"),
        ("ppo-pursuit", "pursuit", None),
    ],
)
def test_on_clean_observations_it_plays_as_the_agent_does(name, game, action_type):
    policy = load_policy(name, action_type=action_type)
    env = gym.make(ENV_IDS[game], **policy.env_kwargs)
    agent, (observation, _) = make(name, env), env.reset(seed=3)
    for _ in range(100):
        action, state = policy.predict(observation)
        assert (action, state) == agent.predict()
        observation, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            break


def test_it_acts_on_what_it_is_given():
    policy = load_policy("ppo-barrage")
    lengths = []
    for change in (np.copy, np.zeros_like):
        env = gym.make(BARRAGE, max_frames=400, num_levels=1, **policy.env_kwargs)
        env = gym.wrappers.TransformObservation(env, change, env.observation_space)
        lengths += evaluate_policy(policy, env, 1, return_episode_rewards=True, warn=False)[1]
    assert lengths[0] > lengths[1]


@pytest.mark.parametrize(
    "keywords",
    [
        {"action_type": "factored"},
        {"action_type": "buttons", "action_delay": 2},
        {"obs_type": "entities", "action_hold": 3},
        {"obs_type": "grid", "frame_stack": 2},
    ],
)
def test_a_policy_file_and_a_zip_predict_as_their_model(tmp_path, keywords):
    learner = small_learner(set=keywords)
    learner.policy().write(tmp_path / "policy.safetensors")
    learner.model.save(tmp_path / "model.zip")
    for name in ("policy.safetensors", "model.zip"):
        policy = load_policy(tmp_path / name)
        assert policy.env_kwargs.items() >= keywords.items()
        for batch in observations_of(learner.env, 3):
            assert (policy.predict(batch)[0] == learner.model.predict(batch, deterministic=True)[0]).all()


def test_a_recurrent_model_keeps_its_memory_in_the_state():
    env = make_vec_env(BARRAGE, 3, seed=0, action_type="moves")
    model = RecurrentPPO(
        "MlpLstmPolicy", env, seed=0, n_steps=8, batch_size=8, policy_kwargs={"lstm_hidden_size": 8}
    )
    policy, ours, theirs = load_policy(model), None, None
    for step, batch in enumerate(observations_of(env)):
        starts = np.arange(3) == step % 7
        actions, ours = policy.predict(batch, ours, starts)
        expected, theirs = model.predict(batch, theirs, starts, deterministic=True)
        assert (actions == expected).all()


def test_samples_follow_the_model_s_chances():
    model = PPO("MlpPolicy", make_vec_env(BARRAGE, action_type="moves"), seed=0)
    model.policy.action_net.bias.data[:] = -30
    model.policy.action_net.bias.data[[2, 5]] = 0
    actions, _ = load_policy(model).predict(model.env.reset().repeat(100, axis=0), deterministic=False)
    assert set(actions) == {2, 5} and 30 < (actions == 2).sum() < 70


@pytest.mark.parametrize(
    ("observation", "cause"),
    [(np.zeros(7), "env_kwargs"), ({"player": np.zeros(7)}, "takes one array"), (None, "finite")],
)
def test_observations_that_do_not_fit_are_refused(observation, cause):
    policy = load_policy(FunctionPolicy(lambda rows: np.zeros(len(rows))))
    with pytest.raises(DanmakuError, match=cause):
        policy.predict(policy.observation_space.sample() * np.nan if observation is None else observation)


@pytest.mark.parametrize("name", ["policy.safetensors", "model.zip"])
def test_samples_come_from_the_episode_s_seed_at_any_batch_size(tmp_path, name):
    learner = small_learner("barrage")
    learner.policy().write(tmp_path / "policy.safetensors")
    learner.model.save(tmp_path / "model.zip")

    def digests(seeds, arguments=":deterministic=false"):
        episodes = play_episodes(
            "barrage", f"{tmp_path / name}{arguments}", seeds, keywords={"max_frames": 9}
        )
        return [each.keys_digest for each in episodes]

    together = digests(range(3))
    assert together == digests([0]) + digests([1, 2])
    assert len({*together, *digests([0], "")}) == 4


def test_a_loaded_policy_plays_as_it_was_loaded(tmp_path):
    def digests(agent):
        copy = source_of(agent).packed().unpack(tmp_path)  # as it reaches a worker
        return [play_episodes("barrage", each, [0], keywords={"max_frames": 99}) for each in (agent, copy)]

    path = tmp_path / "policy.safetensors"
    shutil.copy(policy_path("ppo-barrage"), path)
    model = PPO("MlpPolicy", make_vec_env(BARRAGE), seed=0)
    loaded = [load_policy(path), load_policy(model)]
    before = [digests(path), digests(model)]
    shutil.copy(policy_path("ppo-barrage-entities"), path)
    model.policy.action_net.bias.data[7] = 9
    assert [digests(each) for each in loaded] == before
    assert digests(path) != before[0] and digests(model) != before[1]


def test_a_function_that_holds_a_model_in_a_wrapped_env_reaches_workers(tmp_path):
    model = PPO("MlpPolicy", VecNormalize(VecCheckNan(make_vec_env(BARRAGE))), n_steps=4, batch_size=4).learn(
        4
    )
    policy = FunctionPolicy(lambda seen: model.predict(model.env.normalize_obs(seen), deterministic=True)[0])
    copy = source_of(policy).packed().unpack(tmp_path)
    here, there = (play_episodes("barrage", each, [0], keywords={"max_frames": 9}) for each in (policy, copy))
    assert here == there and model.env.num_envs == 1


def test_an_agent_that_reads_the_screen_is_pointed_to_make():
    with pytest.raises(DanmakuError, match=r"use make\(agent, env\)"):
        load_policy("reflex")


@pytest.mark.parametrize("obs_type", ["features", "entities"])
@pytest.mark.parametrize("trained", [{}, {"action_delay": 2, "action_hold": 3}])
def test_a_policy_plays_under_other_limits_than_it_trained_under(tmp_path, obs_type, trained):
    learner = small_learner("barrage", set=trained | {"obs_type": obs_type})
    learner.policy().write(tmp_path / "policy.safetensors")
    learner.model.save(tmp_path / "model.zip")
    for limits in ({}, {"action_hold": 2}, {"action_delay": 5}):
        from_file, from_zip = (
            play_episodes("barrage", controller(tmp_path / name), [0], keywords=limits | {"max_frames": 12})
            for name in ("policy.safetensors", "model.zip")
        )
        assert from_file == from_zip
