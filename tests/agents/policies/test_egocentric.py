import numpy as np
import pytest
import torch

from danmaku_agents.policies.inputs import TURN, Inputs, direction_of
from danmaku_agents.policies.loading import chooser_of
from danmaku_agents.shooter.reflex import HORIZON_WEIGHTS
from danmaku_env.core.keys import DOWN, MOVE_KEYS, SLOW
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from tests.agents.training.helpers import small_learner

MOVES = [(direction_of(key), key & SLOW) for key in MOVE_KEYS.tolist()]


def shared_only(**keywords):
    learner = small_learner(set=keywords, param={"network": "egocentric", "hidden": [64, 64]})
    for name, weights in learner.model.policy.named_parameters():
        torch.nn.init.normal_(weights, std=0.1 * name.endswith("shared"))
    policy = learner.policy()
    labels = Inputs(policy.design).labels(learner.env.reset())[0]
    down = [index for index, label in enumerate(labels) if label.name == "down"]  # it does not turn
    policy.tensors["body.0"][:, down] = policy.tensors["shortcut"][:, down] = 0
    return learner, chooser_of(policy).network


def moved(change):
    """For each move, the number of the one that `change` makes of its direction."""
    return [MOVES.index((None if way is None else change(way) % TURN, slow)) for way, slow in MOVES]


def at_the_start(clearances):
    features = np.zeros((len(clearances), len(FEATURE_NAMES)), np.float32)
    features[:, FEATURE_NAMES.index("player.y")] = 384 / 224 - 1
    features[:, CLEARANCE] = clearances.reshape(len(clearances), -1)
    return features


@pytest.mark.parametrize("change", [lambda way: way + TURN // 8, lambda way: -way], ids=["turn", "mirror"])
def test_shared_weights_turn_and_mirror_with_the_clearances(change):
    network, order = shared_only()[1], moved(change)
    clearances = np.random.default_rng(0).random((5, 17, 4))
    scores = network(at_the_start(clearances))[:, :17]
    assert network(at_the_start(clearances[:, order]))[:, :17] == pytest.approx(scores[:, order], abs=1e-3)
    assert np.abs(scores - scores[:, order]).max() > 1


def test_shared_weights_mirror_with_the_picture():
    network = shared_only(obs_type="centred_pixels", frame_stack=1)[1]
    pictures = np.random.default_rng(0).integers(0, 256, (5, 84, 84, 1), dtype=np.uint8)
    mirrored = network(pictures[:, ::-1])[:, moved(lambda way: -way)]
    assert mirrored == pytest.approx(network(pictures)[:, :17], abs=1e-3)
    assert direction_of(DOWN) == TURN // 4


def test_the_order_of_the_nearest_bullets_and_the_empty_rows_do_not_matter():
    learner, network = shared_only(obs_type="entities")
    observations = learner.env.reset()
    empty = network(observations)
    observations["bullets"][:] = np.random.default_rng(0).uniform(-0.1, 0.1, observations["bullets"].shape)
    assert np.array_equal(network(observations), empty)
    observations["bullets_mask"][:, :10] = 1
    scores = network(observations)
    observations["bullets"][:, :10] = observations["bullets"][:, 9::-1]
    assert np.array_equal(network(observations), scores) and not np.allclose(scores, empty)


@pytest.mark.parametrize("strength", [0, 2])
def test_a_new_policy_weighs_the_clearances_as_reflex_does(strength):
    clearances = np.random.default_rng(0).random((5, 17, 4))
    scores = chooser_of(small_learner(param={"network": "egocentric", "reflex": strength}).policy()).network(
        at_the_start(clearances)
    )
    assert scores[:, :17] == pytest.approx(-strength * clearances @ HORIZON_WEIGHTS, abs=0.2)


@pytest.mark.parametrize(
    "keywords", [{}, {"frame_stack": 2}, {"obs_type": "entities"}, {"obs_type": "centred_pixels"}]
)
def test_a_start_from_barrage_moves_as_its_parent_and_keeps_the_habits_of_firing(keywords):
    parent, child = (
        small_learner(game, set=keywords, param={"network": "egocentric"}) for game in ("barrage", "versus")
    )
    for weights in parent.model.policy.parameters():
        torch.nn.init.normal_(weights, std=0.1)
    habits = child.policy().tensors["shortcut"][-2:]
    child.take_weights("parent", parent.policy())
    observations = parent.env.reset()
    for _ in range(50):
        observations = parent.env.step(np.zeros(4, dtype=int))[0]
    if isinstance(observations, dict):
        observations["enemies_mask"][:] = 0  # only an armed network reads these rows
    theirs, ours = (chooser_of(each.policy()).network(observations) for each in (parent, child))
    assert ours[:, :17] == pytest.approx(theirs[:, :17], abs=1e-3)
    assert child.policy().tensors["shortcut"][-2:] == pytest.approx(habits)
