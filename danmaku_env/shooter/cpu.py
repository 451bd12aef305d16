"""The built-in opponent. It reads only what is on screen."""

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.overriding import overridable
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import KeyWords
from danmaku_env.core.keys import BOMB, DIRECTIONS, SHOT
from danmaku_env.core.streams import below, seed_stream
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL, START_Y
from danmaku_env.shooter.movement import landing_place
from danmaku_env.shooter.observe.clearance import Scratch, lane_of, measure_gaps
from danmaku_env.shooter.state import CpuState, Field, Match, Rules

_PURPOSE = 6  # of its random stream
_LEVELS = 4
_TRAPPED = 3  # the danger of a move that ends in a hit
_DANGER_COST = 1e6  # more than any distance on the field
_LEAD_FRAMES = 12.0  # it aims at where an enemy will be by then


@compiled
def seed_cpu(state: CpuState, seed: int) -> None:
    seed_stream(state.rng, seed, _PURPOSE)
    state.charge_level = 1 + below(state.rng, _LEVELS)


@compiled
def cpu_keys(state: CpuState, field: Field, rules: Rules, scratch: Scratch) -> int:
    player = field.player
    unhit_frames = field.frame - player.last_hit_frame
    move, danger = _choose_move(field, rules, scratch, unhit_frames < rules.cpu_dodge_frames)
    bombs = danger == _TRAPPED and player.safe_frames == 0 and unhit_frames < rules.cpu_bomb_frames
    return move | _trigger(state, field, rules) | (BOMB if bombs else 0)


@compiled
def _choose_move(field: Field, rules: Rules, scratch: Scratch, dodges: bool) -> tuple[int, int]:
    """Of the moves that keep the widest of its three hit boxes clear, the one that ends nearest the goal."""
    measure_gaps(scratch, field, rules, 1, rules.cpu_wide_margin + 1.0)
    (x, y), (goal_x, goal_y) = landing_place(field, rules), _goal(field)
    best_cost, best_move, best_danger = _DANGER_COST * (_TRAPPED + 1), 0, 0
    for move in range(len(DIRECTIONS)):
        lane = lane_of(0, move)
        danger = _danger(float(scratch.gap[lane]), rules) if dodges else 0
        dx, dy = x + scratch.x[lane] - goal_x, y + scratch.y[lane] - goal_y
        cost = danger * _DANGER_COST + dx * dx + dy * dy
        if cost < best_cost:
            best_cost, best_move, best_danger = cost, DIRECTIONS[move], danger
    return best_move, best_danger


@compiled
def _danger(gap: float, rules: Rules) -> int:
    return int(gap <= rules.cpu_wide_margin) + int(gap <= rules.cpu_narrow_margin) + int(gap <= 0.0)


@overridable
def oldest_item(field: Field) -> tuple[bool, float, float]:
    """Whether there is one, and its place."""
    return False, 0.0, 0.0


@compiled
def _goal(field: Field) -> tuple[float, float]:
    """An item; else the spot on its home row below the enemy that takes the least sideways travel."""
    player, enemies = field.player, field.enemies
    has_item, item_x, item_y = oldest_item(field)
    if has_item:
        return item_x, max(item_y, START_Y / 2)
    goal_x, least = 0.0, _DANGER_COST
    for i in range(enemies.count):
        x = enemies.x[i] + enemies.vx[i] * _LEAD_FRAMES
        travel = abs(x - player.x) + (0.0 if enemies.y[i] < player.y else _DANGER_COST)
        goal_x, least = (x, travel) if travel < least else (goal_x, least)
    return goal_x, START_Y


@compiled
def _trigger(state: CpuState, field: Field, rules: Rules) -> int:
    """Tap until the gauge allows the level that it has chosen, then charge to that level."""
    player = field.player
    wanted = state.charge_level * GAUGE_PER_LEVEL
    if player.gauge < wanted:
        return SHOT if field.frame % rules.cpu_tap_frames == 0 else 0
    if player.charge < wanted:
        return SHOT
    state.charge_level = 1 + below(state.rng, _LEVELS)
    return 0


@entry_point
def fill_cpu_keys(
    states: Rows[CpuState],
    matches: Rows[Match],
    rulebook: Rows[Rules],
    seat: int,
    scratches: Rows[Scratch],
    keys: KeyWords,
) -> None:
    """For the cpu as a Controller, which keeps its own states."""
    for index in range(len(matches)):
        if matches[index].playing:
            keys[index] = cpu_keys(states[index], matches[index].fields[seat], rulebook[0], scratches[0])
