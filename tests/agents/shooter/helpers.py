"""Screens built by hand, and the play loop."""

import numpy as np

from danmaku_env.core.records import new_records
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.view import Columns, Objects
from danmaku_env.shooter.view_rows import ObjectRow, PlayerRow

PLAYER = {
    "x": 0.0,
    "y": 384.0,
    "speed_fast": 4.0,
    "speed_slow": 2.0,
    "speed_factor": 1.0,
    "hit_side": 3.0,
    "hit_radius": 3.0,
    "pickup_side": 32.0,
    "life": 10,
    "gauge": 100.0,
    "charge_speed": 4.0,
}


def rect(x, y, side=4.0, **fields):
    return {
        "shape_kind": Shape.RECT,
        "x": x,
        "y": y,
        "width": side,
        "height": side,
        "hittable": True,
        **fields,
    }


def circle(x, y, radius, **fields):
    return {"shape_kind": Shape.CIRCLE, "x": x, "y": y, "radius": radius, "hittable": True, **fields}


def laser(x, y, angle, **fields):
    return {**rect(x, y), "shape_kind": Shape.LASER, "width": 600.0, "height": 10.0, "angle": angle, **fields}


def _table(objects):
    rows = new_records(ObjectRow, (1, len(objects)))
    for slot, fields in enumerate(objects):
        for name, value in fields.items():
            rows[name][0, slot] = value
    return Objects(rows, np.array([len(objects)]))


class Screen:
    """A view of one match that shows just what it is given."""

    game = "survival"

    def __init__(self, bullets=(), enemies=(), items=(), frame=0, **player):
        rows = new_records(PlayerRow, 1)
        for name, value in {**PLAYER, **player}.items():
            rows[name] = value
        self.player = Columns(rows)
        self.enemies = _table(enemies)
        self.items = _table(items)
        self.ex_attacks = _table([])
        self.playing = np.array([True])
        self.frames = np.array([frame])
        self._hazards = _table([*enemies, *bullets])

    def hazards(self, frames=0.0, margin=1e6):
        return self._hazards


def started(agent, num_matches=1):
    agent.reset(np.arange(num_matches), np.arange(num_matches))
    return agent


def first_key(agent, screen):
    return int(started(agent).keys(screen)[0])
