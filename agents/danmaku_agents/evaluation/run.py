"""Benchmarks and leagues, as functions."""

import math
import os
from collections.abc import Mapping
from typing import Any

from danmaku_agents.evaluation.entrants import Agents, Entrants, Groups
from danmaku_agents.evaluation.execution import complete
from danmaku_agents.evaluation.results import Results, load_results
from danmaku_agents.evaluation.runner import Workers
from danmaku_agents.evaluation.settings import (
    Settings,
    complete_keywords,
    files_left_out,
    scoring_keywords,
)
from danmaku_agents.loading.catalogue import built_in_agents
from danmaku_agents.loading.registry import AnyAgent
from danmaku_env.games import GAMES, describe, make_game

DEFAULT_EPISODES = 64
LEAGUE_GAME = next(name for name, game in GAMES.items() if game.is_duel)


def bench(
    agents: Agents = (),
    env: str = "survival",
    *,
    episodes: int | None = None,
    seed: int = 0,
    opponent: AnyAgent | None = None,
    keywords: Mapping[str, Any] | None = None,
    groups: Groups | None = None,
    workers: Workers | int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """Play each AGENT, by default every built-in one, on the seeds from `seed` on.

    `agents` is a list, or a dict by name, and may hold live objects such as a stable-baselines3 model.
    `episodes` is 64 by default, rounded up so that the files of a folder of BulletML get equal shares.
    `groups` names several runs of one method. `out` is a result file, from which an equal run goes on.
    """
    entrants = _entrants(agents, groups, env)
    rival = None if opponent is None else entrants.add_opponent(opponent)
    episodes = episodes_for(env, keywords or {}) if episodes is None else episodes
    results = unplayed("bench", env, keywords, entrants.runs, seed, episodes, rival)
    complete(results, entrants.sources, load_results, workers, out, overwrite, progress)
    return results


def league(
    agents: Agents = (),
    *,
    episodes: int = 10,
    seed: int = 0,
    keywords: Mapping[str, Any] | None = None,
    groups: Groups | None = None,
    workers: Workers | int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = False,
) -> Results:
    """A Versus round robin: each pair plays each seed from both seats. The arguments are those of `bench`."""
    entrants = _entrants(agents, groups, LEAGUE_GAME)
    results = unplayed("league", LEAGUE_GAME, keywords, entrants.runs, seed, episodes)
    complete(results, entrants.sources, load_results, workers, out, overwrite, progress)
    return results


def unplayed(
    kind: str,
    env: str,
    keywords: Mapping[str, Any] | None,
    entrants: dict[str, list[str]],
    seed: int,
    episodes: int,
    opponent: str | None = None,
) -> Results:
    given = scoring_keywords(env, keywords)
    settings = Settings(
        kind, describe(env).id, complete_keywords(env, given), entrants, opponent, seed, episodes
    )
    return Results(settings, left_out=files_left_out(env, given))


def _entrants(agents: Agents, groups: Groups | None, env: str) -> Entrants:
    entrants = Entrants(agents, groups)
    return entrants if entrants.runs else Entrants(built_in_agents(describe(env).name))


def episodes_for(env: str, keywords: Mapping[str, Any], at_least: int = DEFAULT_EPISODES) -> int:
    """The fewest episodes that give each of Barrage's chosen levels or files the same number."""
    settings = make_game(env, **scoring_keywords(env, keywords)).settings()
    chosen = settings.get("levels", settings.get("patterns"))
    count = len(chosen) if describe(env).has_levels and isinstance(chosen, list | dict) else 1
    return math.ceil(at_least / count) * count
