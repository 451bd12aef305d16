"""Each rule of the language, on a pattern small enough to work out by hand."""

import math

import numpy as np
import pytest

from danmaku_env.barrage.generator.markup import (
    VANISH,
    absolute,
    accelerate,
    aim,
    change_speed,
    element,
    fire,
    relative,
    repeat,
    sequence,
    turn,
    wait,
)
from danmaku_env.bulletml.degrees import direction_of, heading
from tests.env.bulletml.helpers import RandomPattern, document, headings
from tests.env.bulletml.plain_interpreter import World

AIM = round(math.degrees(math.atan2(24, -160)), 6)
SHOT = "<fire><bullet/></fire>"


def births(frames):
    counts = np.diff([0, *map(len, frames)])
    return np.repeat(np.arange(len(frames)), counts).tolist()


def test_a_bare_fire_aims_at_speed_one_and_stands_for_a_frame(run):
    frames = run(document(SHOT))
    assert frames[0].tolist() == [[0, 0]]
    assert headings(frames, 0) == [[AIM, 1]]


def test_the_types_of_direction_and_speed(run):
    top = fire(sequence(40), sequence(3)) + fire(absolute(90), 2) + fire(sequence(10), sequence(0.5))
    top += fire(relative(-30), relative(3)) + fire(aim(-100), 1)
    expected = [[AIM, 1], [90, 2], [100, 2.5], [150, 3], [AIM - 100, 1]]
    np.testing.assert_allclose(headings(run(document(top)), 0), expected)


def test_a_bullets_own_course_overrides_its_fires(run):
    own = '<bullet><direction type="absolute">45</direction></bullet>'
    top = f'<fire><direction type="absolute">90</direction><speed>2</speed>{own}</fire>'
    assert headings(run(document(top)), 0) == [[45, 2]]


def test_waits_and_repeats_cut_fractions_off_and_a_repeat_runs_at_least_once(run):
    top = repeat(2.9, SHOT, wait(2.9)) + repeat(-1, SHOT, wait(0.9)) + SHOT
    assert births(run(document(top))) == [0, 2, 4, 4]


def test_a_change_is_linear_from_the_next_frame_and_a_later_one_replaces_it(run):
    life = change_speed(5, 4) + wait(2) + change_speed(relative(-3), 0)
    x = [frame[0, 0] for frame in run(document(fire(absolute(90), 1, life)), 6)]
    np.testing.assert_allclose(np.diff(x), [1, 2, 3, 0, 0], atol=1e-12)


def test_a_turn_goes_the_short_way_round(run):
    frames = run(document(fire(absolute(10), 1, turn(absolute(330), 4))), 7)
    dx, dy = np.diff([frame[0] for frame in frames], axis=0).T
    np.testing.assert_allclose(np.degrees(np.arctan2(dx, -dy)), [10, 0, -10, -20, -30, -30], atol=1e-9)


@pytest.mark.parametrize(("kind", "step"), [("vertical", [1 + 2, 3]), ("horizontal", [3, -1 - 2])])
def test_accel_adds_a_vector_and_horizontal_files_are_turned(run, kind, step):
    frames = run(document(fire(absolute(90), 1, accelerate(2, 3, 1)), kind=kind))
    np.testing.assert_allclose(frames[-1] - frames[-2], [step], atol=1e-12)


def test_commands_after_vanish_still_run_in_that_frame(run):
    frames = run(document(fire(absolute(90), 1, wait(2) + VANISH + SHOT + wait(1) + SHOT)))
    assert frames[3].tolist() == [[2, 0]]
    assert len(frames[-1]) == 1


def test_parameters_are_worked_out_at_the_reference_and_a_missing_one_is_one(run):
    top = '<actionRef label="a"><param>100*$rank+40*$rand</param></actionRef>'
    frames = run(document(top, element("action", fire(absolute("$1"), "$2*3"), label="a")))
    assert headings(frames, 0) == [[60, 3]]


def test_every_top_runs_with_a_sequence_of_its_own(run):
    second = element("action", wait(1), fire(sequence(20), 1), label="topmost")
    frames = run(document(fire(absolute(90), 1), second, element("action", SHOT, label="other")))
    assert (headings(frames, 0), headings(frames, 1), len(frames[-1])) == ([[90, 1]], [[AIM, 1]], 2)


def test_an_action_may_end_by_calling_itself(run):
    again = '<actionRef label="loop"><param>$1+1</param></actionRef>'
    loop = element("action", fire(absolute(90), "$1", VANISH), wait(1), again, label="loop")
    assert [len(frame) for frame in run(document(again, loop), 300)] == [1] * 300


def test_references_nest_deeply(run):
    links = [
        element(
            "action", f'<actionRef label="a{n + 1}"><param>$1+1</param></actionRef>', wait(1), label=f"a{n}"
        )
        for n in range(80)
    ]
    end = element("action", fire(absolute("$1"), 1), label="a80")
    assert headings(run(document('<actionRef label="a0"/>', *links, end)), 0) == [[81, 1]]


def test_a_trace_ends_before_the_first_frame_with_over_two_thousand_bullets(run):
    frames = run(document(repeat(99, repeat(500, SHOT), wait(1))))
    assert [len(frame) for frame in frames] == [500, 1000, 1500, 2000]


@pytest.mark.parametrize(
    "top",
    [
        repeat(1e9, repeat(1e9, wait(0))),
        '<actionRef label="top"/>',
        '<actionRef label="top"/><wait>1</wait>',
        wait("1/($rank-0.5)"),
    ],
)
def test_what_cannot_run_is_dropped_and_reported(run, top):
    with pytest.warns(match="mine.xml: 1 dropped"):
        assert len(run(document(top))) == 12


def test_the_series_agree_with_the_maths_library():
    for direction in np.random.default_rng(0).uniform(-2000, 2000, 300).tolist() + list(range(-360, 361, 45)):
        x, y = math.sin(math.radians(direction)), -math.cos(math.radians(direction))
        assert heading(direction) == pytest.approx((x, y), abs=1e-13)
        assert math.remainder(direction_of(3 * x, 3 * y) - direction, 360) == pytest.approx(0, abs=1e-11)


def test_random_patterns_agree_with_a_plain_interpreter(run):
    compared = 0
    for seed in range(60):
        text = RandomPattern(seed).text()
        world = World(text, 0.37, 0.81)
        for frame in run(text, 40, 0.37, 0.81):
            if len(frame) > 150:
                break
            np.testing.assert_allclose(frame, np.reshape(world.step(), (-1, 2)), atol=1e-6, err_msg=str(seed))
            compared += len(frame)
    assert compared > 5000
