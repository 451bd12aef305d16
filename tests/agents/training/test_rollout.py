import numpy as np
import pytest
import torch
from stable_baselines3 import PPO
from stable_baselines3.common.buffers import RolloutBuffer

from danmaku_agents.training.rollout import generalised_advantages
from tests.agents.training.helpers import small_learner


def test_advantages_are_those_of_stable_baselines3():
    random = np.random.default_rng(0)
    rewards, values = (random.normal(size=(steps, 4)).astype(np.float32) for steps in (8, 9))
    ended = random.random((8, 4)) < 0.3
    model = small_learner().model
    buffer = RolloutBuffer(
        8, model.observation_space, model.action_space, gae_lambda=0.8, gamma=0.9, n_envs=4
    )
    buffer.rewards, buffer.values, buffer.episode_starts[1:] = rewards, values[:-1], ended[:-1]
    buffer.compute_returns_and_advantage(torch.tensor(values[-1]), ended[-1])
    assert generalised_advantages(rewards, values, ended, 0.9, 0.8) == pytest.approx(
        buffer.advantages, abs=1e-5
    )


@pytest.mark.parametrize("network", ["generic", "egocentric"])
def test_an_update_is_that_of_plain_ppo(network):
    """Episodes are cut short within the rollout, so the values of their last observations count too."""
    request = {"set": {"max_frames": 10}, "param": {"network": network, "batch_size": 32, "n_epochs": 2}}
    models = []
    for algorithm in (None, PPO):
        model = small_learner(**request).model
        for weights in model.policy.parameters():  # at first, rounding decides some of the ReLUs
            torch.nn.init.normal_(weights, std=0.05)
        before = model.policy.parameters_to_vector()
        model.__class__ = algorithm or type(model)
        models.append(model.learn(32))
    ours, plain = (model.policy.parameters_to_vector() for model in models)
    assert np.abs(plain - before).max() > 1e-3
    assert ours == pytest.approx(plain, abs=2e-5)
