"""MP4 and GIF files. Frames stream to ffmpeg, so memory does not grow with their number."""

import os
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.core.files import replacing
from danmaku_env.display.drawing.painter import new_surface
from danmaku_env.display.playback.show import Show
from danmaku_env.display.scenes.choice import scene_for

_GIF_RATE = 20  # pictures a second at most; a GIF counts time in hundredths
_H264 = "-c:v libx264 -preset veryfast -crf 20 -pix_fmt yuv420p -movflags +faststart"
_LOSSLESS = "-c:v libx264rgb -preset ultrafast -qp 0"
_PALETTE = "-vf select='not(mod(n,4))',palettegen=max_colors=64 -update 1"
_GIF = "-lavfi paletteuse=dither=none:diff_mode=rectangle"


def check_video_path(path: str | os.PathLike[str]) -> None:
    if Path(path).suffix.lower() not in (".mp4", ".gif"):
        raise DanmakuError(f"{path}: a video's name must end in .mp4 or .gif")
    _ffmpeg_path()


def filmed_frames(show: Show, path: Path, first: int, last: int) -> list[int]:
    """The frames that a video shows of this stretch, both ends included."""
    return [*range(first, last, _stride(show, path)), last]


def write_video(show: Show, path: Path, frames: Iterable[int], scale: float = 1.0) -> None:
    """`frames` come from `filmed_frames`. The video plays at the game's own speed."""
    check_video_path(path)
    scene = scene_for(*show.render_states())
    surface = new_surface(scene.size(scale))

    def pictures() -> Iterator[bytes]:
        for frame in frames:
            show.seek(frame)
            scene.draw(surface, *show.render_states())
            yield surface.get_buffer().raw

    width, height = surface.get_size()
    rate = show.game.frames_per_second / _stride(show, path)
    source = f"-f rawvideo -pix_fmt bgr0 -s {width}x{height} -r {rate} -i -".split()
    with replacing(path) as draft:
        target = f"file:{draft}"  # so that a colon or a leading dash in the name means nothing
        if path.suffix.lower() == ".mp4":
            _ffmpeg(path, [*source, *_H264.split(), target], pictures())
            return
        # A GIF's palette comes from all its pictures, which wait for it on disk.
        with tempfile.TemporaryDirectory() as folder:
            film, palette = f"{folder}/film.nut", f"{folder}/palette.png"
            _ffmpeg(path, [*source, *_LOSSLESS.split(), film, *_PALETTE.split(), palette], pictures())
            _ffmpeg(path, ["-i", film, "-i", palette, *_GIF.split(), target])


def _stride(show: Show, path: Path) -> int:
    return max(1, round(show.game.frames_per_second / _GIF_RATE)) if path.suffix.lower() == ".gif" else 1


def _ffmpeg_path() -> str:
    return str(require_extra("imageio_ffmpeg", "video").get_ffmpeg_exe())


def _ffmpeg(path: Path, arguments: list[str], feed: Iterable[bytes] = ()) -> None:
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
