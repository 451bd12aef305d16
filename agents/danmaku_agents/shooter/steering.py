"""Steering behaviours: weighted goals, summed under a top speed and acceleration."""

import math

import numpy as np

from danmaku_agents.per_match import Remembering, memory_for
from danmaku_agents.shooter.aiming import NONE, best_firing_spot, nearest
from danmaku_agents.shooter.blocks import Combined
from danmaku_agents.shooter.forecast import Forecast, centre_at, foresee, gap_from_centre
from danmaku_agents.shooter.gunners import Charger
from danmaku_agents.shooter.motion import clamp_x, clamp_y, nearest_move
from danmaku_agents.shooter.scene import Scene, scene_of, sight_of
from danmaku_agents.shooter.timing import players_ahead
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Record, Rows, new_records
from danmaku_env.core.arrays import Bools, Floats, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.shooter.observe.screen_rows import ObjectRow, PlayerRow
from danmaku_env.shooter.view import ShooterView

_SEEK = 5.0
_AVOID = 50.0
_FLEE = 1.0
_GOALS = ("seek", "avoid", "flee")

_ACCELERATION = 0.75  # of the top speed, a frame
_SPEED_PER_FORCE = 1 / _SEEK  # of the top speed
_ARRIVAL = 16.0  # px from the firing spot at which seeking starts to ease off
_LOOK_AHEAD = 16  # frames
_BERTH = 8.0  # px; a hazard that passes nearer lies on the course
_MARGIN = 96.0  # px around the player from which hazards are read


class _Body(Record):
    vx: float
    vy: float


class Steering(Combined):
    def __init__(self) -> None:
        super().__init__(_Steerer(), Charger())


class _Steerer(Remembering):
    record = _Body

    def keys(self, view: ShooterView) -> KeyWords:
        keys = np.zeros(len(view.playing), dtype=np.uint8)
        _steer(players_ahead(view), view.playing, self._forces(view), memory_for(view, self._memory), keys)
        return keys

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        forces = self._forces(view)[match].tolist()
        return Reasoning(
            "weighted goals", forces={name: (x, y) for name, (x, y) in zip(_GOALS, forces, strict=True)}
        )

    def _forces(self, view: ShooterView) -> Floats:
        """Matches by goals by (x, y)."""
        forces = np.zeros((len(view.playing), len(_GOALS), 2))
        scene = scene_of(view, _LOOK_AHEAD, _MARGIN)
        _weigh_goals(scene, view.playing, memory_for(view, self._memory), new_records(Forecast, 1), forces)
        return forces


@entry_point
def _weigh_goals(
    scene: Scene, playing: Bools, bodies: Rows[_Body], scratch: Rows[Forecast], forces: Floats
) -> None:
    for match in range(len(bodies)):
        if playing[match]:
            player, (hazards, enemies, _) = scene.players[match], sight_of(scene, match)
            foresee(scratch[0], player, hazards)
            goals = (
                _seek(player, enemies),
                _avoid(player, bodies[match], scratch[0]),
                _flee(player, enemies),
            )
            for goal in range(len(goals)):
                forces[match, goal, 0], forces[match, goal, 1] = goals[goal]


@entry_point
def _steer(
    players: Rows[PlayerRow], playing: Bools, forces: Floats, bodies: Rows[_Body], keys: KeyWords
) -> None:
    for match in range(len(bodies)):
        if playing[match]:
            player, body = players[match], bodies[match]
            top_speed = player.speed_fast * player.speed_factor
            x = y = 0.0
            for goal in range(len(_GOALS)):
                x += forces[match, goal, 0] * _SPEED_PER_FORCE * top_speed
                y += forces[match, goal, 1] * _SPEED_PER_FORCE * top_speed
            x, y = _at_most(top_speed, x, y)
            ax, ay = _at_most(top_speed * _ACCELERATION, x - body.vx, y - body.vy)
            body.vx += ax
            body.vy += ay
            keys[match] = nearest_move(player, body.vx, body.vy)


@compiled
def _seek(player: PlayerRow, enemies: Rows[ObjectRow]) -> tuple[float, float]:
    x, y = best_firing_spot(player, enemies)
    return _at_most(_SEEK, (x - player.x) * _SEEK / _ARRIVAL, (y - player.y) * _SEEK / _ARRIVAL)


@compiled
def _flee(player: PlayerRow, enemies: Rows[ObjectRow]) -> tuple[float, float]:
    slot = nearest(player, enemies)
    if slot == NONE:
        return 0.0, 0.0
    return _scaled_to(_FLEE, player.x - enemies[slot].x, player.y - enemies[slot].y)


@compiled
def _avoid(player: PlayerRow, body: _Body, forecast: Forecast) -> tuple[float, float]:
    """Aside from each hazard that the present course meets, the harder the sooner."""
    total_x = total_y = 0.0
    for slot in range(forecast.count):
        for frame in range(1, _LOOK_AHEAD + 1):
            x, y = centre_at(forecast, slot, float(frame))
            dx, dy = clamp_x(player.x + body.vx * frame) - x, clamp_y(player.y + body.vy * frame) - y
            if gap_from_centre(forecast, slot, dx, dy) < _BERTH:
                x, y = _aside(forecast, slot, player)
                x, y = _scaled_to(_AVOID * (1.0 - (frame - 1) / _LOOK_AHEAD), x, y)
                total_x, total_y = total_x + x, total_y + y
                break
    return _at_most(_AVOID, total_x, total_y)


@compiled
def _aside(forecast: Forecast, slot: int, player: PlayerRow) -> tuple[float, float]:
    """The shortest way off a hazard's line of flight, or off its long axis if it stands still."""
    along_x, along_y = forecast.vx[slot], forecast.vy[slot]
    if along_x == 0.0 and along_y == 0.0:
        along_x, along_y = forecast.axis_x[slot], forecast.axis_y[slot]
    side = (player.x - forecast.x[slot]) * along_y - (player.y - forecast.y[slot]) * along_x
    return (along_y, -along_x) if side >= 0.0 else (-along_y, along_x)


@compiled
def _scaled_to(length: float, x: float, y: float) -> tuple[float, float]:
    now = math.sqrt(x * x + y * y)
    return (x * length / now, y * length / now) if now > 0.0 else (0.0, 0.0)


@compiled
def _at_most(length: float, x: float, y: float) -> tuple[float, float]:
    return _scaled_to(length, x, y) if x * x + y * y > length * length else (x, y)
