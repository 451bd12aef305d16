"""What `watch`, `play` and `replay` share: their output files, and the line that gives a result."""

import itertools
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import Annotated, Any

import typer

from danmaku_agents.printing import say
from danmaku_cli.stopping import stoppable
from danmaku_env import DanmakuError, Game, Outcome
from danmaku_env.core.files import check_output, locked
from danmaku_env.display.playback.abreast import Abreast
from danmaku_env.display.playback.session import Session
from danmaku_env.display.playback.show import Show
from danmaku_env.games import describe
from danmaku_env.recording import SUFFIX, Recording, verify
from danmaku_env.recording.format import credit, is_recording, numbered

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
Overwrite = Annotated[
    bool,
    typer.Option(
        "--overwrite", help="Replace files that exist, and a recording's later episodes (NAME-2.dmk, ...)."
    ),
]


@contextmanager
def outputs(
    record: Path | None, video: Path | None, overwrite: bool = False, *, is_sitting: bool = False
) -> Iterator[None]:
    """Hold a command's files while it runs, and refuse now what would fail or be lost once it has played.

    A sitting may have several episodes, so the names that follow `record` are its own too.
    """
    if video is not None:
        _check_video(video)
    if record is not None and video is not None and record.resolve() == video.resolve():
        raise DanmakuError("--record and --video name the same file")
    if record is not None:
        check_output(record, SUFFIX)
    with stoppable(), ExitStack() as locks:
        paths = [path for path in (record, video) if path]
        for path in paths:
            locks.enter_context(locked(path))
        if record is not None and record.exists() and not is_recording(record):
            raise DanmakuError(f"{record} exists and is not a recording; give --record another name")
        paths += _later_episodes(record) if is_sitting else []
        if not overwrite and (taken := [str(path) for path in paths if os.path.lexists(path)]):
            raise DanmakuError(f"this would replace {', '.join(taken)}; choose another name, or --overwrite")
        yield


def _later_episodes(first: Path | None) -> list[Path]:
    """The recordings that an earlier sitting left beside its first one."""
    names = itertools.islice(numbered(first), 1, None) if first else ()
    return list(filter(is_recording, itertools.takewhile(os.path.lexists, names)))


def _check_video(path: Path) -> None:
    from danmaku_env.display.playback.video import check_video_path

    check_video_path(path)
    check_output(path, path.suffix.lower())


def result_line(game: Game, recording: Recording) -> str:
    description = describe(game.name)
    outcome, frames = Outcome(game.outcomes()[0]), int(game.frames[0])
    length = f"{frames:,} frames ({frames / game.frames_per_second:.1f} s)"
    if not description.is_shooter:
        length = f"{game.statistics()['steps'][0]:,} steps"
    ending, episode = "stopped" if outcome == Outcome.PLAYING else outcome.label, f"seed {game.seeds[0]}"
    if description.has_levels:
        view: Any = game.view(0)
        ending, episode = "cleared" if outcome == Outcome.TIMEOUT else ending, view.level_title(0)
    player = credit(recording.players, 0)
    hits = game.statistics()["hits"][0]
    return f"{player} in {game.name}, {episode}: {ending} after {length}, hits taken {hits}"


@contextmanager
def saving(session: Session | Abreast, record: Path | None) -> Iterator[None]:
    """Save the recordings however the block ends. Unless it failed, print the results as well."""
    interrupted = False
    saved: list[Path] = []
    replaced = [] if session.is_replay else _later_episodes(record)
    try:
        yield
    except KeyboardInterrupt:
        interrupted = True
    finally:
        try:
            _save_recordings(session, record, saved, replaced)
        except KeyboardInterrupt:  # it came while a file was being written
            interrupted = True
            _save_recordings(session, record, saved, replaced)
    for recording in session.recordings():
        say(result_line(verify(recording), recording))
    if interrupted:
        raise KeyboardInterrupt


def _save_recordings(
    session: Session | Abreast, path: Path | None, saved: list[Path], replaced: list[Path]
) -> None:
    """The first episode goes to `path`, and later ones beside it. The lists keep count across a Ctrl-C."""
    if path is None:
        return
    if not session.has_played and (path.exists() or replaced):
        say("No frame was played, so no recording is replaced")
        return
    for recording in session.recordings()[len(saved) :]:
        with free_name(path) if saved else nullcontext(path) as target:
            recording.save(target)
        saved.append(target)
        say(f"Saved the recording as {target}")
        while replaced:
            replaced.pop().unlink(missing_ok=True)


def save_video(show: Show, path: Path, first: int, last: int, scale: float = 1.0) -> None:
    from rich.console import Console
    from rich.progress import Progress

    from danmaku_env.display.playback.video import write_video

    console = Console(stderr=True)
    with Progress(console=console, transient=True, disable=not console.is_interactive) as progress:
        write_video(show, path, first, last, scale, partial(progress.track, description="Drawing"))
    kept = f"frames {first:,} to {last:,}" if last - first < show.length else f"all {last:,} frames"
    say(f"Saved {kept} as {path}")


def save_preview(show: Show, stem: str, start: int = 0) -> None:
    """For want of a display: a GIF of the ending, in the current folder, under a name that is free."""
    first = max(show.length - round(_PREVIEW_SECONDS * show.game.frames_per_second), start)
    part = f" of the last {_PREVIEW_SECONDS} seconds; --video FILE keeps everything" if first > start else ""
    with ExitStack() as lock:
        try:
            path = lock.enter_context(free_name(Path(f"{stem}.gif").absolute()))
            _check_video(path)
        except DanmakuError as error:
            say(f"No display, and no GIF: {error}", file=sys.stderr)
            return
        say(f"No display, so making a GIF{part}")
        save_video(show, path, first, show.length)


def save_last_episode(show: Session | Abreast, path: Path) -> None:
    """As a video: each agent's last one in which a frame was played."""
    sessions = show.sessions if isinstance(show, Abreast) else [show]
    replays = Abreast([Session.replaying(session.recordings()[-1]) for session in sessions])
    save_video(replays, path, 0, replays.length)


@contextmanager
def free_name(wanted: Path) -> Iterator[Path]:
    """Hold the first of NAME, NAME-2, ... that no file has and no other command is about to write."""
    with ExitStack() as lock:
        for path in numbered(wanted):
            if not os.path.lexists(path):
                check_output(path, path.suffix.lower())
                with suppress(DanmakuError):
                    lock.enter_context(locked(path))
                    break
        yield path


def has_display() -> bool:
    from danmaku_env.display.window import surface

    return surface.has_display()


def open_viewer(show: Show, paused: bool = False, goes_on: Callable[[], bool] = bool) -> None:
    from danmaku_env.display.window.viewer import Viewer

    viewer = Viewer(show, goes_on)
    viewer.transport.paused = paused
    viewer.run()
