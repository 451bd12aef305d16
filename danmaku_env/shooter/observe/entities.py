"""The `entities` observation: the nearest objects of each group, as padded arrays with masks."""

from typing import Any

import numpy as np

from danmaku_env.core.arrays import Array, Ints
from danmaku_env.core.shapes import Shape
from danmaku_env.shooter.kinds import HEIGHT, Character
from danmaku_env.shooter.observe.features import SPEED_SCALE
from danmaku_env.shooter.observe.screen import Group, gather_objects, gather_players

SLOTS = {"bullets": 128, "enemies": 32, "ex_attacks": 16, "pickups": 4}
# A key named "items" would break torch's ModuleDict, on which stable-baselines3 builds.
_GROUPS = (Group.BULLETS, Group.ENEMIES, Group.EX_ATTACKS, Group.ITEMS)
COLUMNS = ("dx", "dy", "vx", "vy", "width", "height", "cos", "sin", "circle", "hittable", "left", "kind")
_SIZE_SCALE = 128.0  # px that read as 1; a laser's length is over HEIGHT instead
_STEPS = 65536.0  # as in the rules, so that observations are the same on every machine


def write_entities(matches: Any, rules: Any, seat: int, out: dict[str, Array]) -> None:
    """Fill each group's array and mask in `out`, which starts as zeros."""
    players = gather_players(matches, rules, seat)
    for (name, slots), group in zip(SLOTS.items(), _GROUPS, strict=True):
        rows, counts = gather_objects(matches, rules, seat, group)
        if rows.size:
            rows["x"] -= players["x"][:, None]
            rows["y"] -= players["y"][:, None]
            nearest = _nearest(rows, counts, slots)
            live = np.arange(nearest.shape[1]) < counts[:, None]
            out[f"{name}_mask"][:, : nearest.shape[1]] = live
            out[name][:, : nearest.shape[1]][live] = _describe(nearest[live])


def _nearest(rows: Array, counts: Ints, slots: int) -> Array:
    """Lasers come first, since one that starts far away may still pass close by."""
    distances = rows["x"] * rows["x"] + rows["y"] * rows["y"]
    distances[rows["shape_kind"] == Shape.LASER.value] = 0.0
    distances[np.arange(rows.shape[1]) >= counts[:, None]] = np.inf
    order = np.argsort(distances, axis=1, kind="stable")[:, :slots]
    whole_rows = rows.view(f"V{rows.itemsize}")  # copied in one piece, not field by field
    return np.take_along_axis(whole_rows, order, axis=1).view(rows.dtype)


def _describe(rows: Array) -> Array:
    laser = rows["shape_kind"] == Shape.LASER.value
    columns = np.zeros((len(COLUMNS), len(rows)), dtype=np.float32)
    dx, dy, vx, vy, width, height, cos, sin, circle, hittable, left, kind = columns
    dx[:], dy[:] = rows["x"] / HEIGHT, rows["y"] / HEIGHT
    vx[:], vy[:] = rows["vx"] / SPEED_SCALE, rows["vy"] / SPEED_SCALE
    width[:] = (rows["width"] + 2 * rows["radius"]) / np.where(laser, HEIGHT, _SIZE_SCALE)
    height[:] = (rows["height"] + 2 * rows["radius"]) / _SIZE_SCALE
    cos[laser] = np.round(np.cos(rows["angle"][laser]) * _STEPS) / _STEPS
    sin[laser] = np.round(np.sin(rows["angle"][laser]) * _STEPS) / _STEPS
    circle[:], hittable[:] = rows["shape_kind"] == Shape.CIRCLE.value, rows["hittable"]
    left[:], kind[:] = rows["left"] / np.maximum(rows["total"], 1), rows["kind"] / max(Character)
    described: Array = np.clip(columns, -1.0, 1.0).T
    return described
