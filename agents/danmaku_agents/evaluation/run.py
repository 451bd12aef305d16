"""Benchmarks, leagues and suites, as functions."""

import math
import os
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from danmaku_agents.evaluation.entrants import Agents, Entrants, Groups, default_game
from danmaku_agents.evaluation.execution import complete
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.runner import Workers
from danmaku_agents.evaluation.settings import Settings, complete_keywords, scoring_keywords
from danmaku_agents.evaluation.standard import protocol
from danmaku_agents.loading.catalogue import built_in_agents
from danmaku_agents.loading.registry import AnyAgent
from danmaku_agents.loading.sources import source_of
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import GAMES, describe, make_game

DEFAULT_EPISODES = 64
_DUELS = [name for name, game in GAMES.items() if game.is_duel]


def bench(
    agents: Agents = (),
    env: str | None = None,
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
    `env` is by default the game that the trained ones trained on, and otherwise Survival.
    `episodes` is 64 by default, rounded up so that the files of a folder of BulletML get equal shares.
    `groups` names several runs of one method. `out` is a result file, from which an equal run goes on.
    """
    entrants = Entrants(agents, groups)
    env = env or default_game(entrants.sources.values(), opponent)
    entrants = entrants if entrants.runs else Entrants(built_in_agents(describe(env).name))
    rival = None if opponent is None else entrants.add_opponent(opponent)
    results = Results({}, sources=entrants.sources)
    results.plan[""] = _planned(results, env, keywords, entrants.runs, seed, episodes, rival)
    return complete(results, workers, out, overwrite, progress)


def league(
    agents: Agents = (),
    env: str | None = None,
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
    """A round robin: each pair plays each seed from both seats. The arguments are those of `bench`.

    `env` is Versus or Blitz: by default the one that the agents trained on, and otherwise Versus.
    """
    entrants = Entrants(agents, groups)
    game = describe(env or default_game(entrants.sources.values(), otherwise="versus", among=_DUELS)).name
    if game not in _DUELS:
        duels = " or ".join(_DUELS)
        raise DanmakuError(f"a league is played in {duels}, not {game}; bench compares agents in any game")
    entrants = entrants if entrants.runs else Entrants(built_in_agents(game))
    results = Results({}, sources=entrants.sources)
    results.plan[""] = _planned(results, game, keywords, entrants.runs, seed, episodes, kind="league")
    return complete(results, workers, out, overwrite, progress)


def suite(
    agents: Agents = (),
    *,
    groups: Groups | None = None,
    patterns: str | os.PathLike[str] | None = None,
    human: bool = False,
    duel: bool = False,
    workers: Workers | int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = False,
    own_references: bool = False,
) -> Results:
    """Play each AGENT on the tasks of `standard-v1`. The other arguments are those of `bench`.

    `patterns` is a folder of BulletML files: one more task, which is no part of the score.
    `human` plays the protocol `human-v1`: the same tasks with a delay on the keys and a hold on each move.
    `duel` plays the protocol `duel-v1`: Blitz against a ladder of opponents, and late Survival.
    With `own_references`, random and planner are played too, and stand in for the shipped values.
    """
    if duel and (human or patterns is not None):
        raise DanmakuError("--human and --patterns belong to Barrage's suite, so --duel takes neither")
    name = protocol.DUEL if duel else protocol.HUMAN if human else protocol.NAME
    entrants = Entrants(agents, groups)
    runs = _with_references(entrants, "{}") if own_references else entrants.runs
    if not runs:
        raise DanmakuError("name the agents to score, such as reflex or a run folder")
    references = {} if own_references else protocol.shipped_references(name)
    results = Results({}, name, references, sources=entrants.sources)
    episodes = protocol.DUEL_EPISODES if duel else protocol.EPISODES
    for label, task in protocol.tasks_of(name).items():
        rival = task.opponent and entrants.add_opponent(task.opponent)
        settings = _planned(results, task.game, task.keywords, runs, task.seed, episodes, rival)
        results.plan[label] = replace(settings, both_seats=rival is not None)
    if patterns is not None:
        limits = protocol.HUMAN_LIMITS if human else {}
        keywords = protocol.PATTERNS_KEYWORDS | limits | {"patterns": os.fspath(patterns)}
        everyone = runs | _with_references(entrants, "{} (reference)")
        episodes = episodes_for(protocol.GAME, keywords, episodes)
        results.plan[protocol.PATTERNS_TASK] = _planned(
            results, protocol.GAME, keywords, everyone, 0, episodes
        )
    return complete(results, workers, out, overwrite, progress)


def _with_references(entrants: Entrants, label: str) -> dict[str, list[str]]:
    lacking = [agent for agent in (protocol.ZERO, protocol.ONE) if agent not in entrants.sources]
    entrants.sources |= {agent: source_of(agent) for agent in lacking}
    return entrants.runs | {label.format(agent): [agent] for agent in lacking}


def _planned(
    results: Results,
    env: str,
    keywords: Mapping[str, Any] | None,
    entrants: dict[str, list[str]],
    seed: int,
    episodes: int | None,
    opponent: str | None = None,
    kind: str = "bench",
) -> Settings:
    """A task. The BulletML files that it cannot play are noted in the results."""
    given = scoring_keywords(env, keywords)
    whole = complete_keywords(env, given)
    results.left_out |= getattr(make_game(env, **given), "left_out", {})
    episodes = episodes_for(env, given) if episodes is None else episodes
    return Settings(kind, describe(env).id, whole, entrants, opponent, seed, episodes)


def episodes_for(env: str, keywords: Mapping[str, Any], at_least: int = DEFAULT_EPISODES) -> int:
    """The fewest episodes that give each of Barrage's chosen levels or files the same number."""
    settings = make_game(env, **keywords).settings()
    chosen = settings.get("levels", settings.get("patterns"))
    count = len(chosen) if describe(env).has_levels and isinstance(chosen, list | dict) else 1
    return math.ceil(at_least / count) * count
