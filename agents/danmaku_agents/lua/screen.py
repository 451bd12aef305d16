"""A view as one flat list of numbers per match, which is the quickest way into Lua.

The list holds the frame and three globals, then for each side its player and, for each group, a count and
that many objects. host/tables.lua reads the columns in the order given here.
"""

import numpy as np

from danmaku_env.core.arrays import Array, Floats
from danmaku_env.shooter.kinds import DIFFICULTIES
from danmaku_env.shooter.view import FieldView, ShooterView


def _floats(names: str) -> np.dtype[np.void]:
    return np.dtype([(name, np.float64) for name in names.split()])


_PLAYER = _floats(
    "x y character speed_fast speed_slow hit_side hit_radius pickup_side life gauge charge"
    " charge_speed combo spell_points score card_level boss_level round_wins"
)
_OBJECT = _floats("id kind hittable shape_kind x y vx vy width height radius angle")


def _flat(rows: Array, columns: np.dtype[np.void]) -> Floats:
    """Each match's chosen columns, row after row."""
    chosen = rows[list(columns.names or ())].astype(columns)
    return chosen.view(np.float64).reshape(len(rows), -1)


class _Side:
    def __init__(self, field: FieldView) -> None:
        self._players = _flat(field.player.rows, _PLAYER)
        groups = (field.enemies, field.bullets, field.ex_attacks, field.items)
        self._groups = [(group.count.tolist(), _flat(group.rows, _OBJECT)) for group in groups]

    def append_to(self, numbers: list[float], match: int) -> None:
        numbers += self._players[match].tolist()
        for counts, objects in self._groups:
            numbers.append(counts[match])
            numbers += objects[match, : counts[match] * len(_OBJECT)].tolist()


class Screen:
    def __init__(self, view: ShooterView) -> None:
        self._view = view
        fields = (view, view.opponent) if view.seat == 0 else (view.opponent, view)
        self._sides = [_Side(field) for field in fields]

    def numbers(self, match: int) -> list[float]:
        view = self._view
        numbers: list[float] = [
            int(view.frames[match]),
            view.seat + 1,
            DIFFICULTIES.index(view.difficulty),
            int(view.rounds_finished[match]),
        ]
        for side in self._sides:
            side.append_to(numbers, match)
        return numbers
