"""The `features` observation: a flat float32 vector in -1..1. docs/environments.md has the table."""

from collections.abc import Iterator
from typing import Annotated, Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point, twin_of
from danmaku_env.compiler.overriding import overridable
from danmaku_env.compiler.prefetch import fetch_some
from danmaku_env.compiler.records import Record, Rows, Single, dtype_of, wipe
from danmaku_env.compiler.vectors import LANES, lesser, load, store, unit, where
from danmaku_env.core.arrays import Singles
from danmaku_env.core.keys import BOMB, HEADING_X, HEADING_Y, SHOT
from danmaku_env.shooter.kinds import (
    BOMB_GAUGE,
    BOSS_SPELL_POINTS,
    FULL_GAUGE,
    HALF_WIDTH,
    HEIGHT,
    EnemyKind,
    is_spirit,
)
from danmaku_env.shooter.limits import write_keys_vector
from danmaku_env.shooter.observe.clearance import HORIZONS, MOVES, SAMPLES, Scratch, lane_of, measure_gaps
from danmaku_env.shooter.state import Field, Match, Rules

FADE = 12.0  # px of gap at which a hazard stops showing in the clearance
NEAREST_ENEMIES = 4
SPEED_SCALE = 8.0  # px a frame that read as 1
_SAFE_FRAMES_SCALE, _RANK_SCALE, _COMBO_SCALE = 128.0, 22.0, 128.0
BULLETS_SCALE = 360
_HORIZON_COUNT = len(HORIZONS)
_HORIZON_STARTS = tuple(SAMPLES.index(horizon[0]) for horizon in HORIZONS)
_HORIZON_ENDS = (*_HORIZON_STARTS[1:], len(SAMPLES))
_LANE_OF = np.array([[lane_of(sample, move) for move in range(MOVES)] for sample in range(len(SAMPLES))])
_FAR = 1e12


class OwnFeatures(Record):
    x: Single
    y: Single
    heading_x: Single
    heading_y: Single
    life: Single
    next_damage: Single
    gauge: Single
    charge: Single
    can_bomb: Single
    shot_held: Single
    bomb_held: Single
    hold: Single
    safe: Single
    safe_frames: Single
    knocked_back: Single
    ring: Single
    zone: Single
    speed_fast: Single
    speed_slow: Single
    charge_speed: Single
    combo: Single
    spell_points: Single
    rank: Single
    bullets: Single
    incoming: Single


class EnemyFeatures(Record):
    present: Single
    dx: Single
    dy: Single
    vx: Single
    vy: Single
    spirit: Single
    large: Single


class ItemFeatures(Record):
    present: Single
    dx: Single
    dy: Single


class OpponentFeatures(Record):
    x: Single
    y: Single
    life: Single
    gauge: Single
    charge: Single
    safe: Single
    bullets: Single
    boss: Single
    card_level: Single


class Features(Record):
    player: OwnFeatures
    clearance: Annotated[Singles, MOVES * _HORIZON_COUNT]
    enemy: Annotated[Rows[EnemyFeatures], NEAREST_ENEMIES]
    pickup: ItemFeatures
    opponent: OpponentFeatures


def _names(dtype: np.dtype[Any], prefix: str) -> Iterator[str]:
    if dtype.subdtype:
        for index in range(dtype.shape[0]):
            yield from _names(dtype.base, f"{prefix}[{index}]")
    elif dtype.names:
        for name in dtype.names:
            yield from _names(dtype[name], f"{prefix}.{name}" if prefix else name)
    else:
        yield prefix


_FEATURES = dtype_of(Features)
FEATURE_NAMES = tuple(_names(_FEATURES, ""))
_FEATURE_COUNT = len(FEATURE_NAMES)
_FIRST_CLEARANCE = FEATURE_NAMES.index("clearance[0]")
CLEARANCE = slice(_FIRST_CLEARANCE, _FIRST_CLEARANCE + MOVES * _HORIZON_COUNT)


@entry_point
def fill_features(
    matches: Rows[Match], rulebook: Rows[Rules], seat: int, first_row: int, scratches: Rows[Scratch], out: Any
) -> None:
    for index in range(len(matches)):
        match, row = matches[index], out[first_row + index]
        write_features(row[:_FEATURE_COUNT].view(_FEATURES)[0], match, rulebook[0], seat, scratches[0])
        write_keys_vector(row[_FEATURE_COUNT:], match.fields[seat], rulebook[0])


@compiled
def write_features(out: Features, match: Match, rules: Rules, seat: int, scratch: Scratch) -> None:
    field = match.fields[seat]
    write_players(match, rules, seat, out.player, out.opponent)
    measure_gaps(scratch, field, rules, len(SAMPLES), FADE)
    fetch_some(scratch.queue)
    write_clearance(out.clearance, scratch)
    fetch_some(scratch.queue)
    _write_enemies(out, field, scratch)
    wipe(out.pickup)
    write_pickup(field, out.pickup)


