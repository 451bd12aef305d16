"""Whether the player touches a bullet or an enemy."""

from typing import Any

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.vectors import LANES, at, bits, greater, load, lowest_bit
from danmaku_env.shooter.state import Field, Rules, Squares


@compiled
def touches_square(field: Field, rules: Rules) -> bool:
    x, y, side = field.player.x, field.player.y, rules.hit_side
    return first_touching(field.bullets, x, y, side) >= 0 or first_touching(field.enemies, x, y, side) >= 0


@compiled
def _gaps(dx: Any, dy: Any, sides: Any) -> Any:
    return greater(abs(dx), abs(dy)) - sides * 0.5


def first_touching(pool: Squares, x: float, y: float, side: float) -> int:
    """The first slot that touches the square of this side around x, y, or -1."""
    live = slice(pool.count)
    touching = _gaps(pool.x[live] - x, pool.y[live] - y, at(pool.side, live) + side) <= 0
    return int(touching.argmax()) if touching.any() else -1


@twin_of(first_touching)
def _first_touching_loop(pool: Squares, x: float, y: float, side: float) -> int:
    for i in range(0, pool.count, LANES):
        touching = bits(_gaps(load(pool.x, i) - x, load(pool.y, i) - y, load(pool.side, i) + side) <= 0)
        if touching and i + lowest_bit(touching) < pool.count:
            return int(i + lowest_bit(touching))
    return -1
