"""Stored networks that no new run can choose. test_policies.py pins their keys."""

import dataclasses

import gymnasium as gym
import numpy as np
import pytest
import torch

from danmaku_agents.networks.retired.egocentric_inputs import TURN, Inputs, direction_of
from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.loading import chooser_of, observation_space_of
from danmaku_agents.policies.torch_network import network_for
from danmaku_env.core.keys import MOVE_KEYS, SLOW
from danmaku_env.core.task import map_observation, rows_of
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from tests.agents.training.helpers import stored_policy

NAMES = [f"egocentric-{each}" for each in ("features", "habits", "entities", "pixels")] + [
    "generic-habits",
    "nearest",
]
MOVES = [(direction_of(key), key & SLOW) for key in MOVE_KEYS.tolist()]


def in_torch(policy):
    network = network_for(policy.design, observation_space_of(policy))
    network.load_stored(policy.tensors)
    return network


def among_bullets(design):
    keywords = {"obs_type": design.obs_type, "frame_stack": design.frame_stack}
    env = gym.make_vec("Danmaku/Barrage-v0", 12, difficulty="lunatic", frame_skip=30, **keywords)
    env.reset(seed=0)
    return [env.step(np.resize(MOVE_KEYS, 12))[0] for _ in range(3)][-1]


@pytest.mark.parametrize("name", NAMES)
def test_exact_play_gives_the_scores_of_torch_with_the_same_bits_at_any_batch_size(name):
    policy = read_policy(stored_policy(name))
    exact, observations = chooser_of(policy).network, among_bullets(policy.design)
    scores = in_torch(policy)(map_observation(torch.tensor, observations))[0].detach().numpy()
    assert len(np.unique(scores, axis=0)) > 8
    assert exact(observations) == pytest.approx(scores, abs=2e-4 * float(np.abs(scores).max()))
    assert np.array_equal(exact(rows_of(observations, slice(9, 10))), exact(observations)[9:10])


@pytest.mark.parametrize("name", NAMES)
def test_it_runs_on_any_device(name):
    policy = read_policy(stored_policy(name))
    observations = map_observation(
        lambda each: torch.tensor(each, device="meta"), among_bullets(policy.design)
    )
    scores, values = in_torch(policy).to("meta")(observations)
    assert scores.is_meta and (len(scores), values.shape) == (12, (12, 1))


@pytest.mark.parametrize("change", [lambda way: way + TURN // 8, lambda way: -way], ids=["turn", "mirror"])
def test_the_egocentric_networks_shared_weights_turn_and_mirror_with_the_clearances(change):
    policy = read_policy(stored_policy("egocentric-features"))
    network = in_torch(policy)
    torch.manual_seed(0)
    for name, weights in network.named_parameters():
        torch.nn.init.normal_(weights, std=0.1 * name.endswith("shared"))
    tensors = {name: tensor.numpy() for name, tensor in network.stored().items()}
    features = np.zeros((5, len(FEATURE_NAMES)), np.float32)
    features[:, FEATURE_NAMES.index("player.y")] = 384 / 224 - 1
    down = [
        index for index, label in enumerate(Inputs(policy.design).labels(features)[0]) if label.name == "down"
    ]
    tensors["body.0"][:, down] = tensors["shortcut"][:, down] = 0  # it does not turn

    def scores(clearances):
        features[:, CLEARANCE] = clearances.reshape(5, -1)
        return chooser_of(dataclasses.replace(policy, tensors=tensors)).network(features)[:, :17]

    order = [MOVES.index((None if way is None else change(way) % TURN, slow)) for way, slow in MOVES]
    clearances = np.random.default_rng(0).random((5, 17, 4))
    assert scores(clearances[:, order]) == pytest.approx(scores(clearances)[:, order], abs=1e-3)
    assert np.abs(scores(clearances) - scores(clearances)[:, order]).max() > 0.5


@pytest.mark.parametrize("name", ["egocentric-features", "egocentric-pixels"])
def test_an_egocentric_network_of_another_game_takes_over_the_moves(name):
    policy = read_policy(stored_policy(name))
    design = dataclasses.replace(policy.design, game="versus", choices=[MOVE_KEYS.tolist(), [0, 1, 2]])
    parent, child = in_torch(policy), network_for(design, observation_space_of(policy))
    child.take_over(policy.design, policy.tensors)
    observations = torch.tensor(among_bullets(design))
    assert torch.allclose(child(observations)[0][:, :17], parent(observations)[0][:, :17], atol=1e-3)
