"""A match's screen as one flat list of numbers, which is the quickest way into Lua.

The list holds the frame and three globals, then for each side its player and, for each group, a count and
that many objects, oldest first. host/tables.lua reads the numbers in the order in which they are written.
"""

import itertools
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Floats
from danmaku_env.core.jit import compiled, entry_point
from danmaku_env.core.records import Rows
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.kinds import DIFFICULTIES, BulletKind, Character, ParcelKind
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import FieldView, Objects, ShooterView

_PLAYER_SIZE = 18
_OBJECT_SIZE = 12
_ID, _KIND, _HITTABLE, _SHAPE = range(4)  # an object's first numbers
_FIRST_EX_ID = 10**9  # above the game's ids, and within what %d prints on Windows


class Screen:
    """Of one match. It is asked once for each frame."""

    def __init__(self) -> None:
        ids = itertools.count(_FIRST_EX_ID)
        self._ex_attacks = _ExAttacks(ids), _ExAttacks(ids)

    def numbers(self, view: ShooterView, match: int) -> list[float]:
        frame, rounds = int(view.frames[match]), int(view.rounds_finished[match])
        numbers: list[float] = [frame, view.seat + 1, DIFFICULTIES.index(view.difficulty), rounds]
        fields = (view, view.opponent) if view.seat == 0 else (view.opponent, view)
        for field, sender, tracked in zip(fields, reversed(fields), self._ex_attacks, strict=True):
            player = np.empty(_PLAYER_SIZE)
            _put_player(player, field.player.rows, match)
            numbers += player.tolist()
            ex_attacks, lasers = tracked.update(field, sender, match)
            for objects in (
                _table(field.enemies, match),
                _table(field.bullets, match, lasers),
                _oldest_first(np.array(ex_attacks)),
                _table(field.items, match),
            ):
                numbers.append(len(objects))
                numbers += objects.ravel().tolist()
        return numbers


class _ExAttacks:
    """One side's EX attacks, as ka_ai_duka lists them: each under one id from the moment it is sent."""

    def __init__(self, ids: Iterator[int]) -> None:
        self._ids = ids
        self._in_transit: dict[tuple[float, float], int] = {}  # ids, by the place that each flies to
        self._landed: dict[float, int] = {}  # ids, by the game's own

    def update(self, field: FieldView, sender: FieldView, match: int) -> tuple[list[Any], list[Any]]:
        """The entries of exAttacks, and the lasers that belong in bullets."""
        character = int(sender.player.rows["character"][match])
        parcels = field.incoming.rows[match, : field.incoming.count[match]]
        parcels = parcels[(parcels["kind"] == ParcelKind.EX) & (character != Character.KNIFE)]
        places = list(zip(parcels["x"].tolist(), parcels["y"].tolist(), strict=True))
        # The game lands the last of its list first.
        arrived = [id for place, id in self._in_transit.items() if place not in places]
        landed = _table(field.ex_attacks, match).tolist()
        self._landed = {
            row[_ID]: self._landed.get(row[_ID]) or (arrived.pop() if arrived else next(self._ids))
            for row in landed
        }
        ages = (parcels["total"] - parcels["left"]).tolist()
        for _, place in sorted(zip(ages, places, strict=True), reverse=True):
            if place not in self._in_transit:
                self._in_transit[place] = next(self._ids)
        self._in_transit = {place: self._in_transit[place] for place in places}

        entries = [[id, character, 0, 0, *place, *[0] * 6] for place, id in self._in_transit.items()]
        lasers = []
        for row in landed:
            is_laser = row[_SHAPE] == Shape.LASER
            if is_laser:
                lasers.append([row[_ID], BulletKind.LASER, *row[_HITTABLE:]])
            hittable = row[_KIND] == Character.MIST or (row[_HITTABLE] and not is_laser)
            entries.append([self._landed[row[_ID]], row[_KIND], hittable, *row[_SHAPE:]])
        return entries, lasers


def _table(group: Objects, match: int, more: Sequence[Any] = ()) -> Floats:
    count = group.count[match]
    table = np.empty((count + len(more), _OBJECT_SIZE))
    if count:
        _put_objects(table, group.rows, match, count)
    if more:
        table[count:] = more
    return _oldest_first(table)


def _oldest_first(table: Floats) -> Floats:
    return table.take(table[:, _ID].argsort(), axis=0) if len(table) > 1 else table


@compiled
def _put(room: Floats, at: int, values: tuple[float, ...]) -> int:
    for offset, value in enumerate(values):
        room[at + offset] = value
    return at + len(values)


@entry_point
def _put_player(room: Floats, players: Rows[PlayerRow], match: int) -> None:
    row = players[match]
    at = _put(room, 0, (row.x, row.y, row.speed_fast, row.speed_slow, row.hit_side, row.hit_radius))
    at = _put(room, at, (row.pickup_side, row.gauge, row.charge, row.charge_speed))
    at = _put(room, at, (row.character, row.life, row.combo, row.spell_points, row.score))
    _put(room, at, (row.card_level, row.boss_level, row.round_wins))


@entry_point
def _put_objects(table: Floats, objects: Sequence[Rows[ObjectRow]], match: int, count: int) -> None:
    for slot in range(count):
        row = objects[match][slot]
        width, height, radius = row.width, row.height, 0.0
        if row.shape_kind == Shape.CIRCLE.value:
            width, height, radius = 2 * row.radius, 2 * row.radius, row.radius
        elif row.shape_kind == Shape.RECT.value:
            radius = width / 2
        at = _put(table[slot], 0, (row.id, row.kind, 1 if row.hittable else 0, row.shape_kind))
        _put(table[slot], at, (row.x, row.y, row.vx, row.vy, width, height, radius, row.angle))
