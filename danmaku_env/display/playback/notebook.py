"""What a notebook shows for a Recording and for a Level."""

import base64
import html
import io
import tempfile
from pathlib import Path

import numpy as np
import pygame

from danmaku_env.barrage import Level
from danmaku_env.barrage.preview import advance_unharmed
from danmaku_env.core.errors import MissingExtraError
from danmaku_env.display.drawing.painter import RIGHT, Painter, Style, new_surface
from danmaku_env.display.drawing.palette import DIM, NIGHT
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.playback.session import Session
from danmaku_env.display.playback.video import write_video
from danmaku_env.display.scenes.choice import render, render_field
from danmaku_env.games import make_game
from danmaku_env.recording.format import Recording, credit

_VIDEO_SECONDS = 20  # a video is stored within the notebook, so it is kept short
_MOMENTS = (2, 6, 10, 14, 18)  # seconds into a level
_SCALE, _GAP, _CAPTION = 0.6, 8, 24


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
    fields = []
    for seconds in _MOMENTS:
        while game.frames[0] < seconds * game.frames_per_second:
            advance_unharmed(game)
        fields.append(render_field(RenderState.of(game, ["idle"]), _SCALE))
    width, height = fields[0].get_size()
    sheet = new_surface((len(fields) * (width + _GAP) + _GAP, height + 2 * _CAPTION))
    sheet.fill(NIGHT)
    painter = Painter(sheet)
    painter.text(level.title, (_GAP, _CAPTION / 2), Style(13), sheet.get_width() - 2 * _GAP)
    for index, (field, seconds) in enumerate(zip(fields, _MOMENTS, strict=True)):
        place = sheet.blit(field, (_GAP + index * (width + _GAP), _CAPTION))
        painter.text(f"{seconds} s", (place.right, place.bottom + _CAPTION / 2), Style(12, DIM, RIGHT))
    return _png(sheet)


def _png(picture: pygame.Surface) -> bytes:
    pygame.image.save(picture, file := io.BytesIO(), "png")
    return file.getvalue()


def _data(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
