"""What an evaluation plays. Two runs with equal Settings give the same rows."""

import json
import logging
import os
import reprlib
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

from danmaku_agents.learner_keywords import note_learner_keywords
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from danmaku_env.games import GAMES, describe, make_game
from danmaku_env.version import __version__

AgentName: TypeAlias = str | os.PathLike[str] | type
Pairing: TypeAlias = tuple[str, str | None]  # the first seat, and the second unless the game plays it

MAX_AGENTS = 200
MAX_EPISODES = 100_000  # for one pairing
MAX_ROWS = 500_000

log = logging.getLogger("danmaku_agents.evaluation")


@dataclass(frozen=True)
class Settings:
    kind: str  # bench or league
    env: str
    keywords: dict[str, Any]  # complete, and free of paths
    entrants: dict[str, list[str]]  # an agent under its own name, or a group's runs under the group's
    opponent: str | None
    seed: int
    episodes: int
    version: str = __version__

    def __post_init__(self) -> None:
        check_integer("episodes", self.episodes, 1, MAX_EPISODES)
        check_integer("the seed", self.seed, 0, FIRST_DERIVED_SEED - 1)
        check_integer("the number of agents", len(self.agents), 1, MAX_AGENTS)
        if self.kind == "league" and len(self.entrants) < 2:
            raise DanmakuError("a league needs at least two agents or groups")
        if self.opponent is not None and not describe(self.env).has_opponent:
            others = " and ".join(name for name, game in GAMES.items() if game.has_opponent)
            raise DanmakuError(f"{self.env} has no opponent; the games that have one are {others}")
        rows = len(self.pairings) * self.episodes
        if rows > MAX_ROWS:
            raise DanmakuError(f"that is {rows:,} episodes in all; the limit is {MAX_ROWS:,}")

    @property
    def agents(self) -> list[str]:
        return [agent for runs in self.entrants.values() for agent in runs]

    @property
    def players(self) -> list[str]:
        """The agents, and the opponent if it is not one of them."""
        others = [] if self.opponent is None or self.opponent in self.agents else [self.opponent]
        return self.agents + others

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.episodes)

    @property
    def pairings(self) -> list[Pairing]:
        if self.kind == "bench":
            return [(agent, self.opponent) for agent in self.agents]
        entrant = {agent: name for name, runs in self.entrants.items() for agent in runs}
        return [(one, other) for one in entrant for other in entrant if entrant[one] != entrant[other]]


def name_entrants(
    agents: Iterable[AgentName], groups: Mapping[str, Iterable[AgentName]] | None
) -> dict[str, list[str]]:
    singles = _names(agents)
    grouped = {name: _names(runs) for name, runs in (groups or {}).items()}
    for name, runs in grouped.items():
        if not name.strip() or not runs:
            raise DanmakuError(f"the group {name!r} needs a name and at least one agent")
    for names in ([*singles, *grouped], [*singles, *(run for runs in grouped.values() for run in runs)]):
        for name, count in Counter(names).items():
            if count > 1:
                raise DanmakuError(f"{name} is named twice")
    return {agent: [agent] for agent in singles} | grouped


def _names(agents: Iterable[AgentName]) -> list[str]:
    several = isinstance(agents, Iterable) and not isinstance(agents, str)
    return [agent_name(agent) for agent in (agents if several else [agents])]


def agent_name(agent: object) -> str:
    """The AGENT by which a worker process can load it."""
    if isinstance(agent, str | os.PathLike):
        return str(os.fspath(agent))
    if isinstance(agent, type) and agent.__module__ != "__main__" and "<" not in agent.__qualname__:
        return f"{agent.__module__}:{agent.__qualname__}"
    raise DanmakuError(
        f"worker processes cannot load {getattr(agent, '__name__', reprlib.repr(agent))}: give a name, "
        "a path or a class from an imported module, or play it in this process with play_episodes()"
    )


def complete_keywords(env: str, keywords: Mapping[str, Any] | None) -> dict[str, Any]:
    """The game's own account of these env keywords, as a result file holds it."""
    given = dict(keywords or {})
    if "opponent" in given:
        raise DanmakuError("the opponent is an argument of its own, not a keyword")
    complete: dict[str, Any] = json.loads(json.dumps(make_game(env, **given).settings()))
    note_learner_keywords(given)
    return complete


def pattern_names(env: str, keywords: Mapping[str, Any]) -> list[str]:
    """The BulletML files that a game plays in turn, by their `level`. Most games have none."""
    if not describe(env).has_levels:
        return []
    return list(getattr(make_game(env, **keywords), "pattern_names", ()))
