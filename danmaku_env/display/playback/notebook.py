"""What a notebook shows for a Recording and for a Level."""

import base64
import html
import io
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pygame

from danmaku_env.barrage import Level
from danmaku_env.barrage.preview import advance_unharmed
from danmaku_env.core.errors import MissingExtraError
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.playback.session import Session
from danmaku_env.display.playback.video import write_video
from danmaku_env.display.scenes.choice import render, render_fields
from danmaku_env.games import make_game
from danmaku_env.recording.format import Recording, credit

_VIDEO_SECONDS = 20  # a video is stored within the notebook, so it is kept short
_MOMENTS = (2, 6, 10, 14, 18)  # seconds into a level
_SCALE = 0.6


def recording_html(recording: Recording) -> str:
    """A video of its ending. Without the video extra, its last frame."""
    show, last = Session.replaying(recording), recording.frames
    first = max(last - round(_VIDEO_SECONDS * show.game.frames_per_second), 0)
    caption = f"{credit(recording.players, 0)} in {recording.game}, seed {recording.seed}"
    try:
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "episode.mp4")
            write_video(show, path, first, last)
            shown = f'<video controls src="{_data("video/mp4", path.read_bytes())}"></video>'
        caption += f": frames {first:,} to {last:,}"
    except MissingExtraError as error:
        show.seek(last)
        shown = f'<img src="{_data("image/png", _png(render(*show.render_states())))}">'
        caption += f": the last frame. A video: {error}"
    # The classes keep MathJax from reading a name's dollar signs as formulas.
    text = f'<figcaption class="tex2jax_ignore mathjax_ignore">{html.escape(caption)}</figcaption>'
    return f"<figure>{shown}{text}</figure>"


def level_png(level: Level) -> bytes:
    """Some moments of it, around a player who stands still and is not hit."""
    game = make_game("barrage", levels=[level])
    game.reset(np.arange(1), np.arange(1))

    def moments() -> Iterator[tuple[RenderState, str]]:
        for seconds in _MOMENTS:
            while game.frames[0] < seconds * game.frames_per_second:
                advance_unharmed(game)
            yield RenderState.of(game, ["idle"]), f"{seconds} s: {level.title}"

    return _png(render_fields(moments(), _SCALE, len(_MOMENTS)))


def _png(picture: pygame.Surface) -> bytes:
    pygame.image.save(picture, file := io.BytesIO(), "png")
    return file.getvalue()


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
