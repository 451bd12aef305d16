"""What a report says of the game that was played."""

import json
from typing import Any

from danmaku_agents.evaluation.settings import Settings, complete_keywords, content_digest
from danmaku_env.games import describe

_ALWAYS_NAMED = {"difficulty": "", "map": "map "}  # each with what goes before its value
_OWN_CONTENT = ("map", "patterns", "levels")  # a user's own is held whole
_OF_NUMBERED_LEVELS = ("difficulty", "families", "split", "patterns")
_MOST_NAMED = 8  # levels
_DIGEST_LENGTH = 6  # hex digits


def conditions_of(settings: Settings) -> str:
    """The game, the split, every keyword that is not at its default, the opponent and the seeds."""
    unused = () if settings.has_numbered_levels else _OF_NUMBERED_LEVELS
    keywords = {keyword: value for keyword, value in settings.keywords.items() if keyword not in unused}
    seeds = settings.seeds
    named = {keyword: keywords[keyword] for keyword in _ALWAYS_NAMED if keyword in keywords}
    defaults = complete_keywords(settings.env, named)  # Pursuit's follow from its map
    parts = [settings.env.capitalize()]
    parts += (_ALWAYS_NAMED[keyword] + _text(keyword, value) for keyword, value in named.items())
    for keyword, value in keywords.items():
        if keyword == "rules":
            parts += (f"rules.{name}={figure:.12g}" for name, figure in value.items())
        elif value != defaults.get(keyword) or keyword == "split":
            parts.append(f"{keyword}={_text(keyword, value)}")
    game = describe(settings.env)
    if settings.kind == "bench" and (settings.opponent or game.is_duel):
        parts.append(f"against {settings.opponent or game.built_in_player}")
    return ", ".join([*parts, f"seeds {seeds[0]} to {seeds[-1]}" if len(seeds) > 1 else f"seed {seeds[0]}"])


def _text(keyword: str, value: Any) -> str:
    if isinstance(value, str):
        return value
    is_few_numbers = (
        keyword == "levels" and len(value) <= _MOST_NAMED and all(isinstance(each, int) for each in value)
    )
    if keyword in _OWN_CONTENT and not is_few_numbers:
        return f"custom-{content_digest(value)[:_DIGEST_LENGTH]}"
    return json.dumps(value, separators=(",", ":"))
