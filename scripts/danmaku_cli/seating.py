"""Which agent sits where, in the commands that open a window."""

from typing import Any

from danmaku_env import Controller, DanmakuError, Game, make_game
from danmaku_env.games import GAMES, describe


def stand_ins(game: str) -> list[str | None]:
    return list(describe(game).stand_ins)


def check_opponent(game: str, opponent: str | None) -> None:
    if opponent is not None and not describe(game).has_opponent:
        duel = next(name for name, other in GAMES.items() if other.is_duel)
        raise DanmakuError(f"{game} has no opponent; add --env {duel}")


def make_match(game: str, keywords: dict[str, Any]) -> Game:
    """A batch of one, in which agents play as they do in a benchmark, and on the same levels."""
    from danmaku_agents.learner_keywords import without_learner_keywords

    if describe(game).has_levels and keywords.get("patterns") is None:
        keywords = {"split": "test"} | keywords
    return make_game(game, **without_learner_keywords(keywords))


def make_agents(game: str, names: list[str | None]) -> list[Controller | None]:
    from danmaku_agents import controller

    return [None if name is None else controller(name, game)() for name in names]
