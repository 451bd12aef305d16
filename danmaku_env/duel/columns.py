"""The passes over whole columns. Each is vectorised NumPy, with a loop twin that compiled code runs instead.

Twins are the only logic that exists twice, and a property test holds each pair equal to the bit.
No marks are set when a pass begins. A twin takes eight slots at a time.
Those behind the live ones hold zeros, which it must leave be.
"""

import math
from typing import Any, TypeAlias

import numpy as np

from danmaku_env.compiler.jit import compiled, twin_of
from danmaku_env.compiler.vectors import (
    LANES,
    WORD_SLOTS,
    bit_count,
    bits,
    greater,
    load,
    lowest_bit,
    slots_from,
    store,
    where,
)
from danmaku_env.core.shapes import circles_touch, rects_touch
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.state import Bullets, Enemies, Shots
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT, ShotKind

Squares: TypeAlias = Bullets | Enemies | Shots
Disc: TypeAlias = tuple[float, float, float]  # x, y, radius

LEAST_SPEED = 0.3  # no bullet slows to a stop, so each leaves the field in the end
_MIDDLE_Y = HEIGHT / 2


@compiled
def _is_outside(x: Any, y: Any, margin: float) -> Any:
    return greater(abs(x) - (HALF_WIDTH + margin), abs(y - _MIDDLE_Y) - (_MIDDLE_Y + margin)) > 0


def fly(pool: Squares, margin: float) -> int:
    """Move everything, and mark what is now more than `margin` outside the field. Gives the number marked."""
    live = slice(pool.count)
    x, y = pool.x[live], pool.y[live]
    x += pool.vx[live]
    y += pool.vy[live]
    pool.gone[live] = gone = _is_outside(x, y, margin)
    return int(np.count_nonzero(gone))


@twin_of(fly)
def _fly_loop(pool: Squares, margin: float) -> int:
    marked = 0
    for i in range(0, pool.count, LANES):
        x, y = load(pool.x, i) + load(pool.vx, i), load(pool.y, i) + load(pool.vy, i)
        store(pool.x, i, x)
        store(pool.y, i, y)
        gone = _is_outside(x, y, margin)
        store(pool.gone, i, gone)
        marked += bit_count(bits(gone))
    return marked


def steer(bullets: Bullets, rules: Rules, frame: int) -> None:
    """Accelerate and turn the bullets whose emitters still steer them."""
    steered = np.flatnonzero(bullets.steer_until_frame[: bullets.count] >= frame)
    emitters = np.asarray(rules.emitters)[bullets.emitter[steered]]
    vx, vy = bullets.vx[steered], bullets.vy[steered]
    speed = np.sqrt(vx * vx + vy * vy)
    gain = np.maximum(speed + emitters["acceleration"], LEAST_SPEED) / speed
    bullets.vx[steered] = (vx * emitters["turn_cos"] - vy * emitters["turn_sin"]) * gain
    bullets.vy[steered] = (vx * emitters["turn_sin"] + vy * emitters["turn_cos"]) * gain


@twin_of(steer)
def _steer_loop(bullets: Bullets, rules: Rules, frame: int) -> None:
    count = bullets.count
    for first in range(0, count, WORD_SLOTS):
        steered = 0
        for i in range(first, min(first + WORD_SLOTS, count), LANES):
            steered |= bits((load(bullets.steer_until_frame, i) >= frame) & (slots_from(i) < count)) << (
                i - first
            )
        while steered:
            i, steered = first + lowest_bit(steered), steered & (steered - 1)
            emitter = rules.emitters[bullets.emitter[i]]
            vx, vy = bullets.vx[i], bullets.vy[i]
            speed = math.sqrt(vx * vx + vy * vy)
            gain = greater(speed + emitter.acceleration, LEAST_SPEED) / speed
            bullets.vx[i] = (vx * emitter.turn_cos - vy * emitter.turn_sin) * gain
            bullets.vy[i] = (vx * emitter.turn_sin + vy * emitter.turn_cos) * gain


def turn(enemies: Enemies, frame: int) -> None:
    """Turn the fairies that are in the bend of their path."""
    live = slice(enemies.count)
    bend = np.flatnonzero((enemies.turn_from_frame[live] < frame) & (frame <= enemies.turn_until_frame[live]))
    sine, vx, vy = enemies.turn[bend], enemies.vx[bend], enemies.vy[bend]
    cosine = 1.0 - sine * sine * 0.5  # good to 1e-6 for a few degrees
    enemies.vx[bend] = vx * cosine - vy * sine
    enemies.vy[bend] = vx * sine + vy * cosine


@twin_of(turn)
def _turn_loop(enemies: Enemies, frame: int) -> None:
    for i in range(0, enemies.count, LANES):
        bend = (load(enemies.turn_from_frame, i) < frame) & (frame <= load(enemies.turn_until_frame, i))
        sine, vx, vy = load(enemies.turn, i), load(enemies.vx, i), load(enemies.vy, i)
        cosine = 1.0 - sine * sine * 0.5
        store(enemies.vx, i, where(bend, vx * cosine - vy * sine, vx))
        store(enemies.vy, i, where(bend, vx * sine + vy * cosine, vy))


