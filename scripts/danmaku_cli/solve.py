"""`danmaku solve`: search for keys that clear a Barrage level, and say how hard it is."""

import math
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from danmaku_agents.loading.agent_spec import parse_value
from danmaku_agents.printing import say
from danmaku_cli import options, showing
from danmaku_env import DanmakuError
from danmaku_env.core.errors import check_name
from danmaku_env.core.files import check_output
from danmaku_env.shooter.kinds import FRAMES_PER_SECOND

if TYPE_CHECKING:
    from danmaku_agents.solver import Solution

_NOT_FOUND = 1  # the exit status
_BASELINES = ("idle", "reflex", "ppo-barrage", "planner")
_SET_KEYWORDS = ("action_delay", "action_hold", "max_frames", "difficulty", "split", "families", "rank")


def command(
    level: Annotated[
        str, typer.Argument(metavar="LEVEL", help="A level's number, a saved level or a BulletML file.")
    ],
    difficulty: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="For a number: easy, normal, hard, lunatic, or a pressure."),
    ] = None,
    rank: Annotated[
        float | None, typer.Option(metavar="X", help="For BulletML: its $rank, 0 to 1; default 0.5.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option(
            "--set", metavar="KEY=VALUE", help="action_delay, action_hold, max_frames, split or families."
        ),
    ] = None,
    seconds: Annotated[float, typer.Option(metavar="S", help="The budget, in processor time.")] = 20.0,
    seed: Annotated[int, typer.Option(metavar="N", help="Of the search; another one tries other ways.")] = 0,
    record: showing.Record = None,
    picture: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A .png of the narrowest gap; NAME-narrowest.png for a file."),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the picture if it exists.")] = False,
) -> None:
    """Search for keys that clear a Barrage level, and say how hard it is.

    The exit status is 1 if none were found in time.
    """
    from danmaku_agents.solver import solve

    keywords = options.assigned("--set", assignments)
    for name in keywords:
        check_name("--set keyword", name, _SET_KEYWORDS)
    for name, value in {"difficulty": difficulty and parse_value(difficulty), "rank": rank}.items():
        if value is not None and keywords.setdefault(name, value) != value:
            raise DanmakuError(f"--{name} and --set {name} disagree; give one of them")
    if picture is not None:
        check_output(picture, ".png", overwrite=overwrite)
    if picture is not None and record is not None and picture.resolve() == record.resolve():
        raise DanmakuError("--record and --picture name the same file")
    number = parse_value(level)
    source: Any = number if isinstance(number, int | float) else Path(level)
    keywords = keywords if isinstance(source, Path) else {"split": "test"} | keywords
    with showing.outputs(record, None):
        solution = solve(source, seconds=seconds, widen=True, seed=seed, progress=True, **keywords)
        _report(solution)
        if record is not None and solution.cleared:
            solution.recording().save(record)
            say(f"Saved the proof as {record}")
        _report_baselines(solution)
        if picture is not None:
            _save_picture(solution, nullcontext(picture))
        elif isinstance(source, Path):
            _save_picture(solution, showing.free_name(Path(f"{source.stem}-narrowest.png")))
    if not solution.cleared:
        raise typer.Exit(_NOT_FOUND)


def _when(frame: int) -> str:
    return f"frame {frame:,} ({frame / FRAMES_PER_SECOND:.1f} s)"


def _report(solution: "Solution") -> None:
    title = ", ".join([solution.level.title, *(f"{key}={value}" for key, value in solution.keywords.items())])
    when = _when(solution.narrowest_frame)
    if not solution.cleared:
        say(f"{title}: not found in {solution.seconds:.1f} s. The furthest try reached {when}.")
        say("A longer search (--seconds) or another --seed may still find a way.")
        return
    say(f"{title}: cleared all {len(solution.keys):,} frames, after {solution.seconds:.1f} s of search")
    if solution.narrowest_gap < math.inf:
        say(f"The narrowest gap on the path found is {solution.narrowest_gap:.2f} px, at {when}")


def _report_baselines(solution: "Solution") -> None:
    from danmaku_agents.evaluation import play_episodes

    keywords = {"levels": solution.level, **solution.keywords}
    for agent in _BASELINES:
        [episode] = play_episodes("barrage", agent, [0], keywords=keywords)
        result = "clears it" if episode.outcome == "timeout" else f"is hit at {_when(episode.frames)}"
        say(f"  {agent:<12} {result}")


def _save_picture(solution: "Solution", name: AbstractContextManager[Path]) -> None:
    with name as path:
        solution.save_picture(path)
    say(f"Saved a picture of {_when(solution.narrowest_frame)} as {path}")
