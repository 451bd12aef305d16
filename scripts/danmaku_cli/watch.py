"""`danmaku watch`: an agent's episode, or one pattern, in a window."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from danmaku_agents.printing import say
from danmaku_cli import options, seating, showing
from danmaku_env import DanmakuError, Lineup
from danmaku_env.games import describe
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, MAX_LEVEL

if TYPE_CHECKING:
    from danmaku_env.display.playback.pattern_show import PatternShow

_DEFAULT_LEVEL, _DEFAULT_RANK = 8, 0.5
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
    overwrite: showing.Overwrite = False,
    headless: Annotated[bool, typer.Option("--headless", help="Open no window.")] = False,
    pattern: Annotated[
        str | None,
        typer.Option(
            metavar="NAME_OR_FILE",
            help="In place of an AGENT, show a pattern alone: a name, a .toml file, or BulletML for Barrage "
            "(an .xml file or a folder).",
        ),
    ] = None,
    level: Annotated[
        int | None, typer.Option(min=1, max=MAX_LEVEL, metavar="N", help="A TOML pattern's level; default 8.")
    ] = None,
    rank: Annotated[
        float | None, typer.Option(metavar="X", help="A BulletML pattern's $rank, 0 to 1; default 0.5.")
    ] = None,
) -> None:
    """Watch an agent play an episode. With no display, save a GIF of it."""
    with showing.outputs(record, video, overwrite, is_sitting=True):
        if pattern is not None:
            others = (agent, seed, difficulty, opponent, map_name, assignments, record)
            if any(others) or not describe(env).is_shooter:
                raise DanmakuError("--pattern goes only with --level or --rank, --video and --headless")
            _watch_pattern(_pattern_show(pattern, env, level, rank), video, headless)
            return
        if agent is None:
            raise DanmakuError("give an AGENT, such as reflex, or --pattern NAME_OR_FILE")
        if level is not None or rank is not None:
            hint = "; --seed picks the level that an agent plays" if describe(env).has_levels else ""
            raise DanmakuError(f"--level and --rank go with --pattern{hint}")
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
        showing.save_last_episode(session, video)
    elif not windowed and not headless:
        showing.save_preview(session, f"{lineup.game.name}-seed{seed}")


def _pattern_show(source: str, env: str, level: int | None, rank: float | None) -> "PatternShow":
    from danmaku_env.display.playback.pattern_show import PatternShow
    from danmaku_env.duel.patterns.toml_format import load_patterns

    is_folder = Path(source).is_dir() and source not in [each.name for each in load_patterns("all")]
    if is_folder or source.lower().endswith(".xml") or describe(env).has_levels:
        from danmaku_env.barrage.preview import BulletMLPreview

        if level is not None:
            raise DanmakuError("a BulletML pattern has no --level; give its --rank, from 0 to 1")
        return PatternShow(BulletMLPreview, source, _DEFAULT_RANK if rank is None else rank)
    from danmaku_env.duel.preview import PatternPreview

    if rank is not None:
        raise DanmakuError("--rank is for BulletML, in an .xml file; give this pattern a --level")
    return PatternShow(PatternPreview, source, level or _DEFAULT_LEVEL)


def _watch_pattern(show: "PatternShow", video: Path | None, headless: bool) -> None:
    windowed = not headless and showing.has_display()
    if windowed:
        showing.open_viewer(show)
    else:
        for _ in range(_PATTERN_FRAMES):
            show.step({0: 0})
    say(show.summary())
    if video is not None:
        showing.save_video(show, video, 0, show.length)
    elif not windowed and not headless:
        showing.save_preview(show, "pattern")
