"""Who fires what, where and when. The rank rises, and more emitters enter, as the episode goes on."""

import math
from typing import Any

from danmaku_env.barrage.state import (
    ATTACK_FRAMES,
    EPISODE_FRAMES,
    FILE_SOURCE,
    NO_PROGRAM,
    REST_FRAMES,
    SCRIPT_ATTACKS,
    SENTRY_PROGRAM,
    Attack,
    Field,
    Library,
    ParameterRanges,
    Plan,
    Schedule,
)
from danmaku_env.bulletml.code import MAX_PARAMETERS, Code
from danmaku_env.bulletml.machine import clear_parameters, start_program, stop_emitter
from danmaku_env.bulletml.state import EMITTER_SLOTS, TINTS, Emitter
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.streams import Stream, below, seed_stream, uniform
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT, EnemyKind

PLACE_X, LEAST_Y, MOST_Y = 112.0, 40.0, 152.0  # px within which an attack starts

_ENTRY_Y = -32.0
_SENTRY_X, _SENTRY_Y = 128.0, 16.0
_EMITTER_SIDE, _SENTRY_SIDE = 32.0, 16.0
_FIRST_EMITTERS = 2  # the sentry and one more
_ENTRY_SPACING_FRAMES = 32
_STREAMS = EMITTER_SLOTS + 1  # one for each emitter's attacks, and one for $rand


@compiled
def seed_level(field: Field, plan: Plan, seed: int) -> None:
    """A generated level depends on its number alone. A file's level is its index, and the seed varies it."""
    field.level = plan.start_level + seed % plan.level_count
    number = seed if plan.draws_files else field.level
    for index in range(EMITTER_SLOTS):
        seed_draws(field.schedules[index].rng, plan, number, index)
    seed_draws(field.rng, plan, number, EMITTER_SLOTS)


@compiled
def seed_draws(rng: Stream, plan: Plan, number: int, emitter: int) -> None:
    seed_stream(rng, number, emitter + _STREAMS if plan.test_split else emitter)


@compiled
def code_of(plan: Plan, library: Library) -> Code:
    """A level's own BulletML is addressed from its start, so that a match plays the same in any game."""
    tables: Any = library.code
    programs, commands, tokens = tables
    return Code(programs[plan.first_program :], commands[plan.first_command :], tokens[plan.first_token :])


@compiled
def rising(first: float, last: float, frame: int) -> float:
    return first + (last - first) * min(frame / EPISODE_FRAMES, 1.0)


@compiled
def direct(field: Field, plan: Plan, library: Library) -> None:
    field.pattern_rank = rising(plan.first_rank, plan.last_rank, field.frame)
    for index in range(field.emitter_count):
        schedule = field.schedules[index]
        due = field.frame >= schedule.due_frame
        if not schedule.firing:
            if due:
                _open_fire(field, plan, library, index)
        elif due if schedule.attack.program < plan.first_file else _file_has_ended(field, plan, index):
            _move_on(field, plan, library, index)
    while field.emitter_count < plan.emitter_count and _wants_another(field, plan):
        _enter(field, plan, library)


@compiled
def _file_has_ended(field: Field, plan: Plan, index: int) -> bool:
    """Leaving the field ends a file too, unless it has yet to fire: it was written for a larger field."""
    schedule, emitter = field.schedules[index], field.emitters[index]
    if emitter.running == 0:
        return True
    if abs(emitter.x) <= HALF_WIDTH and 0.0 <= emitter.y <= HEIGHT:
        return False
    if plan.holds_emitters and (schedule.held or not emitter.has_fired):
        schedule.held = True
        _hold_at_edge(emitter)
    return not schedule.held


@compiled
def _hold_at_edge(emitter: Emitter) -> None:
    if abs(emitter.x) > HALF_WIDTH:
        emitter.x, emitter.vx = math.copysign(HALF_WIDTH, emitter.x), 0.0
    if not 0.0 <= emitter.y <= HEIGHT:
        emitter.y, emitter.vy = min(max(emitter.y, 0.0), HEIGHT), 0.0


@compiled
def _wants_another(field: Field, plan: Plan) -> bool:
    """One file fires twenty times as much as another, so with files it goes by the bullets on the field."""
    if not plan.draws_files:
        return bool(plan.entry_frames[field.emitter_count] <= field.frame)
    if field.emitter_count < _FIRST_EMITTERS:
        return True
    quota = rising(plan.first_quota, plan.last_quota, field.frame)
    return field.bullets.count < quota and field.frame >= field.last_entry_frame + _ENTRY_SPACING_FRAMES


