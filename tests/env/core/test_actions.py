import gymnasium
import numpy as np
import pytest

from danmaku_agents import FunctionPolicy
from danmaku_env import ENV_IDS, DanmakuError, Lineup, make_game
from danmaku_env.core.actions import ACTION_TYPES, Attack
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


def attack(attacks, frame_skip=1, gauge=400, steps=240):
    """The charge attacks and bombs that follow when these attacks are chosen once each, and then none."""
    env = gymnasium.make(
        ENV_IDS["versus"], action_type="attacks", frame_skip=frame_skip, rules={"start_gauge": gauge}
    )
    env.reset(seed=0)
    for step in range(steps // frame_skip):
        env.step([1 + step % 2, attacks[step] if step < len(attacks) else Attack.NONE])
    totals = env.unwrapped.game.statistics()
    return {name: totals[name][0] for name in ("c1", "c2", "c3", "c4", "bombs") if totals[name][0]}


@pytest.mark.parametrize("frame_skip", [1, 7, 120])
@pytest.mark.parametrize("level", ["c1", "c2", "c3", "c4"])
def test_a_charge_attack_of_any_level_is_one_decision(level, frame_skip):
    assert attack([Attack[level.upper()]], frame_skip) == {level: 1}


def test_only_a_bomb_breaks_off_a_charge():
    assert attack([Attack.C3, Attack.TAP, Attack.C1, Attack.C4]) == {"c3": 1}
    assert attack([Attack.C2, Attack.BOMB]) == {"c4": 1, "bombs": 1}


def test_a_level_that_the_gauge_cannot_pay_for_is_not_charged():
    assert attack([Attack.C3] * 100, gauge=200, steps=100) == {}


@pytest.mark.parametrize("frame_skip", [1, 3])
def test_a_policy_charges_in_a_lineup_as_it_does_in_the_env(frame_skip):
    def act(observations):
        digest = (np.abs(observations[:, :8]).sum(axis=1) * 1e4).astype(int)
        return np.stack([1 + digest % 16, digest // 16 % 5], axis=1)

    own, rules = {"action_type": "attacks", "frame_skip": frame_skip}, {"rules": {"start_gauge": 400}}
    envs = gymnasium.make_vec(ENV_IDS["survival"], 4, **own, **rules)
    lineup = Lineup(make_game("survival", 4, **rules), [FunctionPolicy(act, **own)])
    observations = envs.reset(seed=0)[0]
    lineup.reset(np.arange(4), np.arange(4))
    for frame in range(300):
        lineup.game.advance(lineup.keys())
        if frame % frame_skip == 0:
            observations = envs.step(act(observations))[0]
    assert list(map(lineup.game.checksum, range(4))) == list(map(envs.game.checksum, range(4)))
    assert envs.game.statistics()["c2"].any()
