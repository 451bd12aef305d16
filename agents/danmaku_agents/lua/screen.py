"""A match's screen as one flat list of numbers, which is the quickest way into Lua.

The list holds the frame and three globals, then for each side its player and, for each group, a count and
that many objects, oldest first. host/tables.lua reads the numbers in the order in which they are written.
"""

import bisect
import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.kinds import DIFFICULTIES, BulletKind, Character, ParcelKind
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import FieldView, Objects, ShooterView

_PLAYER_SIZE = 18
_OBJECT_SIZE = 12
_ID, _KIND, _HITTABLE, _SHAPE = range(4)  # an object's first numbers
_FIRST_EX_ID = 10**9  # above the game's ids, and within what %d prints on Windows


Numbers = list[float]
Place = tuple[float, float]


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
            bullets = _objects(field.bullets, match)
            for laser in lasers:
                at = bisect.bisect(bullets[::_OBJECT_SIZE], laser[_ID]) * _OBJECT_SIZE
                bullets[at:at] = laser
            for objects in (
                _objects(field.enemies, match),
                bullets,
                ex_attacks,
                _objects(field.items, match),
            ):
                numbers.append(len(objects) // _OBJECT_SIZE)
                numbers += objects
        return numbers


class _ExAttacks:
    """One side's EX attacks, as ka_ai_duka lists them: each under one id from the moment it is sent."""

    def __init__(self, ids: Iterator[int]) -> None:
        self._ids = ids
        self._in_transit: dict[Place, int] = {}  # ids, by the place that each flies to
        self._landed: dict[float, int] = {}  # ids, by the game's own

    def update(self, field: FieldView, sender: FieldView, match: int) -> tuple[Numbers, list[Numbers]]:
        """The entries of exAttacks, and the lasers that belong in bullets."""
        character = int(sender.player.rows["character"][match])
        ages = {} if character == Character.KNIFE else _ages_in_transit(field.incoming, match)
        numbers = _objects(field.ex_attacks, match)
        landed = [numbers[at : at + _OBJECT_SIZE] for at in range(0, len(numbers), _OBJECT_SIZE)]
        self._follow(ages, [row[_ID] for row in landed])

        entries: list[Numbers] = [
            [id, character, 0, 0, *place, *[0] * 6] for place, id in self._in_transit.items()
        ]
        lasers = []
        for row in landed:
            is_laser = row[_SHAPE] == Shape.LASER
            if is_laser:
                lasers.append([row[_ID], BulletKind.LASER, *row[_HITTABLE:]])
            hittable = row[_KIND] == Character.MIST or (row[_HITTABLE] and not is_laser)
            entries.append([self._landed[row[_ID]], row[_KIND], int(hittable), *row[_SHAPE:]])
        return [number for entry in sorted(entries) for number in entry], lasers

    def _follow(self, ages: dict[Place, float], landed: Numbers) -> None:
        # Of those that arrive in one frame, the game lands the last of its list first.
        arrived = [id for place, id in self._in_transit.items() if place not in ages]
        self._landed = {
            own: self._landed.get(own) or (arrived.pop() if arrived else next(self._ids)) for own in landed
        }
        for place in sorted(ages.keys() - self._in_transit.keys(), key=lambda place: (-ages[place], place)):
            self._in_transit[place] = next(self._ids)
        self._in_transit = {place: self._in_transit[place] for place in ages}


def _ages_in_transit(parcels: Objects, match: int) -> dict[Place, float]:
    count = parcels.count[match]
    if not count:
        return {}
    table = np.empty((count, 3))
    return {(x, y): age for x, y, age in table[: _put_ex_parcels(table, parcels.rows, match)].tolist()}


def _objects(group: Objects, match: int) -> Numbers:
    count = group.count[match]
    if not count:
        return []
    room = np.empty(count * _OBJECT_SIZE)
    _put_objects(room, group.rows, match, np.empty(count, dtype=np.int64))
    numbers: Numbers = room.tolist()
    return numbers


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
def _put_ex_parcels(table: Floats, parcels: Sequence[Rows[ObjectRow]], match: int) -> int:
    count = 0
    for slot in range(len(table)):
        row = parcels[match][slot]
        if row.kind == ParcelKind.EX.value:
            _put(table[count], 0, (row.x, row.y, float(row.total - row.left)))
            count += 1
    return count


@compiled
def _sort_by_id(order: Ints, rows: Rows[ObjectRow]) -> None:
    """Ids rise with time. An insertion sort needs no more memory."""
    for slot in range(len(order)):
        at = slot
        while at > 0 and rows[order[at - 1]].id > rows[slot].id:
            order[at] = order[at - 1]
            at -= 1
        order[at] = slot


@entry_point
def _put_objects(room: Floats, objects: Sequence[Rows[ObjectRow]], match: int, order: Ints) -> None:
    _sort_by_id(order, objects[match])
    at = 0
    for index in range(len(order)):
        row = objects[match][order[index]]
        width, height, radius = row.width, row.height, 0.0
        if row.shape_kind == Shape.CIRCLE.value:
            width, height, radius = 2 * row.radius, 2 * row.radius, row.radius
        elif row.shape_kind == Shape.RECT.value:
            radius = width / 2
        at = _put(room, at, (row.id, row.kind, 1 if row.hittable else 0, row.shape_kind))
        at = _put(room, at, (row.x, row.y, row.vx, row.vy, width, height, radius, row.angle))
