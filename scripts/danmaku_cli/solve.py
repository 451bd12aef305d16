"""`danmaku solve`: search for keys that clear a Barrage level, and say how hard it is."""

import math
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from danmaku_agents.loading.agent_spec import parse_value
from danmaku_agents.printing import say
from danmaku_cli import showing
from danmaku_cli.level import level_keywords
from danmaku_cli.options import option
from danmaku_env import DanmakuError
from danmaku_env.core.errors import check_name
from danmaku_env.core.files import check_output
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND

if TYPE_CHECKING:
    from danmaku_agents.solver import PostMortem, Solution

_NOT_FOUND = 1  # the exit status
_USUAL_LENGTH = ("max_frames", 1200)
_BASELINES = ("idle", "reflex", "ppo-barrage", "planner")
_SET_KEYWORDS = ("action_delay", "action_hold", "max_frames", "difficulty", "split", "families", "rank")


def command(
    level: Annotated[
        str,
        typer.Argument(
            metavar="LEVEL", help="A test level's number, a saved level, a BulletML file or a recording."
        ),
    ],
    difficulty: Annotated[
        str | None, option("NAME", "For a number: easy, normal, hard, lunatic, or a pressure.")
    ] = None,
    rank: Annotated[float | None, option("X", "For BulletML: its $rank, 0 to 1; default 0.5.")] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="action_delay, action_hold, max_frames, split or families."
        ),
    ] = None,
    seconds: Annotated[float, option("S", "The budget, in processor time.")] = 20.0,
    seed: Annotated[int, option("N", "Of the search; another one tries other ways.")] = 0,
    record: showing.Record = None,
    picture: Annotated[
        Path | None, option("FILE", "A .png of the narrowest gap; NAME-narrowest.png for a level's file.")
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace files that exist.")] = False,
) -> None:
    """Search for keys that clear a Barrage level, and say how hard it is.

    For a recording, it looks for the last chance to avoid the hit. The exit status is 1 if nothing was found.
    """
    from danmaku_agents.solver import PostMortem, solve

    keywords = level_keywords(assignments, difficulty, rank)
    for name in keywords:
        check_name("--set keyword", name, _SET_KEYWORDS)
    if picture is not None:
        check_output(picture, ".png", overwrite=overwrite)
    if picture is not None and record is not None and picture.resolve() == record.resolve():
        raise DanmakuError("--record and --picture name the same file")
    number = parse_value(level)
    source: Any = number if isinstance(number, int | float) else Path(level)
    keywords = keywords if isinstance(source, Path) else {"split": "test"} | keywords
    with showing.outputs(record, None, overwrite):
        solution: Any = solve(source, seconds=seconds, widen=True, seed=seed, progress=True, **keywords)
        is_hit = isinstance(solution, PostMortem)
        (_report_hit if is_hit else _report)(solution)
        if record is not None and solution:
            solution.recording().save(record)
            say(f"Saved the {'escape' if is_hit else 'proof'} as {record}")
        if picture is not None or (isinstance(source, Path) and not is_hit):
            held = (
                nullcontext(picture) if picture else showing.free_name(Path(f"{source.stem}-narrowest.png"))
            )
            with held as path:
                solution.save_picture(path)
            say(f"Saved a picture of {_when(solution.narrowest_frame)} as {path}")
        if not is_hit:
            _report_baselines(solution)
    if not solution:
        raise typer.Exit(_NOT_FOUND)


def _when(frame: int) -> str:
    return f"frame {frame:,} ({frame / FRAMES_PER_SECOND:.1f} s)"


def _conditions(solution: "Solution") -> str:
    game: Any = solution.start()
    settings = {key: value for key, value in solution.keywords.items() if (key, value) != _USUAL_LENGTH}
    return ", ".join([game.view().level_title(0), *(f"{key}={value}" for key, value in settings.items())])


def _report(solution: "Solution") -> None:
    title, when = _conditions(solution), _when(solution.narrowest_frame)
    if not solution.cleared:
        reached = "" if solution.needs_dropped else f" The furthest try reached {when}."
        say(f"{title}: not found in {solution.seconds:.1f} s.{reached}")
        _explain_failure(solution)
        return
    say(f"{title}: cleared all {len(solution.keys):,} frames, after {solution.seconds:.1f} s of search")
    if solution.narrowest_gap < math.inf:
        say(f"The narrowest gap on the path found is {solution.narrowest_gap:.2f} px, at {when}")


def _report_hit(found: "PostMortem") -> None:
    frame = found.hit["frame"]
    player = found.original.players_at(frame - 1)[0][:200]
    say(f"{player} in {_conditions(found)}: hit by {found.hit['source']} at {_when(frame)}")
    if found.escape_frame is None:
        say(f"No escape was found in {found.seconds:.1f} s, which does not show that there is none.")
        _explain_failure(found)
        return
    early = frame - found.escape_frame
    end = "clears the level" if found.cleared else f"lasts at least to {_when(len(found.keys))}"
    say(f"The hit could have been avoided. The last escape found begins at {_when(found.escape_frame)},")
    say(f"{early:,} frame{'s' * (early > 1)} before the hit, and {end}.")


def _explain_failure(solution: "Solution") -> None:
    if solution.needs_dropped:
        say("The game drops bullets or actions here. There is a way through the rest, but that is no proof.")
    say("A longer search (--seconds) or another --seed may still find a way.")


def _report_baselines(solution: "Solution") -> None:
    from danmaku_agents.evaluation import play_episodes

    keywords = {"levels": [solution.level], **solution.keywords}
    for agent in _BASELINES:
        [episode] = play_episodes("barrage", agent, [0], keywords=keywords)
        cleared = "clears what the game keeps of it" if solution.needs_dropped else "clears it"
        result = cleared if episode.outcome == "timeout" else f"is hit at {_when(episode.frames)}"
        say(f"  {agent:<12} {result}")
