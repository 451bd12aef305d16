import numpy as np
import pytest

from danmaku_env.core.keys import LEFT
from danmaku_env.duel.rules.casts import cast_pattern
from tests.env.shooter.helpers import Scene, live, one_pattern


def cast(frames=1, level=1, seed=0, **emitter):
    scene = Scene(seed=seed, patterns=one_pattern(**emitter))
    scene.player.x, scene.player.y, scene.player.safe_frames = 100, 200, 1000
    cast_pattern(scene.field, scene.rules, 0, level, (0, 100), False)
    scene.run(frames)
    return scene


def test_a_ring_is_evenly_spaced():
    assert np.diff(np.sort(cast(kind="ring", count=12).headings())) == pytest.approx(30, abs=0.01)


def test_a_fan_is_centred_on_the_player():
    assert cast(kind="fan", count=3, spread=40).headings() == pytest.approx([25, 45, 65], abs=0.01)


def test_a_spiral_turns_from_volley_to_volley():
    turns = np.diff(cast(10, kind="spiral", volleys=4, interval=2, spin=10).headings()) % 360
    assert np.minimum(turns, 360 - turns) == pytest.approx([10] * 3, abs=0.01)


def test_a_stream_holds_its_first_aim():
    scene = cast(kind="stream", volleys=3, interval=5)
    scene.run(15, LEFT)
    assert scene.headings() == pytest.approx([45] * 3, abs=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_a_wall_spans_the_field_but_for_one_gap(seed):
    scene = cast(seed=seed, kind="wall", count=37, gap=60)
    spaces = np.diff(np.sort(live(scene.bullets, "x")))
    assert (spaces > 8.01).sum() == 1
    assert 60 <= spaces.max() <= 76
    assert scene.headings() == pytest.approx(90)


def test_rain_falls_from_all_along_the_top():
    scene = cast(kind="rain", count=100)
    assert np.ptp(live(scene.bullets, "x")) > 250
    assert np.abs(live(scene.bullets, "y")).max() < 0.01


@pytest.mark.parametrize(("level", "count", "speed", "side"), [(1, 10, 1, 4), (6, 20, 2, 9), (16, 40, 4, 19)])
def test_pairs_scale_with_the_level(level, count, speed, side):
    scene = cast(level=level, kind="ring", count=[10, 40], speed=[1, 4], size=[4, 19])
    assert scene.speeds() == pytest.approx([speed] * count, abs=0.001)
    assert (live(scene.bullets, "side") == side).all()


def test_layers_differ_in_speed():
    assert cast(kind="fan", layers=3, speed=1, layer_step=0.5).speeds() == pytest.approx(
        [1, 1.5, 2], abs=0.001
    )


def test_steering_lasts_for_its_frames():
    scene = cast(40, kind="fan", aim=False, speed=1, acceleration=0.05, turn=1, steer_frames=20)
    assert scene.speeds() == pytest.approx([2], abs=0.01)
    assert abs(scene.headings()[0] - 90) == pytest.approx(20, abs=0.05)


def test_no_bullet_slows_to_a_stop():
    assert cast(40, kind="fan", acceleration=-1).speeds() == pytest.approx([0.3], abs=0.001)


def test_half_of_all_casts_are_mirrored():
    places = [cast(seed=seed, kind="fan", x=50).bullets.x[0] for seed in range(12)]
    assert set(places) == {-50, 50}
