"""A recording is someone else's file, so its settings may name only what is built in."""

import reprlib
from typing import Any

from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import GameDescription, describe


def check_self_contained(game: str, settings: dict[str, Any]) -> None:
    """`patterns`, `map` and `levels` are the keywords that take a string for a path."""
    for keyword, is_pathless in (("patterns", _is_pattern_set), ("map", _is_map_or_its_name)):
        value = settings.get(keyword)
        if isinstance(value, str) and not is_pathless(describe(game), value):
            raise DanmakuError(f"a recording must hold its own {keyword}, not name {reprlib.repr(value)}")
    levels = settings.get("levels")
    if any(isinstance(level, str) for level in (levels if isinstance(levels, list) else [levels])):
        raise DanmakuError(f"a recording must hold its own levels, not name {reprlib.repr(levels)}")


def _is_pattern_set(game: GameDescription, value: str) -> bool:
    from danmaku_env.duel.patterns.toml_format import BUILT_IN_SETS

    return value in BUILT_IN_SETS and not game.has_levels  # levels are generated, so there are no sets


def _is_map_or_its_name(game: GameDescription, value: str) -> bool:
    from danmaku_env.pursuit.setup import MAPS

    return value in MAPS or "\n" in value
