import os
import subprocess
import sys

import gymnasium
import numpy as np
import pygame
import pytest

from danmaku_env import ENV_IDS


def started(game, mode, **keywords):
    env = gymnasium.make(ENV_IDS[game], render_mode=mode, **keywords)
    env.reset(seed=0)
    return env


@pytest.mark.parametrize(
    ("game", "width"), [("survival", 648), ("barrage", 648), ("versus", 960), ("pursuit", 860)]
)
def test_a_picture_shows_the_move_and_leaves_the_game_alone(game, width):
    env = started(game, "rgb_array")
    state = env.unwrapped.game.snapshot()
    first = env.render()
    assert (first.shape, first.dtype) == ((540, width, 3), np.uint8)
    assert env.unwrapped.game.snapshot() == state
    assert np.array_equal(env.render(), first)
    env.step(0x40)
    assert not np.array_equal(env.render(), first)


def test_rgb_array_needs_no_display_and_prints_nothing():
    script = (
        "import gymnasium, danmaku_env;"
        "env = gymnasium.make('Danmaku/Pursuit-v1', render_mode='rgb_array'); env.reset(); env.render();"
        "import pygame; assert not pygame.display.get_init()"
    )
    bare = {
        name: value for name, value in os.environ.items() if not name.startswith(("SDL", "DISP", "PYGAME"))
    }
    assert subprocess.run([sys.executable, "-c", script], env=bare, check=True, stdout=-1).stdout == b""


def test_closing_one_env_spares_another():
    first, second = started("survival", "human"), started("versus", "human")
    first.close()
    assert pygame.display.get_surface() is not None
    second.step(0)
    second.close()
    assert not pygame.display.get_init()


def test_the_close_button_closes_the_window_and_the_env_goes_on():
    env = started("survival", "human")
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    env.step(0)
    assert env.step(0)[4]["frames"] == 2
    assert not pygame.display.get_init()


def test_drawing_outlives_another_librarys_pygame_quit():
    env = started("survival", "human")
    pygame.quit()
    env.reset(seed=123456)
    assert pygame.display.get_surface() is not None
    env.close()


@pytest.mark.parametrize("frame_skip", [1, 4])
def test_gymnasiums_video_lasts_as_long_as_the_game(frame_skip, tmp_path):
    imageio_ffmpeg = pytest.importorskip("imageio_ffmpeg")
    pytest.importorskip("moviepy")
    env = gymnasium.make(ENV_IDS["survival"], render_mode="rgb_array", frame_skip=frame_skip, max_frames=36)
    env = gymnasium.wrappers.RecordVideo(env, str(tmp_path / "videos"))
    env.reset(seed=0)
    while not any(env.step(0)[2:4]):
        pass
    env.close()
    reader = imageio_ffmpeg.read_frames(str(next(tmp_path.glob("videos/*.mp4"))))
    assert next(reader)["duration"] == pytest.approx((36 + frame_skip) / 60, abs=0.03)
    reader.close()
