"""MP4 and GIF files. Frames stream to ffmpeg, so memory does not grow with their number."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.core.files import replacing
from danmaku_env.display.drawing.painter import new_surface
from danmaku_env.display.playback.show import Show
from danmaku_env.display.scenes.choice import scene_for

_GIF_RATE = 20  # pictures a second at most; a GIF counts time in hundredths
_H264 = "-c:v libx264 -preset superfast -crf 23 -pix_fmt yuv420p -movflags +faststart"
_PALETTE = "-vf palettegen=max_colors=64 -update 1"
_PALETTE_PICTURES = 24  # spread over the video
_GIF = "-lavfi paletteuse=dither=none:diff_mode=rectangle"


def check_video_path(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".mp4", ".gif"):
        raise DanmakuError(f"{path}: a video's name must end in .mp4 or .gif")
    _ffmpeg_path()


def write_video(
    show: Show,
    path: Path,
    first: int,
    last: int,
    scale: float = 1.0,
    track: Callable[[list[int]], Iterable[int]] = iter,
) -> None:
    """These frames, both included, at the game's own speed. `track` may show the progress through them."""
    check_video_path(path)
    scene = scene_for(*show.render_states())
    surface = new_surface(scene.size(scale))

    def pictures(frames: Iterable[int]) -> Iterator[Any]:
        for frame in frames:
            show.seek(frame)
            scene.draw(surface, *show.render_states())
            yield surface.get_buffer()

    is_gif, rate = path.suffix.lower() == ".gif", show.game.frames_per_second
    stride = max(1, round(rate / _GIF_RATE)) if is_gif else 1
    frames, (width, height) = [*range(first, last, stride), last], surface.get_size()
    source = f"-f rawvideo -pix_fmt bgr0 -s {width}x{height} -r {rate / stride} -i -".split()
    with replacing(path) as draft, tempfile.TemporaryDirectory() as folder:
        codec, palette = _H264.split(), f"{folder}/palette.png"
        if is_gif:
            sample = frames[:: -max(len(frames) // _PALETTE_PICTURES, 4)][::-1]
            _ffmpeg(path, [*source, *_PALETTE.split(), palette], pictures(sample))
            codec = ["-i", palette, *_GIF.split()]
        # With "file:", a colon or a leading dash in the name means nothing.
        _ffmpeg(path, [*source, *codec, f"file:{draft}"], pictures(track(frames)))


def _ffmpeg_path() -> str:
    return str(require_extra("imageio_ffmpeg", "video").get_ffmpeg_exe())


def _ffmpeg(path: Path, arguments: list[str], feed: Iterable[bytes]) -> None:
    """`path` is the user's file, for the message."""
    command = [_ffmpeg_path(), "-y", "-xerror", "-loglevel", "error", *arguments]
    # The log goes through a pipe, since a full disk has no room for one. ffmpeg stops at its first error.
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        assert process.stdin is not None and process.stderr is not None
        try:
            with suppress(BrokenPipeError), process.stdin:  # the log says why it stopped reading
                process.stdin.writelines(feed)
            log = process.stderr.read().decode(errors="replace").strip()
            process.wait()
        finally:
            process.kill()  # after Ctrl-C it would go on writing
    if process.returncode:
        cause = log.splitlines()[0].rpartition("] ")[2] if log else f"exit status {process.returncode}"
        raise DanmakuError(f"{path}: ffmpeg failed: {cause}")
