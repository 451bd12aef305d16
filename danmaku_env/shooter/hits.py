"""Whether the player touches a bullet or an enemy."""

from typing import Any

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.vectors import LANES, at, bits, greater, load, lowest_bit
from danmaku_env.shooter.state import Field, Rules, Squares


@compiled
def touches_square(field: Field, rules: Rules) -> bool:
    x, y, side = field.player.x, field.player.y, rules.hit_side
    return any_touching(field.bullets, x, y, side) or any_touching(field.enemies, x, y, side)


@compiled
def _gaps(dx: Any, dy: Any, sides: Any) -> Any:
    return greater(abs(dx), abs(dy)) - sides * 0.5


def any_touching(pool: Squares, x: float, y: float, side: float) -> bool:
    """Whether any touches the square of this side around x, y."""
    live = slice(pool.count)
    return bool((_gaps(pool.x[live] - x, pool.y[live] - y, at(pool.side, live) + side) <= 0).any())


@twin_of(any_touching)
def _any_touching_loop(pool: Squares, x: float, y: float, side: float) -> bool:
    for i in range(0, pool.count, LANES):
        touching = bits(_gaps(load(pool.x, i) - x, load(pool.y, i) - y, load(pool.side, i) + side) <= 0)
        if touching and i + lowest_bit(touching) < pool.count:
            return True
    return False
