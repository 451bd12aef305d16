"""Benchmarks and leagues, as functions."""

import math
import os
from collections.abc import Iterable, Mapping
from typing import Any

from danmaku_agents.evaluation.execution import Workers, complete
from danmaku_agents.evaluation.results import Results, load_results
from danmaku_agents.evaluation.settings import (
    AgentName,
    Settings,
    agent_name,
    complete_keywords,
    name_entrants,
    pattern_names,
)
from danmaku_agents.loading.catalogue import built_in_agents
from danmaku_env.games import GAMES

DEFAULT_EPISODES = 64
LEAGUE_GAME = next(name for name, game in GAMES.items() if game.is_duel)


def bench(
    agents: Iterable[AgentName] = (),
    env: str = "survival",
    *,
    episodes: int | None = None,
    seed: int = 0,
    opponent: AgentName | None = None,
    keywords: Mapping[str, Any] | None = None,
    groups: Mapping[str, Iterable[AgentName]] | None = None,
    workers: Workers | int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """Play each AGENT, by default every built-in one, on the seeds from `seed` on.

    `episodes` is 64 by default, rounded up so that the files of a folder of BulletML get equal shares.
    `groups` names several runs of one method. `out` is a result file, from which an equal run goes on.
    """
    keywords = complete_keywords(env, keywords)
    entrants = name_entrants(agents, groups) or name_entrants(built_in_agents(env), None)
    rival = None if opponent is None else agent_name(opponent)
    episodes = episodes_for(env, keywords) if episodes is None else episodes
    results = Results(Settings("bench", env, keywords, entrants, rival, seed, episodes))
    complete(results, load_results, workers, out, overwrite, progress)
    return results


def league(
    agents: Iterable[AgentName] = (),
    *,
    episodes: int = 10,
    seed: int = 0,
    keywords: Mapping[str, Any] | None = None,
    groups: Mapping[str, Iterable[AgentName]] | None = None,
    workers: Workers | int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """A Versus round robin: each pair plays each seed from both seats. The arguments are those of `bench`."""
    keywords = complete_keywords(LEAGUE_GAME, keywords)
    entrants = name_entrants(agents, groups) or name_entrants(built_in_agents(LEAGUE_GAME), None)
    results = Results(Settings("league", LEAGUE_GAME, keywords, entrants, None, seed, episodes))
    complete(results, load_results, workers, out, overwrite, progress)
    return results


def episodes_for(env: str, keywords: Mapping[str, Any], at_least: int = DEFAULT_EPISODES) -> int:
    """The fewest episodes that give each of the game's pattern files, if it has any, the same number."""
    files = len(pattern_names(env, keywords)) or 1
    return math.ceil(at_least / files) * files
