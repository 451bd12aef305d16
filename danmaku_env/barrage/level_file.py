"""A generated level as one BulletML file."""

import math
import os
from collections.abc import Iterator
from typing import Any

from lxml import etree

from danmaku_env.barrage.director import draw_attack, seed_level
from danmaku_env.barrage.generator.markup import VANISH, absolute, change_speed, element, fire, turn, wait
from danmaku_env.barrage.keywords import BarrageSetup
from danmaku_env.barrage.library import generated_programs
from danmaku_env.barrage.rules import SCALE
from danmaku_env.barrage.state import ATTACK_FRAMES, REST_FRAMES, Field
from danmaku_env.bulletml.degrees import DOWN, direction_of, wrapped
from danmaku_env.compiler.records import new_records
from danmaku_env.core.errors import check_integer, check_name
from danmaku_env.core.files import replacing
from danmaku_env.core.streams import MAX_SEED

ORIGIN = (0.0, 80.0)  # the place on the field, in px, that the file's own emitter stands for
_MAX_FRAMES = 7200  # keeps the file well within the size that we read
_NAMESPACE = "http://www.asahi-net.or.jp/~cs8k-cyu/bulletml"


def save_level(path: str | os.PathLike[str], level: int, **keywords: Any) -> None:
    """Write a level as BulletML 0.21. `keywords` are the env's difficulty, families, split and max_frames."""
    for keyword in keywords:
        check_name("level keyword", keyword, ("difficulty", "families", "split", "max_frames"))
    level = check_integer("the level", level, 0, MAX_SEED - 1)
    setup = BarrageSetup.from_keywords("barrage", keywords)
    check_integer("max_frames", setup.max_frames, 1, _MAX_FRAMES)
    top, actions, now = [], [], 1
    for index, (frame, family, x, y, commands) in enumerate(sorted(_attacks(setup, level))):
        label = f"{family}{index}"
        # The emitter is a bullet that jumps to its place in one frame, and stops there in the next.
        top += [wait(frame - 1 - now), _jump(x, y, element("actionRef", label=label))]
        actions.append(element("action", commands, label=label))
        now = frame - 1
    top.append(wait(max(setup.max_frames - now, 0)))
    body = element("action", *top, label="top"), *actions
    root = etree.fromstring(element("bulletml", *body, type="vertical", xmlns=_NAMESPACE))
    with replacing(path) as draft:
        draft.write_bytes(etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True))


def _attacks(setup: BarrageSetup, level: int) -> Iterator[tuple[int, str, float, float, str]]:
    """The director's draws: each attack's first frame, family, place and commands."""
    library, programs, field = (
        setup.build_library(),
        generated_programs(setup.families),
        new_records(Field, 1)[0],
    )
    plan = library.plans[0]
    seed_level(field, plan, level)
    for index in range(plan.emitter_count):
        schedule = field.schedules[index]
        for frame in range(
            plan.entry_frames[index] + REST_FRAMES, setup.max_frames, REST_FRAMES + ATTACK_FRAMES
        ):
            draw_attack(schedule, library, index, level, frame)
            family, part = programs[schedule.attack.program]
            values = {
                name: _number(value)
                for name, value in zip(part.ranges, schedule.attack.parameters, strict=False)
            }
            yield frame, family, schedule.attack.x, schedule.attack.y, part.commands.format_map(values)


def _number(value: float) -> str:
    return f"(0-{-value:g})" if value < 0 else f"{abs(value):g}"


def _jump(x: float, y: float, action: str) -> str:
    dx, dy = (x - ORIGIN[0]) / SCALE, (y - ORIGIN[1]) / SCALE
    life = change_speed(0) + turn(absolute(DOWN)) + wait(1) + action + VANISH
    return fire(absolute(f"{wrapped(direction_of(dx, dy)):.6f}"), f"{math.hypot(dx, dy):.6f}", life)
