import numpy as np
import pytest

from danmaku_env import Outcome, make_game
from danmaku_env.core.keys import SHOT
from danmaku_env.duel.rules.bullets import land_pellet
from danmaku_env.shooter.kinds import HALF_WIDTH
from tests.env.shooter.helpers import Scene, parcel


@pytest.mark.parametrize(
    ("game", "frame", "side"),
    [("blitz", 0, 4), ("blitz", 2000, 34), ("blitz", 30_000, 96), ("versus", 30_000, 4)],
)
def test_a_pellet_has_the_side_of_the_frame_in_which_it_appears(game, frame, side):
    scene = Scene(game)
    scene.field.frame = frame
    land_pellet(scene.field, scene.rules, parcel())
    assert scene.game.view().bullets.width.tolist() == [[side]]


def test_a_large_pellet_stays_until_it_is_out_of_sight():
    scene = Scene("blitz")
    scene.field.frame = 3000
    scene.bullet(HALF_WIDTH, 100, side=48.0, vx=1.0)
    scene.run(24)
    assert scene.bullets.count == 1


@pytest.mark.parametrize(("game", "safe_frames"), [("versus", 8), ("blitz", 0)])
def test_the_free_c1_is_no_shield(game, safe_frames):
    scene = Scene(game)
    scene.run(40, SHOT)
    scene.run(20)
    assert (scene.tally.c1, scene.tally.invulnerable_frames) == (1, safe_frames)


def test_rounds_end_though_nobody_shoots_and_each_begins_gently():
    game = make_game("blitz", 4, rounds_to_win=2, rules={"first_fairy_frame": 10**9})
    game.reset(np.arange(4), np.arange(4))
    while not game.view().rounds_finished[0]:
        pressure = game.view().pressure[0]
        game.advance(np.zeros((4, 2), int))
    view = game.view()
    assert pressure > 0 and (view.pressure[0], view.player.rank[0], view.player.life[0]) == (0, 1, 3)
    for _ in range(3000):
        game.advance(np.zeros((4, 2), int))
    assert set(game.outcomes()) <= {Outcome.WIN, Outcome.LOSS, Outcome.DRAW}


def test_rules_override_the_table_and_the_table_is_no_setting():
    game = make_game("blitz", rules={"life": 5})
    assert (game.view().full_life, game.settings()["rules"]) == (5, {"life": 5})
    assert make_game("versus").view().pressure is None
