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
    """A batch of one that plays as a benchmark's episodes do."""
    from danmaku_agents.learner_keywords import LEARNER_KEYWORDS, note_learner_keywords

    note_learner_keywords(keywords)
    return make_game(game, **{key: value for key, value in keywords.items() if key not in LEARNER_KEYWORDS})


def make_agents(game: str, names: list[str | None]) -> list[Controller | None]:
    from danmaku_agents import controller

    return [None if name is None else controller(name, game)() for name in names]
