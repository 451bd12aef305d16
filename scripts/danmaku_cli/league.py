"""`danmaku league`."""

from typing import Annotated

import typer

from danmaku_cli import evaluating, options
from danmaku_env import DanmakuError

Env = Annotated[
    str | None, typer.Option("--env", metavar="GAME", help="versus or blitz. Default: a trained agent's own.")
]
Episodes = Annotated[int, typer.Option(min=1, metavar="N", help="Seeds for each pair; each is played twice.")]


@evaluating.with_shared_options
def command(
    shared: evaluating.Shared,
    agents: evaluating.Agents = None,
    env: Env = None,
    episodes: Episodes = 10,
    seed: options.Seed = 0,
    difficulty: options.Difficulty = None,
    assignments: options.Set = None,
    details: evaluating.Details = False,
    opponent: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> int:
    """Play a round robin from both seats, and rate the agents."""
    from danmaku_agents import evaluation

    if opponent is not None:
        raise DanmakuError("in a league the agents are each other's opponents; name it as one more AGENT")
    keywords = options.env_keywords(env or "versus", difficulty, None, assignments)  # Blitz takes the same
    results = evaluation.league(
        agents or (), env, episodes=episodes, seed=seed, keywords=keywords, **shared.arguments()
    )
    return shared.publish(evaluation.LeagueReport(results, details))
