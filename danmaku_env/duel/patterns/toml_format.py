"""Pattern files: reading and checking them. docs/file-formats.md describes the keys."""

import functools
import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.files import read_toml
from danmaku_env.duel.rulebook import MAX_EMITTERS, MAX_PATTERNS, EmitterKind, Origin
from danmaku_env.shooter.kinds import CHARACTER_NAMES

FORMAT = 1
MAX_FILE_BYTES = 256 * 1024
MAX_PATTERN_EMITTERS = 8
BUILT_IN_SETS = {"train": ("train",), "test": ("test",), "all": ("train", "test")}

# Each key's default, least and greatest value. Scaled keys also take a pair, for levels 1 and 16.
SCALED_KEYS = {
    "count": (1, 1, 128),
    "volleys": (1, 1, 1000),
    "interval": (10, 1, 3600),
    "speed": (2.0, 0.3, 16),
    "layers": (1, 1, 8),
    "spread": (0, 0, 360),
    "gap": (48, 0, 448),
    "size": (6, 4, 24),
}
NUMBER_KEYS = {
    "x": (0, -448, 448),
    "y": (0, -448, 464),
    "length": (540, 1, 1000),
    "width": (0, 0, 600),
    "angle": (0, -360, 360),
    "spin": (0, -180, 180),
    "layer_step": (0.4, 0, 8),
    "acceleration": (0, -1, 1),
    "turn": (0, -20, 20),
}
FRAME_KEYS = {
    "start": (0, 0, 3600),
    "warning": (50, 0, 600),
    "duration": (30, 1, 600),
    "steer_frames": (60, 1, 600),
}
_OTHER_KEYS = ("kind", "origin", "aim", "erasable")
_KEYS = (*_OTHER_KEYS, *SCALED_KEYS, *NUMBER_KEYS, *FRAME_KEYS)
_LASER_KEYS = ("length", "warning", "duration")
_BULLET_KEYS = ("speed", "layers", "layer_step", "acceleration", "turn", "steer_frames", "erasable")
_KINDS = [kind.name.lower() for kind in EmitterKind]
_ORIGINS = [origin.name.lower() for origin in Origin]
_KIND_DEFAULTS: dict[str, dict[str, Any]] = {
    "fan": {"aim": True, "spread": 45},
    "spiral": {"spin": 11},
    "wall": {"origin": "field", "width": 288},
    "rain": {"origin": "field", "width": 288},
    "stream": {"aim": True},
    "laser": {"aim": True},
}


@dataclass(frozen=True)
class Pattern:
    name: str
    family: str
    character: str | None  # whose cards and boss use it; None for everyone's
    emitters: tuple[dict[str, Any], ...]  # with every key filled in


def load_patterns(source: object) -> tuple[Pattern, ...]:
    """The patterns of a built-in set, of a TOML file, or of a dict with such a file's contents."""
    if isinstance(source, str) and source in BUILT_IN_SETS:
        return _built_in(source)
    if isinstance(source, Mapping):
        return _parse(source, "patterns")
    if not isinstance(source, str | os.PathLike):
        raise DanmakuError(f"patterns must be train, test, all or the path of a TOML file, not {source!r}")
    path = Path(source)
    if isinstance(source, str) and source.isidentifier() and not os.path.isfile(path):  # noqa: PTH113
        check_name("pattern set", source, BUILT_IN_SETS)
    return _parse(read_toml(path, MAX_FILE_BYTES), str(path))


def as_document(patterns: tuple[Pattern, ...]) -> dict[str, Any]:
    """What `load_patterns` reads back as the same patterns."""
    tables = [
        {"name": pattern.name, "family": pattern.family, "emitter": [dict(each) for each in pattern.emitters]}
        | ({"character": pattern.character} if pattern.character else {})
        for pattern in patterns
    ]
    return {"format": FORMAT, "pattern": tables}


@functools.cache
def _built_in(name: str) -> tuple[Pattern, ...]:
    files = [Path(__file__).parent / "data" / f"{part}.toml" for part in BUILT_IN_SETS[name]]
    return tuple(pattern for file in files for pattern in load_patterns(file))


def _parse(document: Mapping[str, Any], source: str) -> tuple[Pattern, ...]:
    try:
        if check_integer("format", document.get("format", FORMAT), 1, 10**6) > FORMAT:
            raise DanmakuError(f"format {document['format']} needs a newer danmaku-env")
        if "emitter" in document:
            raise DanmakuError("write [[pattern.emitter]], under a [[pattern]], in place of [[emitter]]")
        for key in document:
            check_name("key", key, ["format", "pattern"])
        tables = _tables(document, "pattern", "pattern", MAX_PATTERNS)
        patterns = tuple(_pattern(table, number) for number, table in enumerate(tables, 1))
        names = [pattern.name for pattern in patterns]
        for name in names:
            if names.count(name) > 1:
                raise DanmakuError(f"two patterns have the name {name!r}")
        if sum(len(pattern.emitters) for pattern in patterns) > MAX_EMITTERS:
            raise DanmakuError(f"more than {MAX_EMITTERS} emitters")
    except DanmakuError as error:
        raise DanmakuError(f"{source}: {error}") from None
    for pattern, table in zip(patterns, tables, strict=True):
        for index, (emitter, given) in enumerate(zip(pattern.emitters, table["emitter"], strict=True), 1):
            _warn_of_idle_keys(f"{source}: pattern {pattern.name!r}, emitter {index}", emitter, given)
    return patterns


