import numpy as np

from danmaku_env.duel.rules.boss import admit_boss
from danmaku_env.duel.rules.sending import send_boss
from danmaku_env.shooter.kinds import (
    Character,
)
from tests.env.shooter.helpers import Scene, live, live_rows, parcel


def with_boss(**rules):
    scene = Scene(rules=rules)
    scene.player.safe_frames = 10**6
    admit_boss(scene.field, scene.rules, Character.KNIFE.value, 5, parcel(40, 100))
    return scene


def test_a_boss_cycles_its_senders_patterns_ever_faster():
    scene = with_boss(boss_attack_frames=100, boss_hastening_frames=30)
    assert scene.enemies.hit_points[0] == 1400
    frames = []
    while len(frames) < 6:
        scene.run()
        if scene.field.boss.attacks > len(frames):
            frames.append(scene.field.frame)
    assert np.diff(frames).tolist() == [100, 70, 40, 20, 20]
    quiver, pincer = scene.rules.patterns["first_emitter"][4:6]
    emitters = live_rows(scene.field.casts)["emitter"]
    assert quiver <= emitters.min() < pincer <= emitters.max() < scene.rules.patterns[6].first_emitter


def test_a_boss_leaves_in_time():
    scene = with_boss(boss_frames=100)
    scene.run(180)
    assert (scene.field.boss.id, scene.enemies.count, scene.tally.bosses_outlasted) == (0, 0, 1)
    assert scene.field.items.count == 0


def test_sending_a_boss_removes_ones_own_and_ends_its_patterns():
    scene = with_boss()
    scene.run(70)
    send_boss(scene.field, scene.rules)
    scene.run()
    assert (scene.enemies.count, scene.field.casts.count, scene.tally.bosses_reversed) == (0, 0, 1)


def test_a_second_boss_relieves_the_first_at_its_pace():
    scene = with_boss()
    scene.run(70)
    scene.enemies.hit_points[0] = 5
    admit_boss(scene.field, scene.rules, Character.KNIFE.value, 6, parcel())
    assert (live(scene.enemies, "hit_points").tolist(), scene.field.boss.attacks) == ([1400], 1)
