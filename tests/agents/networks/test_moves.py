import gymnasium as gym
import numpy as np
import pytest
import torch
from stable_baselines3.common.utils import obs_as_tensor

from danmaku_agents.networks import tape
from danmaku_agents.policies.loading import chooser_of
from danmaku_agents.sb3 import MoveNetwork
from danmaku_env import DanmakuError
from danmaku_env.core.task import rows_of
from tests.agents.training.helpers import small_learner

OBSERVATIONS = [
    {},
    {"frame_stack": 2, "action_delay": 3},
    {"obs_type": "entities"},
    {"obs_type": "entities", "frame_stack": 2, "action_hold": 4},
    {"obs_type": "centred_pixels"},
]


def stirred(game="barrage", **keywords):
    """A learner with random weights, and observations from the middle of its episodes."""
    keywords |= {"max_frames": 1200, "frame_skip": 2}
    learner = small_learner(game, set=keywords, param={"network": "moves", "hidden": [8, 6]})
    for weights in learner.model.policy.parameters():
        weights.data += 0.3 * torch.randn_like(weights)
    learner.env.reset()
    for _ in range(20):
        observations = learner.env.step(16 << np.arange(4))[0]  # each env has its own arrow
    return learner, observations


@pytest.mark.parametrize("keywords", OBSERVATIONS, ids=str)
def test_a_stored_policy_scores_as_the_torch_module_does_at_any_batch_size(keywords):
    learner, observations = stirred(**keywords)
    stored = chooser_of(learner.policy()).network
    scores = learner.model.policy.network(obs_as_tensor(observations, "cpu"))[0].detach().numpy()
    assert stored(observations) == pytest.approx(scores, abs=2e-3) and scores.std(axis=0).max() > 0.01
    assert np.array_equal(stored(rows_of(observations, slice(1, 2))), stored(observations)[1:2])


@pytest.mark.parametrize("keywords", OBSERVATIONS[1:3], ids=str)
def test_the_compiled_interpreter_gives_the_bits_of_the_plain_one(keywords, monkeypatch):
    learner, observations = stirred(**keywords)
    compiled = chooser_of(learner.policy()).network(observations)
    monkeypatch.setattr(tape.play, "call", tape.play._function)
    assert np.array_equal(chooser_of(learner.policy()).network(observations), compiled)


@pytest.mark.parametrize("keywords", OBSERVATIONS, ids=str)
def test_it_runs_on_any_device(keywords):
    learner, observations = stirred(**keywords)
    scores, _ = learner.model.policy.network.to("meta")(obs_as_tensor(observations, "meta"))
    assert scores.is_meta and scores.shape == (4, 18)


def test_a_picture_that_is_not_centred_is_refused():
    with pytest.raises(DanmakuError, match="centred_pixels"):
        MoveNetwork(gym.make("Danmaku/Barrage-v0", obs_type="pixels").observation_space)


def test_the_order_of_the_nearest_bullets_does_not_matter():
    learner, observations = stirred(obs_type="entities")
    network = chooser_of(learner.policy()).network
    before = network(observations)
    observations["bullets"][:, :10, :4] = np.random.default_rng(0).uniform(-0.02, 0.02, (4, 10, 4))
    observations["bullets"][:, :10, 9] = 1  # hittable
    scores = network(observations)
    observations["bullets"][:, :10] = observations["bullets"][:, 9::-1]
    assert network(observations) == pytest.approx(scores, abs=1e-3) and not np.allclose(scores, before)


def test_a_start_from_barrage_moves_as_its_parent_and_prefers_no_attack():
    parent, observations = stirred()
    child = small_learner("versus", param={"evolve_attacks": False, "hidden": [8, 6], "move_width": 16})
    child.take_weights("parent", parent.policy())
    theirs, ours = (chooser_of(each.policy()).network(observations) for each in (parent, child))
    assert ours[:, :17] == pytest.approx(theirs[:, :17], abs=1e-3)
    assert ours[:, 17:] == pytest.approx(0, abs=0.2)
