"""The parts of a view that the navigating agents read, in a form that compiled code takes."""

from typing import Any, NamedTuple

from danmaku_agents.shooter.timing import hazards_ahead, least_frames, players_ahead
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Ints
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import ShooterView


class Table(NamedTuple):
    rows: Any  # matches by slots
    counts: Ints


class Scene(NamedTuple):
    players: Rows[PlayerRow]
    hazards: Table
    enemies: Table
    items: Table
    delay: int  # frames by which the players and the hazards are ahead of the view
    least_frames: int


class Sight(NamedTuple):
    """The live rows of one match. The player is left out: numba cannot return a record in a tuple."""

    hazards: Rows[ObjectRow]
    enemies: Rows[ObjectRow]
    items: Rows[ObjectRow]


def scene_of(view: ShooterView, frames: float, margin: float) -> Scene:
    """`frames` and `margin` must not depend on the batch, or one match would sway another's keys."""
    tables = (hazards_ahead(view, frames, margin), view.enemies, view.items)
    hazards, enemies, items = (Table(table.rows, table.count) for table in tables)
    return Scene(players_ahead(view), hazards, enemies, items, view.action_delay, least_frames(view))


@compiled
def sight_of(scene: Scene, match: int) -> Sight:
    return Sight(
        scene.hazards.rows[match][: scene.hazards.counts[match]],
        scene.enemies.rows[match][: scene.enemies.counts[match]],
        scene.items.rows[match][: scene.items.counts[match]],
    )
