"""How a match starts, and what a frame does."""

from danmaku_env.barrage.director import code_of, direct, seed_level
from danmaku_env.barrage.state import Field, Library, Match, Plan, Report
from danmaku_env.bulletml.machine import run_frame
from danmaku_env.bulletml.state import EMITTER_SLOTS, UNSET
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import wipe
from danmaku_env.core.game import Outcome
from danmaku_env.core.streams import seed_stream
from danmaku_env.shooter import rewards
from danmaku_env.shooter.hits import touches_square
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT, START_Y, BulletKind
from danmaku_env.shooter.movement import move_player
from danmaku_env.shooter.state import Rules

SCALE = 2.5  # px for each of BulletML's units
BULLET_SIDE = 12.0
SAFE_FRAMES = 60
CLEAR_RADIUS = 16.0  # px around the player; no more than an emitter's body, so that none can be silenced

_MARGIN = 16.0  # px outside the field at which a bullet is gone
_BOUNDS = (HALF_WIDTH + _MARGIN, HEIGHT / 2, HEIGHT / 2 + _MARGIN)
_TOP_RANK = 22
_STICKY = 100  # the purpose of that stream


@compiled
def start_match(match: Match, rules: Rules, seed: int, library: Library) -> None:
    match.playing, match.seed, match.frame = True, seed, 0
    if not match.plans[0].is_next and (match.plans[0].is_chosen or not match.plans[0].level_count):
        match.plans[0] = library.plans[0]
    match.plans[0].is_next = False
    field = match.fields[0]
    start_level(field, match.plans[0], library, seed)
    seed_stream(field.sticky_rng, seed, _STICKY)
    _show(field)


@compiled
def start_level(field: Field, plan: Plan, library: Library, seed: int) -> None:
    wipe(field)
    player = field.player
    player.y, player.speed_factor, player.safe_frames = START_Y, 1.0, SAFE_FRAMES
    player.life = player.next_damage = 1
    field.scale, field.clear_radius, field.fixed_rand = SCALE, CLEAR_RADIUS, UNSET
    field.bullets.side, field.bullets.kind = BULLET_SIDE, BulletKind.PATTERN.value
    field.births = EMITTER_SLOTS  # the emitters have the first ids
    seed_level(field, plan, seed)
    direct(field, plan, library)


@compiled
def run_level(field: Field, plan: Plan, library: Library) -> None:
    """A frame of the emitters and their bullets."""
    field.target_x, field.target_y = field.player.x, field.player.y
    run_frame(field, code_of(plan, library), _BOUNDS)
    direct(field, plan, library)


@compiled
def step_match(match: Match, rules: Rules, keys: tuple[int, int], library: Library) -> None:
    field = match.fields[0]
    player = field.player
    match.frame += 1
    player.keys = keys[0]
    move_player(field, rules, keys[0])
    run_level(field, match.plans[0], library)
    _show(field)
    field.tally.bullet_frames += field.bullets.count
    if player.safe_frames > 0:
        player.safe_frames -= 1
        field.tally.invulnerable_frames += 1
    elif touches_square(field, rules):
        player.life, field.tally.hits = 0, 1
        match.playing, field.outcome = False, Outcome.LOSS.value
    if match.playing and match.frame >= rules.max_frames:
        match.playing, field.outcome = False, Outcome.TIMEOUT.value


@compiled
def _show(field: Field) -> None:
    """Copy what the interpreter knows to where observations look for it."""
    enemies = field.enemies
    for index in range(enemies.count):
        emitter = field.emitters[index]
        enemies.x[index], enemies.y[index] = emitter.x, emitter.y
        enemies.vx[index], enemies.vy[index] = emitter.vx, emitter.vy
    field.rank, field.tally.dropped = int(field.pattern_rank * _TOP_RANK), field.dropped


@compiled
def write_report(report: Report, match: Match, rules: Rules, seat: int) -> None:
    rewards.write_report(report, match, rules, seat)
    report.level, report.dropped = match.fields[0].level, match.fields[0].dropped
    report.level_id = match.level_id