def _tables(parent: Mapping[str, Any], key: str, header: str, limit: int) -> list[Mapping[str, Any]]:
    tables = parent.get(key)
    if not (isinstance(tables, list) and tables and all(isinstance(table, Mapping) for table in tables)):
        raise DanmakuError(f"needs at least one [[{header}]] table, in double brackets")
    if len(tables) > limit:
        raise DanmakuError(f"more than {limit} [[{header}]] tables")
    return tables


def _pattern(table: Mapping[str, Any], number: int) -> Pattern:
    name = table.get("name", f"pattern-{number}")
    place = f"pattern {name!r}"
    try:
        for key in table:
            check_name("key", key, ["name", "family", "character", "emitter"])
        family = table.get("family", name)
        if not (isinstance(name, str) and isinstance(family, str)):
            raise DanmakuError("name and family must be text, in quotes")
        character = table.get("character")
        if character is not None:
            check_name("character", character, CHARACTER_NAMES)
        emitters = []
        for index, emitter in enumerate(
            _tables(table, "emitter", "pattern.emitter", MAX_PATTERN_EMITTERS), 1
        ):
            place = f"pattern {name!r}, emitter {index}"
            emitters.append(_emitter(emitter))
    except DanmakuError as error:
        raise DanmakuError(f"{place}: {error}") from None
    return Pattern(name, family, character, tuple(emitters))


def _emitter(table: Mapping[str, Any]) -> dict[str, Any]:
    for key in table:
        check_name("key", key, _KEYS)
    if "kind" not in table:
        raise DanmakuError(f"needs the key 'kind': one of {', '.join(_KINDS)}")
    kind = check_name("kind", table["kind"], _KINDS)
    given = {**_KIND_DEFAULTS.get(kind, {}), **table}
    emitter: dict[str, Any] = {"kind": kind}
    emitter["origin"] = check_name("origin", given.get("origin", "caster"), _ORIGINS)
    for key in ("aim", "erasable"):
        emitter[key] = given.get(key, False)
        if not isinstance(emitter[key], bool):
            raise DanmakuError(f"{key} must be true or false, not {emitter[key]!r}")
    for key, (default, low, high) in SCALED_KEYS.items():
        value = given.get(key, default)
        pair = value if isinstance(value, list) else [value, value]
        if len(pair) != 2:
            raise DanmakuError(f"{key} must be one number, or two: [at level 1, at level 16]")
        emitter[key] = [check_number(key, each, low, high) for each in pair]
    for key, (default, low, high) in NUMBER_KEYS.items():
        emitter[key] = check_number(key, given.get(key, default), low, high)
    for key, (frames, fewest, most) in FRAME_KEYS.items():
        emitter[key] = check_integer(key, given.get(key, frames), fewest, most)
    return emitter


def _idle_keys(emitter: Mapping[str, Any]) -> dict[str, str]:
    """The keys that cannot change what this emitter does, each with the reason."""
    kind = emitter["kind"]
    single = {key: max(emitter[key]) < 1.5 for key in ("count", "volleys", "layers")}
    on_kind = f"on a {kind} emitter"
    cases = (
        (single["count"] and kind in ("fan", "laser"), ("spread", "width"), "while count is 1"),
        (single["volleys"], ("interval", "spin"), "while volleys is 1"),
        (single["layers"], ("layer_step",), "while layers is 1"),
        (not (emitter["turn"] or emitter["acceleration"]), ("steer_frames",), "without turn or acceleration"),
        (kind != "wall", ("gap",), on_kind),
        (kind in ("ring", "spiral"), ("spread", "width"), on_kind),
        (True, _BULLET_KEYS if kind == "laser" else _LASER_KEYS, on_kind),
    )
    return {key: reason for applies, keys, reason in cases if applies for key in keys}


def _warn_of_idle_keys(place: str, emitter: Mapping[str, Any], given: Mapping[str, Any]) -> None:
    if len(given) == len(_KEYS):  # as `as_document` writes it into recordings and results
        return
    for key, reason in _idle_keys(emitter).items():
        if key in given:
            _warn_once(f"{place}: {key} does nothing {reason}")


@functools.cache
def _warn_once(message: str) -> None:
    """A file is read again for every env that is made from it."""
    logging.getLogger(__name__).warning(message)
