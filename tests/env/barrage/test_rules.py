import numpy as np
import pytest

from danmaku_env import Outcome
from danmaku_env.barrage.generator.markup import absolute, aim, element, fire, repeat, wait
from danmaku_env.barrage.rules import CLEAR_RADIUS, SAFE_FRAMES
from danmaku_env.core.keys import BOMB, SHOT
from danmaku_env.shooter.kinds import DIFFICULTIES
from tests.env.barrage.helpers import FLOODS, RING, digest, stand, started
from tests.env.bulletml.helpers import document
from tests.env.shooter.helpers import wandering_keys
from tests.processes import python

QUIET = document(fire(absolute(0), 1) + wait(9999))


def test_a_match_with_its_level_is_under_130_kb():
    assert started([0]).matches.itemsize < 130_000


def test_one_hit_ends_it_but_none_comes_in_the_first_second():
    hail = document(repeat(9999, fire(aim(), 5), wait(1)))
    game = stand(started([0, 1], patterns={"hail": hail}), 120)
    assert (game.outcomes() == Outcome.LOSS).all()
    assert ((game.frames > SAFE_FRAMES) & (game.frames < 70)).all()


def test_lasting_to_the_end_is_a_timeout():
    game = stand(started([0], True), 1300)
    assert (game.frames[0], game.outcomes()[0]) == (1200, Outcome.TIMEOUT)


def test_shot_and_bomb_do_nothing():
    game = started([3, 3], True)
    for frame in range(150):
        game.advance([[0], [(SHOT | BOMB) * (frame % 2)]])
    assert game.checksum(0) == game.checksum(1)


def test_no_bullet_is_born_on_the_player():
    seeds = document(
        repeat(9999, fire(aim(), 2, repeat(999, fire(aim(), 0, wait(1) + "<vanish/>"), wait(1))), wait(20))
    )
    game, nearest, last_id = started([0], True, patterns={"seeds": seeds}), [], 0
    for _ in range(300):
        view = stand(game, 1).view()
        bullets, player = view.bullets, view.player
        new = bullets.id[0] > last_id
        nearest += np.hypot(bullets.x - player.x, bullets.y - player.y)[0, new].tolist()
        last_id = bullets.id.max(initial=last_id)
    assert CLEAR_RADIUS <= min(nearest) < CLEAR_RADIUS + 5


def test_emitters_are_solid():
    game = stand(started([0], patterns={"quiet": QUIET}), SAFE_FRAMES)
    enemies, player = game.view().enemies, game.matches[0].fields[0].player
    player.x, player.y = enemies.x[0, 1], enemies.y[0, 1]
    assert stand(game, 1).outcomes()[0] == Outcome.LOSS


def test_standing_still_anywhere_is_soon_fatal_even_under_a_harmless_file():
    places = [(x, y) for x in (-136, 0, 136) for y in (16, 224, 432)]
    game = started([0] * len(places), patterns={"quiet": QUIET})
    players = game.matches["fields"]["player"]
    players["x"][:, 0], players["y"][:, 0] = np.transpose(places)
    assert not stand(game, 400).playing.any()


def test_the_pressure_rises_with_time_and_difficulty():
    crowds = []
    for difficulty in DIFFICULTIES:
        game = started(list(range(16)), True, difficulty=difficulty)
        crowds.append([stand(game, 300).view().bullets.count.mean() for _ in range(3)])
    assert (np.diff(crowds, axis=0) > 0).all() and (np.diff(crowds, axis=1) > 0).all()


def test_a_light_file_gets_more_emitters_than_a_heavy_one():
    heavy = document(repeat(9999, repeat(3, fire(absolute("$rand*360"), 0.5)), wait(1)))
    view = stand(started([0, 1], True, patterns={"heavy": heavy, "light": RING}), 500).view()
    assert view.enemies.count[0] < 8 < view.enemies.count[1]


@pytest.mark.parametrize("name", FLOODS)
def test_a_flood_is_dropped_and_counted(name):
    game = stand(started([0], True, patterns={name: FLOODS[name]}), 40)
    assert game.statistics()["dropped"][0] > 0


def test_endless_recursion_in_the_last_place_needs_no_room():
    again = '<actionRef label="loop"><param>$1+1</param></actionRef>'
    loop = document(fire(aim(), 1) + again, element("action", wait("1+0*$1"), again, label="loop"))
    assert stand(started([0], True, patterns={"loop": loop}), 1200).statistics()["dropped"][0] == 0


def test_generated_levels_seldom_drop_anything_early():
    game = stand(started(list(range(64)), True, families="all"), 600)
    assert (game.statistics()["dropped"] == 0).all()


def test_runners_and_bullets_keep_pointing_at_each_other():
    game = started(list(range(6)), True, families="all", difficulty="lunatic")
    for frame, keys in enumerate(wandering_keys(0, 900, (6, 1))):
        game.advance(keys)
        for field in game.matches["fields"][:, 0] if frame % 60 == 0 else ():
            pool = field.bullets
            scripted = np.flatnonzero(pool.runner[: pool.count] >= 0)
            assert (field.runners.bullet[pool.runner[scripted]] == scripted).all()
            assert len(set(pool.id[: pool.count])) == pool.count


def test_plain_python_gives_the_same_bits_and_no_index_is_out_of_bounds():
    plain = python("-W", "error::RuntimeWarning", "-m", "tests.env.barrage.helpers", NUMBA_DISABLE_JIT="1")
    assert plain.stdout.strip() == digest()
