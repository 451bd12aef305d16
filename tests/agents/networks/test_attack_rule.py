import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_agents.networks.attack_rule import RULE_SHAPE, rule_inputs, rule_scores
from danmaku_agents.networks.readers import EntityReader, FeatureReader
from danmaku_env import Lineup, make_game
from danmaku_env.core.actions import Attack


def test_features_and_entities_give_the_rule_the_same_facts():
    game = make_game("blitz", 16)
    lineup = Lineup(game, [controller("dodger", "blitz")()])
    lineup.reset(np.arange(16), np.arange(16))
    readers = {"features": FeatureReader(1), "entities": EntityReader()}
    weights, seen = (
        {"encoder.probes": EntityReader().first_weights()["probes"]},
        {name: [] for name in readers},
    )
    for _ in range(1500):
        game.advance(lineup.keys())
        for name, reader in readers.items():
            sensed = reader.sense(weights, game.view().observe(name))
            seen[name].append(rule_inputs(*reader.threats(*sensed))[game.playing])
    features, entities = (np.concatenate(each) for each in seen.values())
    assert features[:, :5] == pytest.approx(entities[:, :5])
    trapped = features[:, -1] == 1
    assert trapped.sum() > 10 and (entities[trapped, -1] == 1).mean() > 0.9
    assert entities[~trapped, -1].mean() < 0.001


@pytest.mark.parametrize(
    ("gauge", "wanted", "fired"),
    [
        (199, [1, 1, 1], Attack.TAP),
        (200, [1, 1, 0], Attack.C2),
        (400, [1, 1, 0], Attack.C4),
        (200, [1, 1, 1], Attack.BOMB),
        (400, [0, 0, 0], Attack.TAP),
    ],
)
def test_the_last_attack_that_is_wanted_and_paid_for_fires(gauge, wanted, fired):
    inputs = np.zeros((1, RULE_SHAPE[1]), np.float32)
    inputs[0, 1] = 2 - gauge / 200
    assert rule_scores(np.array([wanted]), inputs).argmax() == fired
