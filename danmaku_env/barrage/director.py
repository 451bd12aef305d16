"""Who fires what, where and when. The rank rises, and more emitters enter, as the episode goes on."""

import math

from danmaku_env.barrage.state import (
    ATTACK_FRAMES,
    EPISODE_FRAMES,
    REST_FRAMES,
    Attack,
    Field,
    Library,
    ParameterRanges,
    Plan,
    Schedule,
)
from danmaku_env.bulletml.code import MAX_PARAMETERS
from danmaku_env.bulletml.machine import start_program, stop_emitter
from danmaku_env.bulletml.state import EMITTER_SLOTS, TINTS
from danmaku_env.compiler.jit import compiled
from danmaku_env.core.streams import Stream, below, seed_stream, uniform
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT, EnemyKind

SENTRY_PROGRAM = 0

_ENTRY_Y = -32.0
_PLACE_X, _LEAST_Y, _MOST_Y = 112.0, 40.0, 152.0  # px within which an attack starts
_SENTRY_X, _SENTRY_Y = 128.0, 16.0
_EMITTER_SIDE, _SENTRY_SIDE = 32.0, 16.0
_FIRST_EMITTERS = 2  # the sentry and one more
_ENTRY_SPACING_FRAMES = 32
_STREAMS = EMITTER_SLOTS + 1  # one for each emitter's attacks, and one for $rand


@compiled
def seed_level(field: Field, plan: Plan, seed: int) -> None:
    """A generated level depends on its number alone. A file's level is its index, and the seed varies it."""
    if plan.file_count:
        field.level, number = seed % plan.file_count, seed
    else:
        field.level = number = plan.start_level + seed % plan.level_count
    first_purpose = _STREAMS if plan.test_split else 0
    for index in range(EMITTER_SLOTS):
        seed_stream(field.schedules[index].rng, number, first_purpose + index)
    seed_stream(field.rng, number, first_purpose + EMITTER_SLOTS)


@compiled
def _rising(first: float, last: float, frame: int) -> float:
    return first + (last - first) * min(frame / EPISODE_FRAMES, 1.0)


@compiled
def direct(field: Field, library: Library) -> None:
    plan = library.plans[0]
    field.pattern_rank = _rising(plan.first_rank, plan.last_rank, field.frame)
    for index in range(field.emitter_count):
        schedule, emitter = field.schedules[index], field.emitters[index]
        due = field.frame >= schedule.due_frame
        if not schedule.firing:
            if due:
                _open_fire(field, library, index)
        elif _is_generated(plan, schedule):
            if due:
                _move_on(field, library, index)
        elif emitter.running == 0 or abs(emitter.x) > HALF_WIDTH or not 0.0 <= emitter.y <= HEIGHT:
            _move_on(field, library, index)
    while field.emitter_count < plan.emitter_count and _wants_another(field, plan):
        _enter(field, library)


@compiled
def _wants_another(field: Field, plan: Plan) -> bool:
    """One file fires twenty times as much as another, so with files it goes by the bullets on the field."""
    if plan.file_count == 0:
        return bool(plan.entry_frames[field.emitter_count] <= field.frame)
    if field.emitter_count < _FIRST_EMITTERS:
        return True
    quota = _rising(plan.first_quota, plan.last_quota, field.frame)
    return field.bullets.count < quota and field.frame >= field.last_entry_frame + _ENTRY_SPACING_FRAMES


@compiled
def _is_generated(plan: Plan, schedule: Schedule) -> bool:
    return plan.file_count == 0 or schedule.attack.program == SENTRY_PROGRAM


@compiled
def _is_sentry(plan: Plan, index: int) -> bool:
    return plan.has_sentry and index == 0


@compiled
def _enter(field: Field, library: Library) -> None:
    index, enemies = field.emitter_count, field.enemies
    field.emitter_count = enemies.count = index + 1
    field.last_entry_frame = field.frame
    sentry = _is_sentry(library.plans[0], index)
    enemies.kind[index] = EnemyKind.FAIRY.value if sentry else EnemyKind.BOSS.value
    enemies.side[index] = _SENTRY_SIDE if sentry else _EMITTER_SIDE
    enemies.id[index] = index + 1
    emitter = field.emitters[index]
    emitter.y = _ENTRY_Y
    _move_on(field, library, index)
    emitter.x, emitter.vx = field.schedules[index].attack.x, 0.0


@compiled
def _move_on(field: Field, library: Library, index: int) -> None:
    schedule, emitter = field.schedules[index], field.emitters[index]
    stop_emitter(field, index)
    schedule.firing, schedule.due_frame = False, field.frame + REST_FRAMES
    draw_attack(schedule, library, index, field.level, schedule.due_frame)
    emitter.vx, emitter.vy = (
        (schedule.attack.x - emitter.x) / REST_FRAMES,
        (schedule.attack.y - emitter.y) / REST_FRAMES,
    )


@compiled
def _open_fire(field: Field, library: Library, index: int) -> None:
    schedule, emitter = field.schedules[index], field.emitters[index]
    schedule.firing, schedule.due_frame = True, field.frame + ATTACK_FRAMES
    emitter.x, emitter.y, emitter.tint = schedule.attack.x, schedule.attack.y, schedule.attack.tint
    emitter.vx = emitter.vy = 0.0
    for parameter in range(MAX_PARAMETERS):
        field.operands[parameter] = schedule.attack.parameters[parameter]
    start_program(field, library.code, index, schedule.attack.program)


@compiled
def draw_attack(schedule: Schedule, library: Library, index: int, level: int, frame: int) -> None:
    """An emitter's next attack, which is to start at `frame`."""
    plan, attack, rng = library.plans[0], schedule.attack, schedule.rng
    attack.tint = below(rng, TINTS)
    attack.x, attack.y = uniform(rng, -_PLACE_X, _PLACE_X), uniform(rng, _LEAST_Y, _MOST_Y)
    if _is_sentry(plan, index):
        attack.program, attack.x, attack.y = SENTRY_PROGRAM, uniform(rng, -_SENTRY_X, _SENTRY_X), _SENTRY_Y
    elif plan.file_count:
        attack.program = SENTRY_PROGRAM + 1 + level
    else:
        family = library.families[below(rng, len(library.families))]
        attack.program = family.first_program + below(rng, family.programs)
    if plan.fixed_place:
        attack.x, attack.y = plan.x, plan.y
    rank = _rising(plan.first_rank, plan.last_rank, frame)
    _draw_parameters(attack, library.ranges[attack.program], rng, rank)


@compiled
def _draw_parameters(attack: Attack, ranges: ParameterRanges, rng: Stream, rank: float) -> None:
    for index in range(MAX_PARAMETERS):
        value = 1.0  # as BulletML has it for a parameter that nobody gave
        if index < ranges.count:
            bounds = ranges.rows[index]
            value = uniform(rng, bounds.low, bounds.high) * (1.0 + (bounds.gain - 1.0) * rank)
            # To three places, so that a saved level holds short numbers and yet the same ones.
            value = math.floor(value) if bounds.whole else math.floor(value * 1000) / 1000
            value = -value if bounds.signed and below(rng, 2) else value
        attack.parameters[index] = value
