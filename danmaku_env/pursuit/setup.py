"""From the env's keywords to a checked set-up: the six maps, users' maps and the rule figures."""

import os
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.files import read_text
from danmaku_env.pursuit.kinds import PREY, Behaviour
from danmaku_env.pursuit.layout import MAX_MAP_BYTES, MAX_SIDE, Layout, parse_layout

CUSTOM = "custom"  # the name of any user's map

_PLAIN_FIGURES = {"move_points": 1, "attack_range": 0, "hit_points": 1, "prey_hit_points": 1, "prey": "still"}
# Each is the file maps/NAME.txt, with these figures in place of the plain ones.
MAPS: dict[str, dict[str, Any]] = {
    "open": {},
    "wall": {},
    "dead-end": {},
    "tag": {"prey": "flee"},
    "skirmish": {
        "move_points": 4,
        "attack_range": 2,
        "hit_points": 10,
        "prey_hit_points": [2, 5, 3, 4],
        "prey": "guard",
    },
    "maze": {},
}
SETUP_KEYWORDS = ("map", *_PLAIN_FIGURES, "max_steps")

_STEPS_PER_CELL = 4
_MAX_POINTS = 10_000
_MAX_STEPS = 2**40


@dataclass(frozen=True, eq=False)
class Setup:
    map_name: str
    layout: Layout
    move_points: int
    attack_range: int
    hit_points: int
    prey_hit_points: list[int]  # one for each prey, in reading order
    prey: str
    max_steps: int

    def keywords(self) -> dict[str, Any]:
        """What makes the same set-up again, with a user's map as its rows."""
        figures = {name: getattr(self, name) for name in SETUP_KEYWORDS if name != "map"}
        source = self.layout.text().splitlines() if self.map_name == CUSTOM else self.map_name
        return {"map": source, **figures, "prey_hit_points": list(self.prey_hit_points)}


def make_setup(keywords: Mapping[str, Any]) -> Setup:
    """A keyword that is missing or None takes the map's own value."""
    given = {name: value for name, value in keywords.items() if value is not None}
    name, layout = _load_map(given.get("map", "tag"))
    figures = {"max_steps": _STEPS_PER_CELL * layout.walls.size} | _PLAIN_FIGURES | MAPS.get(name, {}) | given
    return Setup(
        name,
        layout,
        move_points=check_integer("move_points", figures["move_points"], 1, _MAX_POINTS),
        attack_range=check_integer("attack_range", figures["attack_range"], 0, 2 * MAX_SIDE),
        hit_points=check_integer("hit_points", figures["hit_points"], 1, _MAX_POINTS),
        prey_hit_points=_prey_hit_points(figures["prey_hit_points"], int((layout.units[:, 0] == PREY).sum())),
        prey=check_name("prey", figures["prey"], [behaviour.name.lower() for behaviour in Behaviour]),
        max_steps=check_integer("max_steps", figures["max_steps"], 1, _MAX_STEPS),
    )


def _load_map(source: object) -> tuple[str, Layout]:
    if isinstance(source, str) and source in MAPS:
        path = Path(__file__).parent / "maps" / f"{source}.txt"
        return source, parse_layout(read_text(path, MAX_MAP_BYTES), source)
    if isinstance(source, list | tuple) and all(isinstance(row, str) for row in source):
        source = "\n".join(source) + "\n"
    if isinstance(source, str) and "\n" in source:
        if len(source) > MAX_MAP_BYTES:
            raise DanmakuError(f"the map's text is longer than the limit of {MAX_MAP_BYTES:,} characters")
        return CUSTOM, parse_layout(source, "map")
    if not isinstance(source, str | os.PathLike):
        raise DanmakuError(f"map must be a name, a file, or a map's text or rows, not {reprlib.repr(source)}")
    is_bare_word = isinstance(source, str) and Path(source).stem == source
    if is_bare_word and not os.path.lexists(source):
        check_name("map", source, MAPS)
    return CUSTOM, parse_layout(read_text(source, MAX_MAP_BYTES), os.fspath(source))


def _prey_hit_points(value: object, count: int) -> list[int]:
    values = value if isinstance(value, list | tuple) else [value] * count
    if len(values) != count:
        raise DanmakuError(f"prey_hit_points lists {len(values)} values, but the map has {count} prey")
    return [check_integer("prey_hit_points", each, 1, _MAX_POINTS) for each in values]