@compiled
def _enter(field: Field, plan: Plan, library: Library) -> None:
    index, enemies = field.emitter_count, field.enemies
    field.emitter_count = enemies.count = index + 1
    field.last_entry_frame = field.frame
    emitter, attack = field.emitters[index], field.schedules[index].attack
    emitter.y = _ENTRY_Y
    _move_on(field, plan, library, index)
    emitter.x, emitter.vx = attack.x, 0.0
    is_sentry = attack.program == SENTRY_PROGRAM
    enemies.kind[index] = EnemyKind.FAIRY.value if is_sentry else EnemyKind.BOSS.value
    enemies.side[index] = _SENTRY_SIDE if is_sentry else _EMITTER_SIDE
    enemies.id[index] = index + 1


@compiled
def _move_on(field: Field, plan: Plan, library: Library, index: int) -> None:
    schedule, emitter = field.schedules[index], field.emitters[index]
    stop_emitter(field, index)
    schedule.firing, schedule.held, schedule.due_frame = False, False, field.frame + REST_FRAMES
    next_attack(schedule, plan, library, index, field.level)
    emitter.vx = (schedule.attack.x - emitter.x) / REST_FRAMES
    emitter.vy = (schedule.attack.y - emitter.y) / REST_FRAMES


@compiled
def _open_fire(field: Field, plan: Plan, library: Library, index: int) -> None:
    schedule, emitter = field.schedules[index], field.emitters[index]
    attack = schedule.attack
    schedule.firing, schedule.due_frame = True, field.frame + ATTACK_FRAMES
    source = source_of(attack, plan, library)
    field.attacks_begun[source] += 1
    emitter.x, emitter.y, emitter.mark = attack.x, attack.y, source * TINTS + attack.tint
    emitter.vx = emitter.vy = 0.0
    clear_parameters(field)
    if attack.program < plan.first_file:
        ranges = library.ranges[attack.program]
        for parameter in range(ranges.count):
            field.operands[parameter] = at_rank(attack, ranges, parameter, field.pattern_rank)
    start_program(field, code_of(plan, library), index, attack.program)


@compiled
def source_of(attack: Attack, plan: Plan, library: Library) -> int:
    return library.ranges[attack.program].source if attack.program < plan.first_file else FILE_SOURCE


@compiled
def at_rank(attack: Attack, ranges: ParameterRanges, parameter: int, rank: float) -> float:
    row, base = ranges.rows[parameter], attack.parameters[parameter]
    value = abs(base) * (1.0 + (row.gain - 1.0) * rank)
    # To three places, so that exported BulletML holds short numbers and yet the same ones.
    return math.copysign(math.floor(value) if row.whole else math.floor(value * 1000) / 1000, base)


@compiled
def next_attack(schedule: Schedule, plan: Plan, library: Library, emitter: int, level: int) -> None:
    """The emitter's next one in the script, round and round, or without a script a newly drawn one."""
    attack = schedule.attack
    if plan.script.count == 0:
        draw_attack(attack, schedule.rng, plan, library, emitter, level)
        return
    first = emitter * SCRIPT_ATTACKS
    if schedule.turn == SCRIPT_ATTACKS or plan.script.rows[first + schedule.turn].program == NO_PROGRAM:
        schedule.turn = 0
    row = plan.script.rows[first + schedule.turn]
    attack.program, attack.tint, attack.x, attack.y = row.program, row.tint, row.x, row.y
    for parameter in range(MAX_PARAMETERS):
        attack.parameters[parameter] = row.parameters[parameter]
    schedule.turn += 1


@compiled
def draw_attack(attack: Attack, rng: Stream, plan: Plan, library: Library, emitter: int, level: int) -> None:
    attack.tint = below(rng, TINTS)
    attack.x, attack.y = uniform(rng, -PLACE_X, PLACE_X), uniform(rng, LEAST_Y, MOST_Y)
    if emitter == 0:
        attack.program, attack.x, attack.y = SENTRY_PROGRAM, uniform(rng, -_SENTRY_X, _SENTRY_X), _SENTRY_Y
    elif plan.draws_files:
        attack.program = plan.first_file + level
        return
    else:
        family = below(rng, plan.family_count)
        attack.program = plan.first_variants[family] + below(rng, plan.variant_counts[family])
    ranges = library.ranges[attack.program]
    for parameter in range(ranges.count):
        row = ranges.rows[parameter]
        value = uniform(rng, row.low, row.high)
        attack.parameters[parameter] = -value if row.signed and below(rng, 2) else value


@entry_point
def draw_script(attacks: Rows[Attack], rngs: Rows[Stream], plans: Rows[Plan], library: Library) -> None:
    """The attacks that the plan's first level would draw in play, emitter by emitter."""
    plan, rng = plans[0], rngs[0]
    for row in range(len(attacks)):
        emitter = row // SCRIPT_ATTACKS
        if row % SCRIPT_ATTACKS == 0:
            seed_draws(rng, plan, plan.start_level, emitter)
        draw_attack(attacks[row], rng, plan, library, emitter, plan.start_level)
