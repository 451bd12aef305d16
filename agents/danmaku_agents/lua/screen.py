"""A match's screen as one flat list of numbers, which is the quickest way into Lua.

The list holds the frame and three globals, then for each side its player and, for each group, a count and
that many objects. host/tables.lua reads the numbers in the order in which they are written here.
"""

from collections.abc import Sequence

import numpy as np

from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.jit import compiled, entry_point
from danmaku_env.core.records import Rows
from danmaku_env.shooter.kinds import DIFFICULTIES
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import ShooterView

_PLAYER_SIZE = 18
_OBJECT_SIZE = 12


def screen_numbers(view: ShooterView, match: int) -> list[float]:
    frame, rounds = int(view.frames[match]), int(view.rounds_finished[match])
    numbers: list[float] = [frame, view.seat + 1, DIFFICULTIES.index(view.difficulty), rounds]
    for field in (view, view.opponent) if view.seat == 0 else (view.opponent, view):
        groups = (field.enemies, field.bullets, field.ex_attacks, field.items)
        room = np.empty(_PLAYER_SIZE + sum(1 + group.rows.shape[1] * _OBJECT_SIZE for group in groups))
        end = _put_player(room, field.player.rows, match)
        for group in groups:
            end = _put_objects(room, end, group.rows, group.count, match)
        numbers += room[:end].tolist()
    return numbers


@compiled
def _put(room: Floats, at: int, values: tuple[float, ...]) -> int:
    for offset, value in enumerate(values):
        room[at + offset] = value
    return at + len(values)


@entry_point
def _put_player(room: Floats, players: Rows[PlayerRow], match: int) -> int:
    row = players[match]
    at = _put(room, 0, (row.x, row.y, row.speed_fast, row.speed_slow, row.hit_side, row.hit_radius))
    at = _put(room, at, (row.pickup_side, row.gauge, row.charge, row.charge_speed))
    at = _put(room, at, (row.character, row.life, row.combo, row.spell_points, row.score))
    return _put(room, at, (row.card_level, row.boss_level, row.round_wins))


@entry_point
def _put_objects(room: Floats, at: int, objects: Sequence[Rows[ObjectRow]], counts: Ints, match: int) -> int:
    at = _put(room, at, (counts[match],))
    for slot in range(counts[match]):
        row = objects[match][slot]
        at = _put(room, at, (row.id, row.kind, 1 if row.hittable else 0, row.shape_kind))
        at = _put(room, at, (row.x, row.y, row.vx, row.vy, row.width, row.height, row.radius, row.angle))
    return at
