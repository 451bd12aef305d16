"""`danmaku bench`."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from danmaku_agents.printing import say
from danmaku_cli import evaluating, options
from danmaku_cli.options import option
from danmaku_env import DanmakuError
from danmaku_env.core.errors import check_name

Episodes = Annotated[
    int | None,
    typer.Option(
        min=1, metavar="N", help="For each agent. Default: 64, or an equal share for each BulletML file."
    ),
]
Record = Annotated[Path | None, option("DIR", "Record chosen episodes of each agent here.")]
RecordEpisodes = Annotated[
    str | None, option("LIST", "Seeds, worst, best or all, with commas between. Default: worst,best.")
]


@evaluating.with_shared_options
def command(
    shared: evaluating.Shared,
    agents: evaluating.Agents = None,
    env: options.EnvOrOwn = None,
    episodes: Episodes = None,
    seed: options.Seed = 0,
    difficulty: options.Difficulty = None,
    opponent: options.Opponent = None,
    map_name: options.Map = None,
    assignments: options.Set = None,
    baseline: evaluating.Baseline = None,
    details: evaluating.Details = False,
    record: Record = None,
    record_episodes: RecordEpisodes = None,
) -> int:
    """Compare agents on the same seeds."""
    from danmaku_agents import evaluation
    from danmaku_agents.evaluation.run import episodes_for
    from danmaku_agents.loading.catalogue import built_in_agents

    arguments = shared.arguments()
    env = options.chosen_game(env, itertools.chain(agents or (), *arguments["groups"].values()), opponent)
    keywords = options.env_keywords(env, difficulty, map_name, assignments)
    episodes = episodes or episodes_for(env, keywords)
    choices = _record_choices(record, record_episodes, range(seed, seed + episodes))
    if baseline is not None:
        check_name("--baseline", baseline, [*(agents or ()), *arguments["groups"]] or built_in_agents(env))
    results = evaluation.bench(
        agents or (), env, episodes=episodes, seed=seed, opponent=opponent, keywords=keywords, **arguments
    )
    recordings: list[Path] = []

    def record_chosen() -> None:
        if record is not None:
            recordings.extend(evaluation.record(results, record, choices, arguments["workers"]))

    status = shared.publish(evaluation.BenchReport(results, baseline, details), record_chosen)
    if recordings:
        say("", *(f"Recorded {path}" for path in recordings))
    return status


def _record_choices(folder: Path | None, text: str | None, seeds: range) -> list[str | int]:
    from danmaku_agents.evaluation.chosen_episodes import DEFAULT_CHOICES, check_choices

    if folder is None:
        if text is not None:
            raise DanmakuError("--record-episodes needs --record DIR")
        return []
    words = DEFAULT_CHOICES if text is None else [word.strip().lower() for word in text.split(",")]
    choices: list[str | int] = [int(word) if word.isdecimal() else word for word in words]
    check_choices(folder, choices, seeds)
    return choices
