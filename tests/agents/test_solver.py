import gymnasium
import pytest

from danmaku_agents import solve
from danmaku_env import ENV_IDS, DanmakuError
from danmaku_env.barrage import Level
from danmaku_env.recording import verify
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
    assert "In all" in python(str(ROOT / "scripts" / "proofs.py")).stdout
