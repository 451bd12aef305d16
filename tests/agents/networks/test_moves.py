import numpy as np
import pytest
import torch
from stable_baselines3.common.utils import obs_as_tensor

from danmaku_agents.networks import move_encoders
from danmaku_agents.policies.loading import chooser_of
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


def test_the_compiled_search_has_the_values_and_gradients_of_plain_torch():
    torch.manual_seed(0)
    weights, objects, moves = torch.randn(5, 3), torch.randn(5, 7, 19), torch.randn(2, 17, 19)
    emphasis, results = torch.randn(5, 17, 19), []
    for kind in (torch.float32, torch.float64):  # only the first is compiled
        own = weights.to(kind, copy=True).requires_grad_()
        distances = move_encoders.least_distances(own, objects.to(kind), moves.to(kind))
        (distances * emphasis).sum().backward()
        results.append(torch.cat([distances.detach().flatten(), own.grad.flatten()]).numpy())
    assert results[0] == pytest.approx(results[1], abs=1e-3)


def test_the_order_of_the_nearest_bullets_does_not_matter():
    learner, observations = stirred(obs_type="entities")
    network = chooser_of(learner.policy()).network
    before = network(observations)
    observations["bullets"][:, :10, :4] = np.random.default_rng(0).uniform(-0.02, 0.02, (4, 10, 4))
    observations["bullets"][:, :10, 9] = 1  # hittable
    scores = network(observations)
    observations["bullets"][:, :10] = observations["bullets"][:, 9::-1]
    assert np.array_equal(network(observations), scores) and not np.allclose(scores, before)


def test_a_start_from_barrage_moves_as_its_parent_and_prefers_no_attack():
    parent, observations = stirred()
    child = small_learner("versus", param={"network": "moves", "hidden": [8, 6]})
    child.take_weights("parent", parent.policy())
    theirs, ours = (chooser_of(each.policy()).network(observations) for each in (parent, child))
    assert ours[:, :17] == pytest.approx(theirs[:, :17], abs=1e-3)
    assert ours[:, 17:] == pytest.approx(0, abs=0.2)
