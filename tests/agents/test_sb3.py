import numpy as np
import pytest
import torch
from gymnasium import spaces
from stable_baselines3 import A2C, PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.networks.buffers import SampledBuffer
from danmaku_agents.sb3 import DanmakuPolicy, MoveNetwork, ppo_settings
from danmaku_env import DanmakuError
from danmaku_env.sb3 import make_vec_env

BARRAGE = "Danmaku/Barrage-v0"


@pytest.mark.parametrize("algorithm", [PPO, A2C])
@pytest.mark.parametrize(
    ("game", "keywords"),
    [
        (BARRAGE, {"action_type": "moves"}),
        (BARRAGE, {"obs_type": "entities"}),
        (BARRAGE, {"obs_type": "centred_pixels", "action_type": "moves"}),
        ("Danmaku/Versus-v1", {"action_type": "attacks", "opponent": "self"}),
    ],
    ids=["features", "entities", "pixels", "versus"],
)
def test_stock_algorithms_train_save_and_load_it(algorithm, game, keywords, tmp_path):
    env = make_vec_env(game, 4, seed=0, max_frames=10, **keywords)
    settings = ppo_settings(env) | {"n_steps": 8, "batch_size": 16} if algorithm is PPO else {}
    model = algorithm(DanmakuPolicy, env, seed=0, policy_kwargs={"hidden": [8]}, **settings)
    model.learn(64).save(tmp_path / "model.zip")
    assert model.policy.network.score.weight.any()  # it begins at 0
    observations = env.reset()
    actions = algorithm.load(tmp_path / "model.zip").predict(observations, deterministic=True)[0]
    assert np.array_equal(actions, model.predict(observations, deterministic=True)[0])
    assert env.action_space.contains(actions[0])


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: make_vec_env(BARRAGE, obs_type="pixels"), "centred_pixels"),
        (lambda: make_vec_env(BARRAGE, action_type="buttons"), "action_type moves"),
        (lambda: VecFrameStack(make_vec_env(BARRAGE), 2), "frame_stack"),
        (lambda: VecNormalize(make_vec_env(BARRAGE)), "norm_obs=False"),
        (lambda: make_vec_env("Danmaku/Pursuit-v1"), "a shooter's features"),
    ],
)
def test_what_it_cannot_read_is_refused(make, message):
    with pytest.raises(DanmakuError, match=message):
        PPO(DanmakuPolicy, env := make(), **ppo_settings(env))


@pytest.mark.parametrize(
    "keywords",
    [{"net_arch": [64, 64]}, {"activation_fn": torch.nn.Tanh}, {"ortho_init": False}, {"hidden": []}],
    ids=str,
)
def test_no_policy_keyword_is_passed_over(keywords):
    with pytest.raises(DanmakuError, match=next(iter(keywords))):
        PPO(DanmakuPolicy, make_vec_env(BARRAGE), policy_kwargs=keywords)


@pytest.mark.parametrize(
    ("policy", "obs_type"),
    [("CnnPolicy", "pixels"), ("CnnPolicy", "centred_pixels"), ("MultiInputPolicy", "entities")],
)
def test_its_settings_suit_the_stock_policies(policy, obs_type):
    env = make_vec_env(BARRAGE, 4, seed=0, obs_type=obs_type, action_type="moves", max_frames=10)
    model = PPO(policy, env, seed=0, **ppo_settings(env) | {"n_steps": 8, "batch_size": 16})
    before = model.policy.parameters_to_vector()
    assert not np.array_equal(model.learn(32).policy.parameters_to_vector(), before)


def test_the_move_network_learns_to_dodge_in_short_calls_and_after_a_load(tmp_path):
    env = make_vec_env(BARRAGE, 64, seed=0, action_type="moves", frame_skip=2)
    model = PPO(DanmakuPolicy, env, seed=0, **ppo_settings(env))
    for chunk in range(16):
        if chunk == 2:
            model.save(tmp_path / "model.zip")
            model = PPO.load(tmp_path / "model.zip", env=env)
        model.learn(8192, reset_num_timesteps=False)
    episodes = play_episodes("barrage", model, range(32))
    assert np.mean([episode.frames for episode in episodes]) > 450  # random lasts 150