def count_kind(pool: Squares, kind: int) -> int:
    return int(np.count_nonzero(pool.kind[: pool.count] == kind))


@twin_of(count_kind)
def _count_kind_loop(pool: Squares, kind: int) -> int:
    found, count = 0, pool.count
    for i in range(0, count, LANES):
        found += bit_count(bits((load(pool.kind, i) == kind) & (slots_from(i) < count)))
    return found


def _inside(pool: Squares, disc: Disc) -> Any:
    dx: Any = pool.x[: pool.count] - disc[0]
    dy: Any = pool.y[: pool.count] - disc[1]
    return circles_touch(dx, dy, disc[2])


def mark_inside(bullets: Bullets, disc: Disc, last_kind: int) -> int:
    """Mark the bullets, of kinds up to `last_kind`, whose centres are in a disc. Gives the number marked."""
    gone = _inside(bullets, disc) & (bullets.kind[: bullets.count] <= last_kind)
    bullets.gone[: bullets.count] = gone
    return int(np.count_nonzero(gone))


@twin_of(mark_inside)
def _mark_inside_loop(bullets: Bullets, disc: Disc, last_kind: int) -> int:
    x, y, radius = disc
    marked, count = 0, bullets.count
    for i in range(0, count, LANES):
        inside = circles_touch(load(bullets.x, i) - x, load(bullets.y, i) - y, radius)
        gone = inside & (load(bullets.kind, i) <= last_kind) & (slots_from(i) < count)
        store(bullets.gone, i, gone)
        marked += bit_count(bits(gone))
    return marked


def damage_inside(enemies: Enemies, disc: Disc, damage: int, shares: Any) -> None:
    """Damage the enemies whose centres are in a disc, each by its kind's share."""
    inside = np.flatnonzero(_inside(enemies, disc))
    enemies.hit_points[inside] -= (damage * shares[enemies.kind[inside]]).astype(np.int64)


@twin_of(damage_inside)
def _damage_inside_loop(enemies: Enemies, disc: Disc, damage: int, shares: Any) -> None:
    x, y, radius = disc
    for first in range(0, enemies.count, LANES):
        inside = circles_touch(load(enemies.x, first) - x, load(enemies.y, first) - y, radius)
        struck = bits(inside & (slots_from(first) < enemies.count))
        while struck:
            i, struck = first + lowest_bit(struck), struck & (struck - 1)
            enemies.hit_points[i] -= int(damage * shares[enemies.kind[i]])


def land_shots(shots: Shots, enemies: Enemies, rules: Rules) -> int:
    """A normal shot damages the first enemy that it touches and is marked; a strong one damages them all."""
    fired, live = slice(shots.count), slice(enemies.count)
    sides: Any = (shots.side[fired, None] + rules.shot_box_margin) + enemies.side[live]
    dx: Any = enemies.x[live] - shots.x[fired, None]
    dy: Any = enemies.y[live] - shots.y[fired, None]
    touches: Any = rects_touch(dx, dy, sides, sides)
    strong = shots.kind[fired] == ShotKind.STRONG.value
    lands = touches & (strong[:, None] | (np.cumsum(touches, axis=1) == 1))
    damage = (shots.damage[fired, None] * rules.shot_shares[enemies.kind[live]]).astype(np.int64)
    enemies.hit_points[live] -= np.where(lands, damage, 0).sum(axis=0)
    shots.gone[fired] = touches.any(axis=1) & ~strong
    return int(np.count_nonzero(shots.gone[fired]))


@twin_of(land_shots)
def _land_shots_loop(shots: Shots, enemies: Enemies, rules: Rules) -> int:
    marked = 0
    for first in range(0, enemies.count, LANES):
        x, y, side = load(enemies.x, first), load(enemies.y, first), load(enemies.side, first)
        live = slots_from(first) < enemies.count
        for shot in range(shots.count):
            sides = (shots.side[shot] + rules.shot_box_margin) + side
            struck = bits(rects_touch(x - shots.x[shot], y - shots.y[shot], sides, sides) & live)
            while struck and not shots.gone[shot]:
                i, struck = first + lowest_bit(struck), struck & (struck - 1)
                enemies.hit_points[i] -= int(shots.damage[shot] * rules.shot_shares[enemies.kind[i]])
                if shots.kind[shot] != ShotKind.STRONG.value:
                    shots.gone[shot] = True
                    marked += 1
    return marked


def mark_dead(enemies: Enemies) -> int:
    dead = enemies.hit_points[: enemies.count] <= 0
    enemies.gone[: enemies.count] = dead
    return int(np.count_nonzero(dead))


@twin_of(mark_dead)
def _mark_dead_loop(enemies: Enemies) -> int:
    marked, count = 0, enemies.count
    for i in range(0, count, LANES):
        dead = (load(enemies.hit_points, i) <= 0) & (slots_from(i) < count)
        store(enemies.gone, i, dead)
        marked += bit_count(bits(dead))
    return marked
