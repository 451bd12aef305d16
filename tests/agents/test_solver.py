import gymnasium
import numpy as np
import pytest

from danmaku_agents import controller, solve
from danmaku_env import ENV_IDS, DanmakuError, Lineup, make_game
from danmaku_env.barrage import Attack, Level
from danmaku_env.barrage.generator.markup import absolute, aim, fire, repeat, sequence, wait
from danmaku_env.recording import record_episode, verify
from tests.env.barrage.helpers import RING
from tests.env.bulletml.helpers import document
from tests.processes import ROOT, python


@pytest.mark.parametrize("limits", [{}, {"action_delay": 6, "action_hold": 4}], ids=str)
def test_the_keys_clear_the_level_in_an_env_with_the_same_keywords(limits):
    keywords = {"difficulty": "lunatic", "max_frames": 500, **limits}
    solution = solve(3, **keywords)
    env = gymnasium.make(ENV_IDS["barrage"], **keywords)
    env.reset(seed=3)
    for action in solution.keys:
        _, _, terminated, truncated, info = env.step(action)
    assert solution and (terminated, truncated, info["frames"]) == (False, True, 500)
    assert verify(solution.recording()).frames[0] == 500


def test_widening_finds_more_room_and_the_gap_is_the_real_one():
    level = Level.generate(1, "easy")
    plain, wide = (solve(level, max_frames=300, widen=widen) for widen in (False, True))
    assert wide.narrowest_gap > 2 * plain.narrowest_gap
    recording = wide.recording()
    game, gaps = recording.start(), []
    for keys in recording.keys:
        game.advance(keys[None])
        player, hazards = game.view().player, game.view().hazards()
        apart = abs(hazards.x - player.x).clip(abs(hazards.y - player.y))
        gaps.append((apart - (hazards.width + player.hit_side) / 2).min())
    assert min(gaps[59:]) == gaps[wide.narrowest_frame - 1] == pytest.approx(wide.narrowest_gap)


def played(agent, seed=0, game="barrage", **keywords):
    return record_episode(Lineup(make_game(game, **keywords), [controller(agent, game)()]), seed)


def ring(bullets, life=""):
    return Level(bulletml=document(repeat(bullets, fire(sequence(360 / bullets), 1, life)) + wait(100)))


@pytest.mark.parametrize(
    "level",
    [ring(1500), ring(700, wait(999)), Level(bulletml=document(fire(aim(), 1) + repeat(10**8, wait(0))))],
    ids=["bullets", "actions", "endless loop"],
)
def test_a_path_that_needs_what_the_game_dropped_is_no_proof(level):
    solution = solve(level, seconds=0.4, max_frames=350)
    assert not solution.cleared and solution.needs_dropped


def test_an_escape_through_dropped_bullets_is_none():
    found = solve(played("idle", levels=[ring(1500)], max_frames=350), seconds=1)
    assert not found and found.escape_frame is None and found.needs_dropped


@pytest.mark.parametrize(
    "commands", [repeat(1500, fire(absolute(0), 1)), fire(aim("1/$rank"), 1)], ids=["far away", "by zero"]
)
def test_a_path_that_does_not_need_it_is_one(commands):
    solution = solve(Level(bulletml=document(commands + wait(50)), rank=0), max_frames=220)
    assert solution.cleared and verify(solution.recording()).view().dropped[0] > 0


@pytest.mark.parametrize(
    "keywords",
    [
        {"split": "test"},
        {"action_delay": 6, "action_hold": 4},
        {"patterns": {"a": RING}},
        {"levels": [9, ring(9)]},
    ],
    ids=lambda keywords: next(iter(keywords)),
)
def test_an_escape_keeps_the_recorded_play_and_then_avoids_the_hit(keywords):
    death = played("random", 1, max_frames=500, **keywords)
    found = solve(death)
    escape, turn = found.recording(), found.escape_frame
    assert found.hit["frame"] == death.frames and 0 < death.frames - turn < 40
    assert np.array_equal(escape.keys[:turn], death.keys[:turn]) and escape.keys[turn] != death.keys[turn]
    assert escape.players == ((0, ("random",)), (turn, ("solver",)))
    assert found.cleared and escape.outcome == "timeout" and verify(escape).frames[0] == 500


def test_a_hit_late_in_a_long_recording_is_solved():
    level = Level([[Attack("sentry")]], entry_frames=[1500])
    death = played("idle", levels=[level], max_frames=1900)
    found = solve(death)
    assert found.escape_frame > 1500 and verify(found.recording()).frames[0] == 1900


@pytest.mark.parametrize("delay", [0, 10])
def test_the_last_chance_is_the_real_one(delay):
    """A shot straight down at a player who stands still is left behind by 7.5 px: two frames at 4 px."""
    death = played(
        "idle",
        levels=[Level([[Attack("sentry", numbers={"speed": 3})]], rank=0)],
        max_frames=300,
        action_delay=delay,
    )
    assert solve(death).escape_frame == death.frames - 2 - delay


def test_a_recording_with_nothing_to_solve_is_refused():
    for recording, keywords, message in [
        (played("idle", max_frames=20), {}, "no hit"),
        (played("idle", game="pursuit"), {}, "is for Barrage"),
        (played("idle"), {"action_delay": 3}, "leave out action_delay"),
    ]:
        with pytest.raises(DanmakuError, match=message):
            solve(recording, **keywords)


@pytest.mark.parametrize(
    ("level", "keywords", "message"),
    [
        (-1, {}, "the level must"),
        (0, {"seconds": float("nan")}, "seconds must"),
        (0, {"rank": 0.5}, "rank goes with a BulletML file"),
        (0, {"frame_skip": 2}, "unknown solver keyword"),
        (Level.generate(0), {"difficulty": "hard"}, "goes with a level's number"),
        ("missing.json", {}, "No such file"),
    ],
)
def test_bad_input_is_named(level, keywords, message):
    with pytest.raises(DanmakuError, match=message):
        solve(level, **keywords)


def test_the_suites_ceiling_is_proved():
    assert "In all" in python(str(ROOT / "scripts" / "tools" / "proofs.py")).stdout
