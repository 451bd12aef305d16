"""The hit-risk rule of the ka_ai_duka tutorial: try each move in a straight line, and take the safest."""

from collections.abc import Sequence
from typing import TypeAlias

import numpy as np

from danmaku_agents.shooter.motion import clamp_x, clamp_y, velocity_of
from danmaku_agents.shooter.timing import hazards_ahead, least_frames, players_ahead
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Bools, Floats, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.errors import DanmakuError, check_integer, check_number
from danmaku_env.core.keys import MOVE_KEYS
from danmaku_env.core.shapes import body_touches
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import ShooterView

MOVE_SETS = (5, 9, 17)
MAX_HORIZON = 40  # frames; up to here a sum of risks is exact, so the order of the hazards cannot matter
MAX_ENLARGEMENT = 1000.0
_EVERY_HAZARD = 0.0
_SLACK = 1.0  # px, so that rounding never makes a short cut leave out a touch

_Rule: TypeAlias = tuple[int, float]  # the horizon, and the enlargement or _EVERY_HAZARD


class Dodger:
    """Weighs `moves` moves over `horizon` frames. A touch f frames ahead adds 0.5**f to a move's risk.

    A hazard counts only if it now touches the player's body enlarged `enlargement` times. With None, all do.
    """

    def __init__(self, horizon: int = 5, enlargement: float | None = 10.0, moves: int = 5) -> None:
        if moves not in MOVE_SETS:
            raise DanmakuError(f"moves must be 5, 9 or 17, not {moves!r}")
        self._moves = int(moves)
        self._horizon = check_integer("horizon", horizon, 1, MAX_HORIZON)
        self._enlargement = (
            _EVERY_HAZARD
            if enlargement is None
            else check_number("enlargement", enlargement, 1.0, MAX_ENLARGEMENT)
        )

    def reset(self, matches: Ints, seeds: Ints) -> None:
        pass

    def keys(self, view: ShooterView) -> KeyWords:
        keys: KeyWords = MOVE_KEYS.take(self._risks(view).argmin(1))
        return keys

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        risks = dict(zip(MOVE_KEYS.tolist(), self._risks(view)[match].tolist(), strict=False))
        return Reasoning(note=f"hit risk over {self._horizon} frames", risks=risks)

    def _risks(self, view: ShooterView) -> Floats:
        least = least_frames(view)
        # What is not close yet may be before a long move ends.
        rule = (
            min(max(self._horizon, least), MAX_HORIZON),
            self._enlargement if least == 1 else _EVERY_HAZARD,
        )
        players = players_ahead(view)
        hazards = hazards_ahead(view, *_range_of_interest.call(rule, players))
        risks = np.zeros((len(players), self._moves))
        _weigh_moves.call(rule, players, view.playing, hazards.rows, hazards.count, risks)
        return risks


class WideDodger(Dodger):
    def __init__(self) -> None:
        super().__init__(horizon=12, enlargement=None, moves=17)


@entry_point
def _range_of_interest(rule: _Rule, players: Rows[PlayerRow]) -> tuple[float, float]:
    """Frames and a margin that leave out no hazard which could add to a risk."""
    horizon, enlargement = rule
    body = speed = 0.0
    for match in range(len(players)):
        player = players[match]
        body = max(body, player.hit_side, player.hit_radius)
        speed = max(speed, player.speed_fast, player.speed_slow)
    if enlargement == _EVERY_HAZARD:
        return float(horizon), horizon * speed + body + _SLACK
    return 0.0, body * enlargement + _SLACK


@entry_point
def _weigh_moves(
    rule: _Rule,
    players: Rows[PlayerRow],
    playing: Bools,
    hazards: Sequence[Rows[ObjectRow]],
    counts: Ints,
    risks: Floats,
) -> None:
    horizon, enlargement = rule
    for match in range(len(players)):
        if playing[match]:
            for slot in range(counts[match]):
                hazard = hazards[match][slot]
                if enlargement == _EVERY_HAZARD or _is_close(players[match], hazard, enlargement):
                    _add_risks(players[match], hazard, horizon, risks[match])


@compiled
def _is_close(player: PlayerRow, hazard: ObjectRow, enlargement: float) -> bool:
    side, radius = player.hit_side * enlargement, player.hit_radius * enlargement
    return body_touches(hazard, player.x - hazard.x, player.y - hazard.y, side, radius)


@compiled
def _add_risks(player: PlayerRow, hazard: ObjectRow, horizon: int, risks: Floats) -> None:
    weight = 1.0
    for frame in range(1, horizon + 1):
        weight *= 0.5
        x, y = hazard.x + frame * hazard.vx, hazard.y + frame * hazard.vy
        if not _within_reach(player, hazard, player.x - x, player.y - y, frame):
            continue
        for move in range(len(risks)):
            vx, vy = velocity_of(player, MOVE_KEYS[move])
            dx, dy = clamp_x(player.x + frame * vx) - x, clamp_y(player.y + frame * vy) - y
            if body_touches(hazard, dx, dy, player.hit_side, player.hit_radius):
                risks[move] += weight


@compiled
def _within_reach(player: PlayerRow, hazard: ObjectRow, dx: float, dy: float, frames: int) -> bool:
    """Whether any move could touch the hazard. It only saves time."""
    reach = frames * max(player.speed_fast, player.speed_slow) + _SLACK
    return body_touches(hazard, dx, dy, player.hit_side + 2 * reach, player.hit_radius + reach)
