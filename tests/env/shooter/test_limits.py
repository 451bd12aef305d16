import itertools

import gymnasium
import numpy as np
import pytest

from danmaku_env import ENV_IDS, DanmakuError, Lineup, make_game
from danmaku_env.core.actions import MOVE_OF_KEYS
from danmaku_env.core.keys import DOWN, LEFT, RIGHT, SHOT, SLOW, UP
from danmaku_env.recording import Recording, record_episode, verify
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.observe.types import OBSERVERS
from tests.env.shooter.helpers import Scene

SHOOTERS = ("barrage", "survival", "versus")
HUMAN = {"action_delay": 6, "action_hold": 4}


def started(name, matches=1, **keywords):
    game = make_game(name, matches, **keywords)
    game.reset(np.arange(matches), np.zeros(matches, int))
    return game


def in_effect(words, **limits):
    game, keys = started("barrage", **limits), []
    for word in words:
        game.advance([[word]])
        keys.append(int(game.view().player.keys[0]))
    return keys


def test_keys_take_effect_after_the_delay():
    assert in_effect([LEFT, UP | SHOT, DOWN, 0, 0], action_delay=2) == [0, 0, LEFT, UP | SHOT, DOWN]


def test_a_move_lasts_for_the_hold_while_other_keys_pass():
    sent = [LEFT, UP, UP | SHOT, UP, UP | SLOW, 0, UP, 0, LEFT | RIGHT, DOWN, DOWN]
    assert in_effect(sent, action_hold=3) == [
        LEFT,
        LEFT,
        LEFT | SHOT,
        UP,
        UP,
        UP,
        UP,
        0,
        LEFT | RIGHT,
        LEFT | RIGHT,
        DOWN,
    ]


@pytest.mark.parametrize("name", SHOOTERS)
def test_a_limited_game_is_the_free_one_under_the_keys_in_effect(name):
    limited, free = started(name, **HUMAN), started(name)
    seats, moves = range(len(free.seats)), []
    for words in np.random.default_rng(0).integers(256, size=(300, 1, len(seats))):
        coming = [limited.view(seat).pending_keys[0, 0] for seat in seats]
        limited.advance(words)
        free.advance([coming])
        assert limited.checksum() == free.checksum()
        moves.append(MOVE_OF_KEYS[coming[-1]])
    assert min([len(list(run)) for _, run in itertools.groupby(moves)][:-1]) == 4


def test_the_landing_place_is_where_the_player_will_be_even_at_a_wall():
    game, landings, places = started("barrage", **HUMAN), [], []
    for word in [DOWN | RIGHT] * 30 + [UP | SLOW] * 5 + [LEFT] * 10:
        game.advance([[word]])
        player = game.view().player
        landings.append((player.landing_x[0], player.landing_y[0]))
        places.append((player.x[0], player.y[0]))
    assert landings[:-6] == places[6:]


def test_clearances_are_those_of_the_frame_in_which_the_next_keys_land():
    scene = Scene("survival", action_delay=5)
    for _ in range(5):
        scene.game.advance([[RIGHT]])
    scene.bullet(30, 344, vy=3)
    foreseen = scene.game.view().observe()[0, CLEARANCE]
    free = Scene("survival")
    free.bullet(30, 344, vy=3)
    free.run(5, RIGHT)
    assert foreseen.max() == 1
    np.testing.assert_array_equal(foreseen, free.game.view().observe()[0, CLEARANCE])


@pytest.mark.parametrize("obs_type", OBSERVERS)
def test_each_observation_tells_apart_keys_that_are_still_on_their_way(obs_type):
    env = gymnasium.make_vec(ENV_IDS["barrage"], 3, obs_type=obs_type, **HUMAN)
    env.reset(seed=[0, 0, 0])
    for actions in ([SHOT, 0, 0], [0, SHOT, 0]):
        observations = env.step(np.array(actions))[0]
    assert observations in env.observation_space
    rows = observations["keys"] if obs_type == "entities" else observations
    assert len({row.tobytes() for row in rows}) == 3


def test_tapping_still_alternates_under_a_delay():
    env = gymnasium.make(ENV_IDS["survival"], action_type="factored", action_delay=3)
    env.reset(seed=0)
    for _ in range(3):
        env.step(np.array([0, 0, 1]))
    assert env.unwrapped.game.view().pending_keys.tolist() == [[SHOT, 0, SHOT]]


def test_a_recording_holds_the_limits(tmp_path):
    record_episode(Lineup(make_game("versus", max_frames=400, **HUMAN)), 0).save(tmp_path / "a.dmk")
    assert verify(Recording.load(tmp_path / "a.dmk")).view().action_delay == 6


def test_without_limits_nothing_shows_them():
    game = started("barrage", action_delay=0, action_hold=0)
    assert game.settings() == make_game("barrage").settings()
    assert game.view().observe().shape == (1, len(FEATURE_NAMES))


@pytest.mark.parametrize("limits", [{"action_delay": 31}, {"action_delay": -1}, {"action_hold": 1.5}])
def test_limits_out_of_range_are_refused(limits):
    with pytest.raises(DanmakuError, match=next(iter(limits))):
        make_game("barrage", **limits)
