"""What an evaluation plays. Two runs with equal Settings give the same rows."""

import hashlib
import json
import logging
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

from danmaku_agents.learner_keywords import without_learner_keywords
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from danmaku_env.games import GAMES, describe, make_game
from danmaku_env.version import __version__

MAX_AGENTS = 200
MAX_EPISODES = 100_000  # for one pairing
MAX_ROWS = 500_000
_DIGEST_LENGTH = 16  # hex digits
_STICKY_KEYS = "repeat_action_probability"

log = logging.getLogger("danmaku_agents.evaluation")


class Matchup(NamedTuple):
    task: str
    agent: str
    opponent: str | None = None  # None is the game's own player

    @property
    def players(self) -> set[str]:
        return {self.agent, self.opponent or self.agent}


@dataclass(frozen=True)
class Settings:
    kind: str  # bench or league
    env_id: str
    keywords: dict[str, Any]  # complete, and free of paths
    entrants: dict[str, list[str]]  # an agent under its own name, or a group's runs under the group's
    opponent: str | None
    seed: int
    episodes: int
    version: str = __version__
    both_seats: bool = False  # on odd seeds the agent takes the second seat, and its opponent the first

    def __post_init__(self) -> None:
        check_integer("episodes", self.episodes, 1, MAX_EPISODES)
        check_integer("the seed", self.seed, 0, FIRST_DERIVED_SEED - 1)
        check_integer("the number of agents", len(self.agents), 1, MAX_AGENTS)
        if self.kind == "league" and len(self.entrants) < 2:
            raise DanmakuError("a league needs at least two agents or groups")
        if self.opponent is not None and not describe(self.env).has_opponent:
            others = ", ".join(name for name, game in GAMES.items() if game.has_opponent)
            raise DanmakuError(f"{self.env} has no opponent; the games that have one are {others}")
        rows = len(self.pairings) * self.episodes
        if rows > MAX_ROWS:
            raise DanmakuError(f"that is {rows:,} episodes in all; the limit is {MAX_ROWS:,}")

    @property
    def env(self) -> str:
        """The game's name."""
        return describe(self.env_id).name

    @property
    def agents(self) -> list[str]:
        return [agent for runs in self.entrants.values() for agent in runs]

    @property
    def seeds(self) -> range:
        return range(self.seed, self.seed + self.episodes)

    @property
    def longest(self) -> float:
        """The frames, or Pursuit's steps, at which an episode is cut off."""
        return float(self.keywords.get("max_frames") or self.keywords.get("max_steps") or math.inf)

    def seat_of(self, seed: int) -> int:
        return seed % 2 if self.both_seats else 0

    @property
    def whole_levels(self) -> list[dict[str, Any]]:
        """Those of the keyword `levels` that are no mere numbers, so that no other keyword describes them."""
        return [level for level in self.keywords.get("levels", ()) if isinstance(level, dict)]

    @property
    def has_numbered_levels(self) -> bool:
        """Whether Barrage's `difficulty`, `split`, `families` and `patterns` describe any episode."""
        return len(self.whole_levels) < len(self.keywords.get("levels", [0]))

    @property
    def has_own_patterns(self) -> bool:
        """Whether the keyword `patterns` holds a user's files, and not the name of a built-in set."""
        return isinstance(self.keywords.get("patterns"), dict)

    @property
    def pairings(self) -> list[tuple[str, str | None]]:
        if self.kind == "bench":
            return [(agent, self.opponent) for agent in self.agents]
        entrant = {agent: name for name, runs in self.entrants.items() for agent in runs}
        return [(one, other) for one in entrant for other in entrant if entrant[one] != entrant[other]]


def scoring_keywords(env: str, keywords: Mapping[str, Any] | None) -> dict[str, Any]:
    """The keywords under which an agent is scored: on test levels, unless they choose others."""
    given = without_learner_keywords(keywords or {})
    if "opponent" in given:
        raise DanmakuError("the opponent is an argument of its own, not a keyword")
    if given.get("sweeper") is not None:
        raise DanmakuError("agents are scored beside the game's own sweepers; leave the keyword out")
    if describe(env).has_levels and given.get("patterns") is None:
        given.setdefault("split", "test")
    return given


def complete_keywords(env: str, keywords: Mapping[str, Any]) -> dict[str, Any]:
    """All that decides how the game plays, as a result file holds it."""
    if callable(keywords.get("levels")):
        raise DanmakuError("every agent must meet the same levels, so give a list of them, not a callable")
    complete = make_game(env, **keywords).settings()
    if keywords.get(_STICKY_KEYS):  # a game's settings lack it, since they are for replaying applied keys
        complete[_STICKY_KEYS] = float(keywords[_STICKY_KEYS])
    return dict(json.loads(json.dumps(complete)))


def content_digest(value: Any) -> str:
    """Of a keyword's value, such as the patterns that a game holds."""
    return hashlib.sha256(json.dumps(value, separators=(",", ":")).encode()).hexdigest()[:_DIGEST_LENGTH]