@compiled
def write_players(
    match: Match, rules: Rules, seat: int, out: OwnFeatures, opponent: OpponentFeatures
) -> None:
    field = match.fields[seat]
    player, traits = field.player, rules.characters[field.character]
    out.x, out.y = player.x / HALF_WIDTH, player.y / (HEIGHT / 2) - 1.0
    out.heading_x, out.heading_y = HEADING_X[player.keys], HEADING_Y[player.keys]
    out.life, out.next_damage = player.life / rules.life, unit(player.next_damage / rules.life)
    out.gauge, out.charge = player.gauge / FULL_GAUGE, player.charge / FULL_GAUGE
    out.can_bomb = player.gauge >= BOMB_GAUGE
    out.shot_held, out.bomb_held = player.keys & SHOT != 0, player.keys & BOMB != 0
    out.hold = unit(player.held_frames / rules.charge_delay_frames)
    out.safe, out.safe_frames = player.safe_frames > 0, unit(player.safe_frames / _SAFE_FRAMES_SCALE)
    out.knocked_back = player.knockback_frames > 0
    out.zone = player.zone_radius / traits.zone_radius
    out.speed_fast = traits.speed_fast * player.speed_factor / SPEED_SCALE
    out.speed_slow = traits.speed_slow * player.speed_factor / SPEED_SCALE
    out.charge_speed = traits.charge_speed / SPEED_SCALE
    out.combo = unit(player.combo / _COMBO_SCALE)
    out.spell_points = unit(player.spell_points / BOSS_SPELL_POINTS[-1])
    out.rank, out.bullets = field.rank / _RANK_SCALE, unit(field.bullets.count / BULLETS_SCALE)
    out.ring = out.incoming = 0.0
    wipe(opponent)
    write_contest(match, rules, seat, out, opponent)


def write_clearance(out: Singles, scratch: Scratch) -> None:
    """By move, then horizon: 1 for a hit, else 0.5 for a graze, fading to 0 at a gap of FADE."""
    by_sample = scratch.gap[_LANE_OF]
    gaps = np.minimum.reduceat(by_sample, _HORIZON_STARTS).T.ravel()
    out[:] = np.where(gaps <= 0, 1, _faded(gaps))


@twin_of(write_clearance)
def _write_clearance_loop(out: Singles, scratch: Scratch) -> None:
    """Each horizon's values are put in the lanes of its first sample, and then copied out."""
    gaps = scratch.gap
    for horizon in range(_HORIZON_COUNT):
        start, end = _HORIZON_STARTS[horizon], _HORIZON_ENDS[horizon]
        still = gaps[start]
        for sample in range(start + 1, end):
            still = lesser(still, gaps[sample])
        out[horizon] = np.float32(1) if still <= 0 else _faded(still)
        for move in range(1, MOVES, LANES):
            gap = load(gaps, lane_of(start, move))
            for sample in range(start + 1, end):
                gap = lesser(gap, load(gaps, lane_of(sample, move)))
            store(gaps, lane_of(start, move), where(gap > 0, _faded(gap), 1))
        for move in range(1, MOVES):
            out[move * _HORIZON_COUNT + horizon] = gaps[lane_of(start, move)]


@compiled
def _faded(gap: Any) -> Any:
    return (np.float32(FADE) - gap) * np.float32(0.5 / FADE)


def rank_nearest(field: Field, scratch: Scratch) -> None:
    """Put the slots of the nearest enemies at the front of `scratch.near`."""
    enemies = field.enemies
    dx, dy = enemies.x[: enemies.count] - field.player.x, enemies.y[: enemies.count] - field.player.y
    nearest = np.argsort(dx * dx + dy * dy, kind="stable")[:NEAREST_ENEMIES]
    scratch.near[: len(nearest)] = nearest


@twin_of(rank_nearest)
def _rank_nearest_loop(field: Field, scratch: Scratch) -> None:
    enemies, distances = field.enemies, scratch.distances
    for i in range(0, enemies.count, LANES):
        dx, dy = load(enemies.x, i) - field.player.x, load(enemies.y, i) - field.player.y
        store(distances, i, dx * dx + dy * dy)
    for place in range(min(NEAREST_ENEMIES, enemies.count)):
        nearest, least = 0, _FAR
        for i in range(enemies.count):
            nearest, least = (i, distances[i]) if distances[i] < least else (nearest, least)
        scratch.near[place], distances[nearest] = nearest, _FAR


@compiled
def _write_enemies(out: Features, field: Field, scratch: Scratch) -> None:
    enemies, player = field.enemies, field.player
    rank_nearest(field, scratch)
    for place in range(NEAREST_ENEMIES):
        row = out.enemy[place]
        if place >= enemies.count:
            wipe(row)
            continue
        i = scratch.near[place]
        row.present = 1.0
        row.dx = unit((enemies.x[i] - player.x) / HALF_WIDTH)
        row.dy = unit((enemies.y[i] - player.y) / HEIGHT)
        row.vx, row.vy = unit(enemies.vx[i] / SPEED_SCALE), unit(enemies.vy[i] / SPEED_SCALE)
        row.spirit, row.large = is_spirit(enemies.kind[i]), enemies.kind[i] >= EnemyKind.BOSS.value


@overridable
def write_pickup(field: Field, out: ItemFeatures) -> None:
    """For a game that has items. `out` holds zeros."""


@overridable
def write_contest(
    match: Match, rules: Rules, seat: int, own: OwnFeatures, opponent: OpponentFeatures
) -> None:
    """For a game that has another side: the opponent, what it sends, and the ring. They hold zeros."""
