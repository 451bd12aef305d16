"""A recording is someone else's file, so its settings may name only what is built in."""

import reprlib
from typing import Any

from danmaku_env.core.errors import DanmakuError

# The keywords that read a file when given any other string.
_BUILT_IN = {
    "patterns": ("train", "test", "all"),
    "map": ("open", "wall", "dead-end", "tag", "skirmish", "maze"),
}


def check_self_contained(settings: dict[str, Any]) -> None:
    for keyword, names in _BUILT_IN.items():
        value = settings.get(keyword)
        if isinstance(value, str) and value not in names:
            raise DanmakuError(f"a recording must hold its own {keyword}, not name {reprlib.repr(value)}")
