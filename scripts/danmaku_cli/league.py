"""`danmaku league`."""

from typing import Annotated

import typer

from danmaku_cli import evaluating, options
from danmaku_env import DanmakuError

Env = Annotated[
    str | None, typer.Option("--env", metavar="GAME", help="versus or blitz. Default: a trained agent's own.")
]
Episodes = Annotated[int, typer.Option(min=1, metavar="N", help="Seeds for each pair; each is played twice.")]


def command(
    agents: evaluating.Agents = None,
    env: Env = None,
    episodes: Episodes = 10,
    seed: options.Seed = 0,
    difficulty: options.Difficulty = None,
    assignments: options.Set = None,
    group: evaluating.Group = None,
    out: evaluating.Out = None,
    overwrite: evaluating.Overwrite = False,
    csv: evaluating.Csv = None,
    markdown: evaluating.Markdown = None,
    chart: evaluating.Chart = None,
    jobs: evaluating.Jobs = None,
    cluster: evaluating.Cluster = None,
    timeout: evaluating.Timeout = 30.0,
    opponent: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> int:
    """Play a round robin from both seats, and rate the agents."""
    from danmaku_agents import evaluation

    if opponent is not None:
        raise DanmakuError("in a league the agents are each other's opponents; name it as one more AGENT")
    outputs = evaluating.Outputs(out, csv, markdown, chart, overwrite)
    results = evaluation.league(
        agents or (),
        env,
        episodes=episodes,
        seed=seed,
        keywords=options.env_keywords(env or "versus", difficulty, None, assignments),  # as Blitz takes
        groups=evaluating.parse_groups(group),
        workers=evaluation.Workers(jobs, cluster, timeout),
        out=out,
        overwrite=overwrite,
        progress=True,
    )
    outputs.publish(evaluation.LeagueReport(results))
    return evaluating.SOME_AGENT_FAILED if results.failures else 0
