"""Whether the player touches a bullet or an enemy."""

from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.vectors import LANES, at, bit_count, bits, load, slots_from
from danmaku_env.core.shapes import rects_touch
from danmaku_env.shooter.state import Field, Rules, Squares


@compiled
def touches_square(field: Field, rules: Rules) -> bool:
    x, y, side = field.player.x, field.player.y, rules.hit_side
    return count_touching(field.bullets, x, y, side) + count_touching(field.enemies, x, y, side) > 0


def count_touching(pool: Squares, x: float, y: float, side: float) -> int:
    """How many touch the square of this side around x, y."""
    live = slice(pool.count)
    sides: Any = at(pool.side, live) + side
    dx: Any = pool.x[live] - x
    dy: Any = pool.y[live] - y
    return int(np.count_nonzero(rects_touch(dx, dy, sides, sides)))


@twin_of(count_touching)
def _count_touching_loop(pool: Squares, x: float, y: float, side: float) -> int:
    touching, count = 0, pool.count
    for i in range(0, count, LANES):
        sides = load(pool.side, i) + side
        touches = rects_touch(load(pool.x, i) - x, load(pool.y, i) - y, sides, sides)
        touching += bit_count(bits(touches & (slots_from(i) < count)))
    return touching
