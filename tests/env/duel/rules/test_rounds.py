from danmaku_env import Outcome
from danmaku_env.duel.rules.rounds import judge
from danmaku_env.shooter.kinds import Character, EnemyKind
from tests.env.shooter.helpers import Scene


def fall(scene, *seats):
    for seat in seats:
        scene.match.fields[seat].player.life = 0
    judge(scene.match, scene.rules)
    return scene.field.outcome, scene.other.outcome


def test_the_last_player_alive_wins_and_both_falling_is_a_draw():
    assert fall(Scene(), 0) == (Outcome.LOSS, Outcome.WIN)
    assert fall(Scene(), 1) == (Outcome.WIN, Outcome.LOSS)
    assert fall(Scene(), 0, 1) == (Outcome.DRAW, Outcome.DRAW)


def test_the_gauge_carries_over_and_the_rank_drops_by_eight():
    scene = Scene(rounds_to_win=2)
    scene.player.gauge, scene.player.x, scene.field.rank, scene.other.rank = 321, 50, 12, 3
    scene.bullet(0, 0), scene.enemy(0, 0, EnemyKind.SPIRIT)
    assert fall(scene, 0) == (Outcome.PLAYING, Outcome.PLAYING)
    assert (scene.player.gauge, scene.player.life, scene.player.x) == (321, 10, 0)
    assert (scene.field.rank, scene.other.rank) == (4, 1)
    assert (scene.bullets.count, scene.enemies.count, scene.field.spirits) == (0, 0, 0)
    fall(scene, 1)
    assert fall(scene, 1) == (Outcome.WIN, Outcome.LOSS)
    assert scene.match.rounds_finished == 3


def test_max_frames_ends_a_match():
    scene = Scene(max_frames=3)
    scene.run_match(3)
    assert (scene.match.playing, scene.field.outcome) == (False, Outcome.TIMEOUT)


def test_a_random_character_is_drawn_for_each_seat():
    scenes = [Scene(seed=seed, character="random", opponent_character="random") for seed in range(30)]
    assert {scene.field.character for scene in scenes} == set(Character)
    assert any(scene.field.character != scene.other.character for scene in scenes)
