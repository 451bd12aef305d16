"""`danmaku watch`: agents' episodes, or one pattern, in a window."""

from pathlib import Path
from typing import Annotated, Any

import typer

from danmaku_agents.printing import say
from danmaku_cli import options, seating, showing
from danmaku_env import DanmakuError
from danmaku_env.bulletml.document import is_bulletml
from danmaku_env.core.errors import check_integer
from danmaku_env.display.playback.abreast import Abreast
from danmaku_env.display.playback.pattern_show import PatternShow
from danmaku_env.display.playback.session import Session
from danmaku_env.games import describe
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND, MAX_LEVEL

_DEFAULT_LEVEL, _DEFAULT_RANK = 8, 0.5
_MOST_AGENTS = 12
_PATTERN_FRAMES = 10 * FRAMES_PER_SECOND  # of a pattern that nobody watches live


def command(
    agents: Annotated[
        list[str] | None,
        typer.Argument(metavar="AGENT...", help="Who plays the first seat. Several play side by side."),
    ] = None,
    env: options.EnvOrOwn = None,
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
            "(an .xml or .bulletml file, or a folder).",
        ),
    ] = None,
    level: Annotated[
        int | None, typer.Option(min=1, max=MAX_LEVEL, metavar="N", help="A TOML pattern's level; default 8.")
    ] = None,
    rank: Annotated[
        float | None, typer.Option(metavar="X", help="A BulletML pattern's $rank, 0 to 1; default 0.5.")
    ] = None,
) -> None:
    """Watch agents play an episode. With no display, save a GIF of it.

    A run folder that is being trained plays on, and each episode has its newest weights.
    """
    env = options.chosen_game(env, agents or [], opponent)
    with showing.outputs(record, video, overwrite, is_sitting=True):
        if pattern is not None:
            others = (agents, seed, difficulty, opponent, map_name, assignments, record)
            if any(others) or not describe(env).is_shooter:
                raise DanmakuError("--pattern goes only with --level or --rank, --video and --headless")
            _watch_pattern(_pattern_show(pattern, env, level, rank), video, headless)
            return
        if not agents:
            raise DanmakuError("give an AGENT, such as reflex, or --pattern NAME_OR_FILE")
        if level is not None or rank is not None:
            hint = "; --seed picks the level that an agent plays" if describe(env).has_levels else ""
            raise DanmakuError(f"--level and --rank go with --pattern{hint}")
        check_integer("the number of agents", len(agents), 1, _MOST_AGENTS)
        keywords = seating.match_keywords(env, options.env_keywords(env, difficulty, map_name, assignments))
        seating.check_opponent(env, opponent)
        seatings = [[agent] if opponent is None else [agent, opponent] for agent in agents]
        windowed = not headless and showing.has_display()
        show = _watch(env, keywords, seatings, seed, record, windowed)
        if video is not None:
            showing.save_last_episode(show, video)
        elif not windowed and not headless:
            showing.save_preview(show, f"{env}-seed{seed}")


def _watch(
    env: str, keywords: dict[str, Any], seatings: list[Any], seed: int, record: Path | None, windowed: bool
) -> Session | Abreast:
    lineups = [seating.make_lineup(env, keywords, names) for names in seatings]
    seating.note_other_limits([name for names in seatings for name in names], keywords)
    runs = [seating.RunFollower(names) for names in seatings]
    sessions = [Session(lineup, seed, run.renew) for lineup, run in zip(lineups, runs, strict=True)]
    show = Abreast(sessions) if len(sessions) > 1 else sessions[0]
    with showing.saving(show, record):
        if windowed:
            showing.open_viewer(show, goes_on=lambda: any(run.has_more() for run in runs))
        while not windowed and not show.ended:
            show.step({})
    return show


def _pattern_show(source: str, env: str, level: int | None, rank: float | None) -> PatternShow:
    from danmaku_env.duel.patterns.toml_format import load_patterns

    is_folder = Path(source).is_dir() and source not in [each.name for each in load_patterns("all")]
    if is_folder or is_bulletml(source) or describe(env).has_levels:
        from danmaku_env.barrage.preview import BulletMLPreview

        if level is not None:
            raise DanmakuError("a BulletML pattern has no --level; give its --rank, from 0 to 1")
        return PatternShow(BulletMLPreview, source, _DEFAULT_RANK if rank is None else rank)
    from danmaku_env.duel.preview import PatternPreview

    if rank is not None:
        raise DanmakuError("--rank is for BulletML, in an .xml file; give this pattern a --level")
    return PatternShow(PatternPreview, source, level or _DEFAULT_LEVEL)


def _watch_pattern(show: PatternShow, video: Path | None, headless: bool) -> None:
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
