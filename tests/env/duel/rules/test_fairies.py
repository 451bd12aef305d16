import pytest

from danmaku_env.core.keys import DOWN
from danmaku_env.duel.rulebook import FORMATIONS
from tests.env.shooter.helpers import Scene, live


def test_fairies_come_from_frame_200_and_alike_on_both_fields():
    scene = Scene(rules={"first_fairy_frame": 200})
    scene.run_match(199)
    assert scene.enemies.count == 0
    scene.run_match(150, keys=(DOWN, 0))
    assert scene.enemies.count > 8
    for column in ("x", "y", "grade"):
        assert live(scene.enemies, column).tolist() == live(scene.other.enemies, column).tolist()


def test_all_formations_sizes_and_mirror_images_occur():
    scene = Scene(rules={"first_fairy_frame": 1, "fairy_spacing_frames": 1, "chain_pause_frames": 1})
    scene.player.safe_frames = 10**6
    chains, sizes = set(), set()
    for _ in range(200):
        scene.run(6)
        chains.add((scene.field.chain.formation, scene.field.chain.mirror))
        sizes |= set(live(scene.enemies, "grade"))
    assert len(chains) == 2 * len(FORMATIONS) >= 16
    assert sizes == {0, 1, 2, 3}
    assert scene.enemies.count <= 128
    assert scene.tally.dropped > 0


@pytest.mark.parametrize("formation", range(len(FORMATIONS)))
def test_every_path_crosses_the_field_and_leaves(formation):
    scene = Scene(rules={"chain_pause_frames": 10**6})
    chain, scene.player.safe_frames = scene.field.chain, 10**6
    chain.formation, chain.mirror, chain.fairies_left, chain.next_frame = formation, 1, 1, 0
    scene.run(100)
    assert scene.enemies.count == 1
    scene.run(250)
    assert scene.enemies.count == 0
