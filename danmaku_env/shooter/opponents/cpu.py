"""The built-in opponent. It reads only what is on screen."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.keys import BOMB, DIRECTIONS, SHOT
from danmaku_env.core.streams import below, seed_stream
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL, START_Y
from danmaku_env.shooter.observe.clearance import Scratch, lane_of, measure_gaps
from danmaku_env.shooter.state.records import Field, Mind
from danmaku_env.shooter.state.rulebook import Rules

_PURPOSE = 6  # of its random stream
_LEVELS = 4
_TRAPPED = 3  # the danger of a move that ends in a hit
_DANGER_COST = 1e6  # more than any distance on the field
_LEAD_FRAMES = 12.0  # it aims at where an enemy will be by then


@compiled
def wake(mind: Mind, seed: int) -> None:
    seed_stream(mind.luck, seed, _PURPOSE)
    mind.charge_level = 1 + below(mind.luck, _LEVELS)


@compiled
def cpu_keys(mind: Mind, field: Field, rules: Rules, scratch: Scratch) -> int:
    player = field.player
    unhit_frames = field.frame - player.last_hit_frame
    move, danger = _choose_move(field, rules, scratch, unhit_frames < rules.cpu_dodge_frames)
    bombs = danger == _TRAPPED and player.safe_frames == 0 and unhit_frames < rules.cpu_bomb_frames
    return move | _trigger(mind, field, rules) | (BOMB if bombs else 0)


@compiled
def _choose_move(field: Field, rules: Rules, scratch: Scratch, dodges: bool) -> tuple[int, int]:
    """Of the moves that keep the widest of its three hit boxes clear, the one that ends nearest the goal."""
    measure_gaps(scratch, field, rules, 1, rules.cpu_wide_margin + 1.0)
    goal_x, goal_y = _goal(field)
    best_cost, best_move, best_danger = _DANGER_COST * (_TRAPPED + 1), 0, 0
    for move in range(len(DIRECTIONS)):
        lane = lane_of(0, move)
        danger = _danger(float(scratch.gap[lane]), rules) if dodges else 0
        dx, dy = field.player.x + scratch.x[lane] - goal_x, field.player.y + scratch.y[lane] - goal_y
        cost = danger * _DANGER_COST + dx * dx + dy * dy
        if cost < best_cost:
            best_cost, best_move, best_danger = cost, DIRECTIONS[move], danger
    return best_move, best_danger


@compiled
def _danger(gap: float, rules: Rules) -> int:
    return int(gap <= rules.cpu_wide_margin) + int(gap <= rules.cpu_narrow_margin) + int(gap <= 0.0)


@compiled
def _goal(field: Field) -> tuple[float, float]:
    """An item; else the spot on its home row below the enemy that takes the least sideways travel."""
    player, enemies = field.player, field.enemies
    if field.items.count > 0:
        item = field.items.rows[0]
        return item.x, max(item.y, START_Y / 2)
    goal_x, least = 0.0, _DANGER_COST
    for i in range(enemies.count):
        x = enemies.x[i] + enemies.vx[i] * _LEAD_FRAMES
        travel = abs(x - player.x) + (0.0 if enemies.y[i] < player.y else _DANGER_COST)
        goal_x, least = (x, travel) if travel < least else (goal_x, least)
    return goal_x, START_Y


@compiled
def _trigger(mind: Mind, field: Field, rules: Rules) -> int:
    """Tap until the gauge allows the level that it has in mind, then charge to that level."""
    player = field.player
    wanted = mind.charge_level * GAUGE_PER_LEVEL
    if player.gauge < wanted:
        return SHOT if field.frame % rules.cpu_tap_frames == 0 else 0
    if player.charge < wanted:
        return SHOT
    mind.charge_level = 1 + below(mind.luck, _LEVELS)
    return 0
