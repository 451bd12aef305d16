"""What `watch`, `play` and `replay` share: their output files, and the line that gives a result."""

import os
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from danmaku_agents.printing import say
from danmaku_cli.stopping import stoppable
from danmaku_env import DanmakuError, Game, Outcome
from danmaku_env.core.files import check_output, locked
from danmaku_env.games import describe

if TYPE_CHECKING:
    from danmaku_env.display.playback.session import Session
    from danmaku_env.display.playback.show import Show
    from danmaku_env.recording import Recording

_PREVIEW_SECONDS = 10


def _file_path(text: str) -> Path:
    """A Path forgets a final slash, so this looks at the text."""
    if text.endswith(("/", os.sep)):
        raise typer.BadParameter(f"{text} names a folder; add a file's name")
    return Path(text)


Record = Annotated[
    Path | None, typer.Option(metavar="FILE", parser=_file_path, help="Save a recording, such as game.dmk.")
]
Video = Annotated[
    Path | None, typer.Option(metavar="FILE", parser=_file_path, help="Write an .mp4 or a .gif.")
]


@contextmanager
def outputs(record: Path | None, video: Path | None) -> Iterator[None]:
    """Hold a command's files while it runs, and refuse now what would fail only once it has played."""
    from danmaku_env.recording.format import SUFFIX, is_recording

    if video is not None:
        _check_video(video)
    if record is not None and video is not None and record.resolve() == video.resolve():
        raise DanmakuError("--record and --video name the same file")
    if record is not None:
        check_output(record, SUFFIX)
    with stoppable(), ExitStack() as locks:
        for path in filter(None, (record, video)):
            locks.enter_context(locked(path))
        if record is not None and record.exists() and not is_recording(record):
            raise DanmakuError(f"{record} exists and is not a recording; give --record another name")
        yield


def _check_video(path: Path) -> None:
    from danmaku_env.display.playback.video import check_video_path

    check_video_path(path)
    check_output(path, path.suffix.lower())


def result_line(game: Game, recording: "Recording") -> str:
    outcome, frames = Outcome(game.outcomes()[0]), int(game.frames[0])
    length = f"{frames:,} frames ({frames / game.frames_per_second:.1f} s)"
    if not describe(game.name).is_shooter:
        length = f"{game.statistics()['steps'][0]:,} steps"
    ending = "stopped" if outcome == Outcome.PLAYING else outcome.label
    player = " and ".join(dict.fromkeys(names[0] for _, names in recording.players))
    name = "".join(letter if letter.isprintable() else "?" for letter in player[:200])
    hits = game.statistics()["hits"][0]
    return f"{name} in {game.name}, seed {game.seeds[0]}: {ending} after {length}, hits taken {hits}"


@contextmanager
def saving(session: "Session", record: Path | None) -> Iterator[None]:
    """Save the recording however the block ends. Unless it failed, print the result as well."""
    interrupted = False
    try:
        yield
    except KeyboardInterrupt:
        interrupted = True
    finally:
        try:
            _save_recording(session, record)
        except KeyboardInterrupt:  # it came while the file was being written
            interrupted = True
            _save_recording(session, record)
    session.seek(session.length)
    say(result_line(session.game, session.recording()))
    if interrupted:
        raise KeyboardInterrupt


def _save_recording(session: "Session", path: Path | None) -> None:
    if path is None:
        return
    if path.exists() and not session.has_played:
        say(f"No frame was played, so {path} stays as it was")
    else:
        session.recording().save(path)
        say(f"Saved the recording as {path}")


def save_video(show: "Show", path: Path, first: int, last: int, scale: float = 1.0) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from danmaku_env.display.playback.video import filmed_frames, write_video

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_interactive) as progress:
        frames = progress.track(filmed_frames(show, path, first, last), description="Drawing")
        write_video(show, path, frames, scale)
    kept = f"frames {first:,} to {last:,}" if last - first < show.length else f"all {last:,} frames"
    say(f"Saved {kept} as {path}")


def save_preview(show: "Show", stem: str, start: int = 0) -> None:
    """For want of a display: a GIF of the ending, in the current folder, under a name that is free."""
    first = max(show.length - round(_PREVIEW_SECONDS * show.game.frames_per_second), start)
    part = f" of the last {_PREVIEW_SECONDS} seconds; --video FILE keeps everything" if first > start else ""
    with ExitStack() as locks:
        try:
            path = _free_gif_name(stem, locks)
        except DanmakuError as error:
            say(f"No display, and no GIF: {error}", file=sys.stderr)
            return
        say(f"No display, so making a GIF{part}")
        save_video(show, path, first, show.length)


def _free_gif_name(stem: str, locks: ExitStack) -> Path:
    """The first that no file has and no other command is about to write."""
    copy = 0
    while True:
        copy += 1
        path = Path(f"{stem}{f'-{copy}' if copy > 1 else ''}.gif").absolute()
        if not os.path.lexists(path):
            _check_video(path)
            with suppress(DanmakuError):
                locks.enter_context(locked(path))
                return path


def has_display() -> bool:
    from danmaku_env.display.window import surface

    return surface.has_display()


def open_viewer(show: "Show", paused: bool = False) -> None:
    from danmaku_env.display.window.viewer import Viewer

    viewer = Viewer(show)
    viewer.transport.paused = paused
    viewer.run()
