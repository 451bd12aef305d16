"""`danmaku replay`: show, check or film a recording."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from danmaku_agents.loading.catalogue import built_in_agents
from danmaku_agents.printing import say
from danmaku_cli import seating, showing
from danmaku_env import DanmakuError
from danmaku_env.core.errors import check_integer, check_number
from danmaku_env.display.playback.session import Session
from danmaku_env.games import describe
from danmaku_env.recording import Recording, ReplayMismatchError, verify

_DIFFERS = 1  # the exit status


def command(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording.")],
    verify: Annotated[bool, typer.Option("--verify", help="Only check that it plays as recorded.")] = False,
    video: showing.Video = None,
    start: Annotated[int, typer.Option(metavar="FRAME", help="Open, or start the video, here.")] = 0,
    end: Annotated[int | None, typer.Option(metavar="FRAME", help="End the video here.")] = None,
    scale: Annotated[float, typer.Option(metavar="X", help="The video's size; 1 is 540 pixels high.")] = 1.0,
    agent: Annotated[
        str | None, typer.Option("--agent", metavar="AGENT", help="The first seat's, after a take-over.")
    ] = None,
    opponent: Annotated[
        str | None, typer.Option(metavar="AGENT", help="The second seat's, after a take-over.")
    ] = None,
    record: showing.Record = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file that exists.")] = False,
) -> None:
    """Show a recording, and take over from any frame with Tab. --verify and --video open no window."""
    if video is None and (end is not None or scale != 1):
        raise DanmakuError("--end and --scale go with --video")
    if record is not None and (verify or video is not None):
        raise DanmakuError("--record saves a take-over in the window; leave out --verify and --video")
    with showing.outputs(record, video, overwrite):
        recording = Recording.load(file)
        seating.check_opponent(recording.game, opponent)
        start = check_integer("--start", start, 0, recording.frames)
        end = check_integer("--end", recording.frames if end is None else end, start, recording.frames)
        scale = check_number("--scale", scale, 0.25, 4)
        result = _verified_result(file, recording)
        if not verify and video is None and showing.has_display():
            _replay_in_window(recording, start, [agent, opponent], record)
            return
        if record is not None:
            raise DanmakuError("--record saves a take-over in the window, and there is no display")
        say(result)
        if verify:
            say(f"{file} replays exactly: all {len(recording.checksums):,} checksums agree")
        if video is not None:
            showing.save_video(Session.replaying(recording), video, start, end, scale)
        elif not verify:
            showing.save_preview(Session.replaying(recording), file.stem, start)


def _replay_in_window(
    recording: Recording, start: int, chosen: list[str | None], record: Path | None
) -> None:
    session = Session.replaying(
        recording, seating.make_agents(recording.game, _agent_names(recording, chosen))
    )
    session.seek(start)
    with showing.saving(session, record):
        showing.open_viewer(session, paused=start > 0)


def _verified_result(file: Path, recording: Recording) -> str:
    try:
        return showing.result_line(verify(recording), recording)
    except ReplayMismatchError as error:
        say(f"danmaku: {file}: {error}", file=sys.stderr)
        raise typer.Exit(_DIFFERS) from error


def _agent_names(recording: Recording, chosen: list[str | None]) -> list[str | None]:
    """A recorded agent returns to its seat only if it is built in: a name from a file must load no code."""
    names, built_in = list(describe(recording.game).stand_ins), built_in_agents(recording.game)
    for seat, name in enumerate(names):
        recorded = (players[seat] for _, players in recording.players if players[seat] in built_in)
        given = chosen[seat] if seat < len(chosen) else None
        names[seat] = given or next(recorded, name)
    return names
