"""Where to stand in order to shoot."""

import math

from danmaku_agents.shooter.motion import clamp_x
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Rows
from danmaku_env.shooter.kinds import HALF_WIDTH, START_Y, EnemyKind
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow

NONE = -1  # in place of a slot
HOME = (0.0, START_Y)
SHOT_SPEED = 16.0  # px a frame, under the default rules

_LEAST_RANGE = 24.0  # px; an enemy lower than this above the player cannot be shot
_BLAST_REACH = 64.0  # px
_FAR = 48.0  # px sideways that halve a target's worth
_SPIRIT_WORTH = 0.3  # of a fairy: shots hardly hurt one


@compiled
def nearest(player: PlayerRow, objects: Rows[ObjectRow]) -> int:
    """The slot of the object nearest the player, or NONE."""
    found, least = NONE, math.inf
    for slot in range(len(objects)):
        dx, dy = objects[slot].x - player.x, objects[slot].y - player.y
        if dx * dx + dy * dy < least:
            found, least = slot, dx * dx + dy * dy
    return found


@compiled
def can_be_shot(enemy: ObjectRow) -> bool:
    """Whether it is on the field, with room for the player below it."""
    return abs(enemy.x) <= HALF_WIDTH and 0.0 <= enemy.y <= START_Y - _LEAST_RANGE


@compiled
def firing_spot(enemy: ObjectRow) -> tuple[float, float]:
    """The place on the starting line from which a shot fired now meets this enemy."""
    flight = max(START_Y - enemy.y, 0.0) / SHOT_SPEED
    return clamp_x(enemy.x + enemy.vx * flight), START_Y


@compiled
def best_firing_spot(player: PlayerRow, enemies: Rows[ObjectRow]) -> tuple[float, float]:
    """The firing spot that promises the longest chain of blasts for the shortest walk, else HOME."""
    best, best_worth = HOME, 0.0
    for slot in range(len(enemies)):
        enemy = enemies[slot]
        if can_be_shot(enemy):
            spot = firing_spot(enemy)
            worth = _chain_worth(enemy, enemies) / (1.0 + abs(spot[0] - player.x) / _FAR)
            if worth > best_worth:
                best, best_worth = spot, worth
    return best


@compiled
def _chain_worth(enemy: ObjectRow, enemies: Rows[ObjectRow]) -> float:
    if enemy.kind == EnemyKind.SPIRIT:
        return _SPIRIT_WORTH
    caught = 0.0
    for slot in range(len(enemies)):
        dx, dy = enemies[slot].x - enemy.x, enemies[slot].y - enemy.y
        if dx * dx + dy * dy <= _BLAST_REACH * _BLAST_REACH:
            caught += 1.0
    return caught
