import subprocess
import sys

import gymnasium
import pytest

from danmaku_env import ENV_IDS
from danmaku_env.recording import RecordEpisodes, Recording, verify

KEYWORDS = {
    "survival": {"max_frames": 300, "frame_skip": 4, "repeat_action_probability": 0.25},
    "versus": {"max_frames": 300, "frame_skip": 3, "action_type": "factored"},
    "pursuit": {"max_steps": 30},
    "barrage": {"max_frames": 200, "frame_skip": 2, "frame_stack": 2},
}


def wrapped(game, folder, trigger=None):
    env = RecordEpisodes(gymnasium.make(ENV_IDS[game], **KEYWORDS[game]), folder, trigger)
    env.action_space.seed(0)
    return env


@pytest.mark.parametrize("game", KEYWORDS)
def test_chosen_episodes_replay_to_the_envs_last_frame(game, tmp_path):
    env = wrapped(game, tmp_path, lambda episode: episode == 1)
    for seed in (5, None):
        env.reset(seed=seed)
        while not any(env.step(env.action_space.sample())[2:4]):
            pass
    assert list(tmp_path.iterdir()) == env.paths == [tmp_path / "episode-1.dmk"]
    assert verify(Recording.load(env.paths[0])).checksum() == env.unwrapped.game.checksum()


def test_closing_saves_and_overwrites_nothing(tmp_path):
    (tmp_path / "episode-0.dmk").write_text("mine")
    env = wrapped("survival", tmp_path)
    env.reset(seed=0)
    env.step(0x40)
    env.close()
    assert (tmp_path / "episode-0.dmk").read_text() == "mine"
    assert Recording.load(tmp_path / "episode-0-2.dmk").frames == 4


def test_a_restore_ends_the_recording_where_it_was(tmp_path):
    env = wrapped("survival", tmp_path)
    env.reset(seed=0)
    snapshot = env.unwrapped.snapshot()
    for _ in range(5):
        env.step(0x40)
    env.unwrapped.restore(snapshot)
    env.step(0x80)
    assert verify(Recording.load(env.paths[0])).frames[0] == 20


def test_recording_and_headless_watching_import_no_pygame(tmp_path):
    script = (
        "import sys; from danmaku_cli.main import run;"
        f"assert run(['watch', 'idle', '--env=pursuit', '--headless', '--record', r'{tmp_path}/a.dmk']) == 0;"
        "assert 'pygame' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
