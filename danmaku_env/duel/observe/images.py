"""What a duel adds to the observations that are images."""

from danmaku_env.compiler.overriding import overrides
from danmaku_env.core.arrays import Bytes
from danmaku_env.duel.observe.raster import paint_body
from danmaku_env.duel.rules.ex_attacks import can_hit
from danmaku_env.duel.rules.items import ITEM_SIDE
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import Character
from danmaku_env.shooter.observe.images import (
    FULL,
    ITEMS,
    MIST,
    SHOTS,
    WARNING,
    paint_attacks,
    paint_harmless,
)
from danmaku_env.shooter.observe.raster import Extents, Lens, paint_box, paint_squares


@overrides(paint_harmless)
def _paint_harmless(field: Field, canvas: Bytes, lens: Lens, in_grid: bool, extents: Extents) -> None:
    for i in range(field.ex_attacks.count):
        if field.ex_attacks.rows[i].kind == Character.MIST.value:
            paint_body(canvas, lens, field.ex_attacks.rows[i], 0.0, MIST, extents)
    if not in_grid:
        paint_squares(canvas, lens, field.shots, 0.0, SHOTS, extents)
    for i in range(field.items.count):
        item = field.items.rows[i]
        paint_box(canvas, lens, (item.x, item.y, ITEM_SIDE / 2, ITEM_SIDE / 2), FULL if in_grid else ITEMS)


@overrides(paint_attacks)
def _paint_attacks(
    field: Field, canvas: Bytes, lens: Lens, frames: float, shade: int, extents: Extents
) -> None:
    """Lasers and EX attacks. Those that still only warn are dim."""
    for harmful in (False, True):
        for i in range(field.lasers.count + field.ex_attacks.count):
            lasers = field.lasers.count
            attack = field.lasers.rows[i] if i < lasers else field.ex_attacks.rows[i - lasers]
            if attack.kind != Character.MIST.value and can_hit(attack) == harmful:
                paint_body(canvas, lens, attack, frames, shade if harmful else WARNING, extents)
