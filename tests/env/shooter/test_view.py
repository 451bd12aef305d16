import numpy as np
import pytest

from danmaku_env import DanmakuError, make_game
from danmaku_env.core.keys import BOMB, BUILT_IN
from tests.env.shooter.helpers import Scene


def test_a_write_to_a_view_never_reaches_the_game():
    scene = Scene()
    scene.bullet(5, 6), scene.enemy(7, 8)
    before, view = scene.game.snapshot(), scene.game.view()
    assert (view.bullets.x.tolist(), view.enemies.y.tolist()) == ([[5]], [[8]])
    for array in (view.player.life, view.bullets.x, view.bullets.count, view.opponent.player.x, view.frames):
        array[...] = 99
    assert scene.game.snapshot() == before


def test_a_view_of_an_earlier_frame_says_so():
    game = Scene().game
    view = game.view()
    game.advance([[0, 0]])
    with pytest.raises(DanmakuError, match="earlier frame"):
        _ = view.bullets


def test_narrowed_hazards_keep_all_that_come_near():
    game = make_game("survival", 8, difficulty="lunatic")
    game.reset(np.arange(8), np.arange(8))
    for _ in range(900):
        game.advance(np.full((8, 1), BUILT_IN))
    view = game.view()
    everything, near = view.hazards(), view.hazards(10, 60)
    assert 0 < near.count.sum() < everything.count.sum() / 2
    for frame in range(11):
        dx = np.abs(everything.x + frame * everything.vx - view.player.x[:, None])
        dy = np.abs(everything.y + frame * everything.vy - view.player.y[:, None])
        close = everything.live & (np.maximum(dx, dy) - everything.width / 2 <= 60)
        for match in range(8):
            assert set(everything.id[match, close[match]]) <= set(near.id[match])


def test_a_view_gives_its_own_seats_statistics_and_what_its_gauge_can_pay_for():
    game = make_game("versus", 5, rules={"start_gauge": 400})
    game.reset(np.arange(5), np.arange(5))
    game.advance(np.tile([0, BOMB], (5, 1)))
    assert [game.view(seat).statistics["bombs"][0] for seat in range(2)] == [0, 1]
    game.matches["fields"]["player"]["gauge"][:, 1] = 99.9, 100, 200, 399.9, 400
    masks = game.view(1).action_masks()
    assert masks[:, :19].all() and game.view(0).action_masks().all()
    assert masks[:, 19:].tolist() == [[0] * 5, [1, 0, 0, 0, 0], [1, 1, 0, 0, 1], [1, 1, 1, 0, 1], [1] * 5]
