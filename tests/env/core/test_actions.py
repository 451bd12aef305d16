import gymnasium
import numpy as np
import pytest

from danmaku_env import ENV_IDS, DanmakuError
from danmaku_env.core.actions import ACTION_TYPES
from danmaku_env.core.keys import MOVE_KEYS


def test_a_move_is_an_index_into_the_move_keys():
    envs = gymnasium.make_vec(ENV_IDS["barrage"], 17, action_type="moves")
    assert envs.single_action_space == gymnasium.spaces.Discrete(17)
    envs.reset(seed=0)
    envs.step(np.arange(17))
    assert envs.game.applied_keys[:, 0].tolist() == MOVE_KEYS.tolist()
    with pytest.raises(DanmakuError, match="0 to 16"):
        envs.step(np.arange(17) + 1)


def test_every_key_word_has_the_move_that_goes_to_the_same_place():
    places, words = [], np.arange(256, dtype=np.uint8)
    for action_type in ("keys", "moves"):
        envs = gymnasium.make_vec(ENV_IDS["barrage"], 256, action_type=action_type)
        envs.reset(seed=0)
        envs.step(ACTION_TYPES[action_type].from_keys(words))
        player = envs.game.view().player
        places.append((player.x.tolist(), player.y.tolist()))
    assert places[0] == places[1]


@pytest.mark.parametrize("game", ["survival", "versus", "pursuit"])
def test_a_game_with_weapons_refuses_moves(game):
    with pytest.raises(DanmakuError, match="moves"):
        gymnasium.make(ENV_IDS[game], action_type="moves")
