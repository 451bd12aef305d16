"""A level as one BulletML file, with a note in it from which we can make the level again."""

import math
import os
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from lxml import etree

from danmaku_env.barrage.director import at_rank, next_attack, rising, seed_level
from danmaku_env.barrage.generator.markup import VANISH, absolute, change_speed, element, fire, turn, wait
from danmaku_env.barrage.library import PROGRAM_FAMILIES, PROGRAMS, library_of
from danmaku_env.barrage.plans import ORIGIN
from danmaku_env.barrage.rules import SCALE
from danmaku_env.barrage.state import ATTACK_FRAMES, REST_FRAMES, Field
from danmaku_env.bulletml.degrees import DOWN, direction_of, wrapped
from danmaku_env.bulletml.document import SIZE_LIMIT, parse_document
from danmaku_env.compiler.records import new_records
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.files import read_bytes

_MAX_FRAMES = 7200  # keeps the file well within the size that we read
_NAMESPACE = "http://www.asahi-net.or.jp/~cs8k-cyu/bulletml"
_NOTE = re.compile(rb"<!-- danmaku-level (\w+) (.*) -->")


def with_note(text: str, note: str) -> bytes:
    """`note` is JSON. It goes into a comment, with a checksum of itself and of the commands."""
    note = note.replace("--", "-\\u002d")
    root = etree.fromstring(text.replace("<bulletml", f'<bulletml xmlns="{_NAMESPACE}"', 1))
    root.append(etree.Comment(f" danmaku-level {_checksum('level', text.encode(), note.encode())} {note} "))
    return bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def note_in(name: str, content: bytes) -> bytes | None:
    """None if the file has none, or has been edited since, so that its commands are what counts."""
    found = _NOTE.search(content.replace(b"\0", b""))  # the note is ASCII, so this reads UTF-16 too
    return found[2] if found and found[1].decode() == _checksum(name, content, found[2]) else None


def is_unedited(path: str | os.PathLike[str]) -> bool:
    with suppress(DanmakuError):
        return note_in(str(path), read_bytes(path, SIZE_LIMIT)) is not None
    return False


def _checksum(name: str, content: bytes, note: bytes) -> str:
    return f"{zlib.crc32(parse_document(name, content).as_text().encode() + note):08x}"


def as_one_file(plans: Any, frames: int) -> str:
    """Played from ORIGIN, it fires the same bullets at the same frames, apart from those that use $rand."""
    check_integer("max_frames", frames, 1, _MAX_FRAMES)
    top, actions, now = [], [], 1
    for index, (frame, family, x, y, commands) in enumerate(sorted(_attacks(plans[0], frames))):
        label = f"{family}{index}"
        # The emitter is a bullet that jumps to its place in one frame, and stops there in the next.
        top += [wait(frame - 1 - now), _jump(x, y, element("actionRef", label=label))]
        actions.append(element("action", commands, label=label))
        now = frame - 1
    top.append(wait(max(frames - now, 0)))
    return element("bulletml", element("action", *top, label="top"), *actions, type="vertical")


def _attacks(plan: Any, frames: int) -> Iterator[tuple[int, str, float, float, str]]:
    """Each one's first frame, family, place and commands."""
    library, parts, field = library_of(), list(PROGRAMS.values()), new_records(Field, 1)[0]
    seed_level(field, plan, 0)
    for index in range(plan.emitter_count):
        attack = field.schedules[index].attack
        for frame in range(plan.entry_frames[index] + REST_FRAMES, frames, REST_FRAMES + ATTACK_FRAMES):
            next_attack(field.schedules[index], plan, library, index, field.level)
            part, ranges = parts[attack.program], library.ranges[attack.program]
            rank = rising(plan.first_rank, plan.last_rank, frame)
            values = {name: _number(at_rank(attack, ranges, at, rank)) for at, name in enumerate(part.ranges)}
            yield (
                frame,
                PROGRAM_FAMILIES[attack.program],
                attack.x,
                attack.y,
                part.commands.format_map(values),
            )


def _number(value: float) -> str:
    return f"(0-{-value:.9g})" if value < 0 else f"{abs(value):.9g}"


def _jump(x: float, y: float, action: str) -> str:
    dx, dy = (x - ORIGIN[0]) / SCALE, (y - ORIGIN[1]) / SCALE
    life = change_speed(0) + turn(absolute(DOWN)) + wait(1) + action + VANISH
    return fire(absolute(f"{wrapped(direction_of(dx, dy)):.6f}"), f"{math.hypot(dx, dy):.6f}", life)
