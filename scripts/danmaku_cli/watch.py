"""`danmaku watch`: an agent's episode, or one pattern, in a window."""

from pathlib import Path
from typing import Annotated

import typer

from danmaku_cli import options, seating, showing
from danmaku_env import DanmakuError, Lineup
from danmaku_env.games import describe
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, MAX_LEVEL

_DEFAULT_LEVEL = 8
_PATTERN_FRAMES = 10 * FRAMES_PER_SECOND  # of a pattern that nobody watches live


def command(
    agent: Annotated[str | None, typer.Argument(metavar="AGENT", help="Who plays the first seat.")] = None,
    env: options.Env = "survival",
    seed: options.Seed = 0,
    difficulty: options.Difficulty = None,
    opponent: options.Opponent = None,
    map_name: options.Map = None,
    assignments: options.Set = None,
    record: showing.Record = None,
    video: showing.Video = None,
    headless: Annotated[bool, typer.Option("--headless", help="Open no window.")] = False,
    pattern: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FILE", help="Show a pattern alone, in place of an AGENT.")
    ] = None,
    level: Annotated[
        int | None, typer.Option(min=1, max=MAX_LEVEL, metavar="N", help="The pattern's level; default 8.")
    ] = None,
) -> None:
    """Watch an agent play an episode. With no display, save a GIF of it."""
    with showing.outputs(record, video):
        if pattern is not None:
            others = (agent, seed, difficulty, opponent, map_name, assignments, record)
            if any(others) or not describe(env).is_shooter:
                raise DanmakuError("--pattern goes only with --level, --video and --headless")
            _watch_pattern(pattern, level or _DEFAULT_LEVEL, video, headless)
            return
        if agent is None or level is not None:
            raise DanmakuError("give an AGENT, such as dodger, or --pattern NAME_OR_FILE with its --level")
        keywords = options.env_keywords(env, difficulty, map_name, assignments)
        seating.check_opponent(env, opponent)
        agents = seating.make_agents(env, [agent] if opponent is None else [agent, opponent])
        _watch(Lineup(seating.make_match(env, keywords), agents), seed, record, video, headless)


def _watch(lineup: Lineup, seed: int, record: Path | None, video: Path | None, headless: bool) -> None:
    from danmaku_env.display.playback.session import Session

    session = Session(lineup, seed)
    windowed = not headless and showing.has_display()
    with showing.saving(session, record):
        if windowed:
            showing.open_viewer(session)
        while not windowed and not session.ended:
            session.step({})
    if video is not None:
        showing.save_video(session, video, 0, session.length)
    elif not windowed and not headless:
        showing.save_preview(session, f"{lineup.game.name}-seed{seed}")


def _watch_pattern(source: str, level: int, video: Path | None, headless: bool) -> None:
    from danmaku_env.display.playback.pattern_show import PatternShow

    show = PatternShow(source, level)
    windowed = not headless and showing.has_display()
    if windowed:
        showing.open_viewer(show)
    else:
        most = 0
        for _ in range(_PATTERN_FRAMES):
            show.step({0: 0})
            most = max(most, int(show.moment().view.bullets.count[0]))
        print(f"{show.moment().players[0]} at level {level}: at most {most} bullets in {show.length} frames")
    if video is not None:
        showing.save_video(show, video, 0, show.length)
    elif not windowed and not headless:
        showing.save_preview(show, "pattern")
