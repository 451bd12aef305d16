import numpy as np

from danmaku_agents.policies.limits import observe_as_trained
from danmaku_env import make_game
from danmaku_env.core.keys import LEFT, SLOW
from danmaku_env.shooter.features import FEATURE_NAMES
from danmaku_env.shooter.limits import Limits


def keys_seen(played, trained):
    game = make_game("barrage", **played.as_keywords())
    game.reset(np.arange(1), np.arange(1))
    game.advance(np.array([[LEFT | SLOW]], np.uint8))
    features, entities = (
        observe_as_trained(game.view(0), each, trained) for each in ("features", "entities")
    )
    keys = features[0, len(FEATURE_NAMES) :].tolist()
    assert keys == entities.get("keys", np.zeros((1, 0)))[0].tolist()
    return keys


def test_the_keys_vector_is_cut_or_filled_up_with_its_oldest_word():
    sent, still = [-1, 0, 1, 0, 0], [0] * 5
    assert keys_seen(Limits(3), Limits()) == []
    assert keys_seen(Limits(3), Limits(1)) == keys_seen(Limits(3), None)[:14]
    assert keys_seen(Limits(1), Limits(3))[4:] == sent + 3 * still
    assert keys_seen(Limits(), Limits(2)) == [0] * 4 + 3 * sent
