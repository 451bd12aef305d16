import numpy as np

from danmaku_agents import controller
from danmaku_env import Lineup, make_game
from danmaku_env.core.keys import BOMB, LEFT, RIGHT, SHOT
from danmaku_env.duel.rules.items import drop_item
from danmaku_env.shooter.cpu import cpu_keys
from danmaku_env.shooter.observe.clearance import new_scratch
from tests.env.shooter.helpers import Scene


def keys(scene, level=4):
    scene.field.cpu_state.charge_level = level
    return cpu_keys(scene.field.cpu_state, scene.field, scene.rules, new_scratch()[0])


def test_it_goes_for_items_before_enemies():
    scene = Scene()
    scene.enemy(100, 100)
    assert keys(scene) & 0xF0 == RIGHT
    drop_item(scene.field, scene.rules, (-100, 384))
    assert keys(scene) & 0xF0 == LEFT


def test_it_stops_bombing_and_then_dodging_until_it_is_hit():
    scene = Scene()
    scene.enemy(100, 100)
    scene.bullet(3, 384, side=24.0)
    assert keys(scene) & BOMB
    scene.field.frame = scene.rules.cpu_bomb_frames
    assert not keys(scene) & BOMB
    scene.bullets.x[0] = 17
    assert keys(scene) & LEFT
    scene.field.frame = scene.rules.cpu_dodge_frames
    assert keys(scene) & RIGHT
    scene.player.last_hit_frame = scene.field.frame
    assert keys(scene) & LEFT


def test_it_taps_every_ten_frames_until_it_can_charge_to_its_level():
    scene = Scene()
    taps = [frame for frame in range(25) if setattr(scene.field, "frame", frame) or keys(scene) & SHOT]
    assert taps == [0, 10, 20]
    scene.player.gauge, scene.player.charge = 300, 299
    assert keys(scene, level=3) & SHOT
    scene.player.charge = 300
    assert not keys(scene, level=3) & SHOT


def test_the_cpu_agent_plays_as_the_built_in_one_in_either_seat():
    checksums = []
    for seats in ([None, None], [controller("cpu")(), controller("cpu")()]):
        lineup = Lineup(make_game("versus", 2), seats)
        lineup.reset(np.arange(2), np.arange(2))
        for _ in range(2000):
            lineup.game.advance(lineup.keys())
        checksums.append([lineup.game.checksum(match) for match in range(2)])
    assert checksums[0] == checksums[1]
