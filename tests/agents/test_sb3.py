import numpy as np
import pytest
import torch
from gymnasium import spaces
from stable_baselines3 import A2C, PPO
from stable_baselines3.common.vec_env import VecFrameStack, VecNormalize

from danmaku_agents.networks.buffers import SampledBuffer
from danmaku_agents.sb3 import DanmakuPolicy, ppo_settings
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