def test_calls_that_only_ever_see_the_start_of_an_episode_are_pointed_out():
    env = make_vec_env(BARRAGE, 2, seed=0)
    model = PPO(DanmakuPolicy, env, **ppo_settings(env) | {"n_steps": 4, "batch_size": 8})
    with pytest.warns(UserWarning, match="reset_num_timesteps=False"):
        for _ in range(5):
            model.learn(8)


@pytest.mark.parametrize(("action_type", "sizes"), [("moves", [17]), ("keys", [256]), ("attacks", [17, 7])])
def test_its_distribution_has_the_chances_of_the_envs_actions(action_type, sizes):
    env = make_vec_env(
        BARRAGE if action_type == "moves" else "Danmaku/Survival-v1", 3, seed=0, action_type=action_type
    )
    policy = PPO(DanmakuPolicy, env, seed=0).policy
    torch.nn.init.normal_(policy.network.head.weight)
    distribution = policy.get_distribution(policy.obs_to_tensor(env.reset())[0])
    parts = distribution.distribution if len(sizes) > 1 else [distribution.distribution]
    assert [part.probs.shape for part in parts] == [(3, size) for size in sizes]
    actions = distribution.sample()
    chances = [part.probs[range(3), picks] for part, picks in zip(parts, actions.view(3, -1).T, strict=True)]
    assert torch.allclose(torch.stack(chances).prod(dim=0), distribution.log_prob(actions).exp())


def with_frames(view):
    return np.column_stack([view.observe("features"), view.frames / 10])


def entities_with_frames(view):
    return view.observe("entities") | {"time": view.frames[:, None] / 10}


def frames_first(view):
    return with_frames(view)[:, ::-1]


@pytest.mark.parametrize("keywords", [{}, {"frame_stack": 2, "action_delay": 2}], ids=str)
@pytest.mark.parametrize("function", [with_frames, entities_with_frames, frames_first])
def test_it_reads_what_a_user_adds_to_an_observation(function, keywords):
    env = make_vec_env(BARRAGE, 4, seed=0, obs_type=function, max_frames=10, **keywords)
    model = PPO(DanmakuPolicy, env, seed=0, **ppo_settings(env) | {"n_steps": 8, "batch_size": 16}).learn(64)
    assert isinstance(model.policy.network, MoveNetwork) == (function is not frames_first)
    observations = model.policy.obs_to_tensor(env.reset())[0]
    before = model.policy.predict_values(observations)
    added = (
        observations["time"]
        if isinstance(observations, dict)
        else observations[..., -(function is with_frames)]
    )
    added += 1
    assert not torch.equal(model.policy.predict_values(observations), before)


def test_the_sampled_steps_give_the_gradient_of_all_steps_on_average():
    np.random.seed(0)
    buffer = SampledBuffer(50, spaces.Box(0, 9, (1,)), spaces.Discrete(2), n_envs=400, share=0.25)
    kinds = np.arange(400) % 4
    for _ in range(50):
        buffer.add(kinds[:, None], kinds, np.zeros(400), np.zeros(400), torch.ones(400), torch.zeros(400))
    advantages = np.array([0.02, -0.05, 0.1, -1.0])
    buffer.advantages[:] = advantages[kinds]
    (batch,) = buffer.get()
    assert len(batch.actions) == pytest.approx(0.25 * 20_000, rel=0.05)
    assert torch.equal(batch.observations, batch.actions)
    means = [(batch.advantages * (batch.actions[:, 0] == kind)).mean() for kind in range(4)]
    assert means == pytest.approx(advantages / 4, rel=0.2)
    assert batch.returns.numpy() == pytest.approx(1 + batch.advantages.numpy())
