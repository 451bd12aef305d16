"""An influence map: firing spots and items attract, hazards repel; step to the best neighbour."""

from typing import TypeAlias

import numpy as np

from danmaku_agents.shooter.aiming import best_firing_spot
from danmaku_agents.shooter.blocks import Combined
from danmaku_agents.shooter.forecast import Forecast, centre_at, foresee
from danmaku_agents.shooter.gunners import Charger
from danmaku_agents.shooter.motion import clamp_x, clamp_y
from danmaku_agents.shooter.scene import Scene, scene_of, sight_of
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows, new_records
from danmaku_env.core.arrays import Bools, Floats, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.navigation.influence import add_open_influence, best_step
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT
from danmaku_env.shooter.view import ShooterView

_CELL = 4.0  # px
_WHOLE_FIELD = 2 * HEIGHT / _CELL  # cells; as far as anything attracts
_FIRING_SPOT = 0.5
_ITEM = 1.0
_HAZARD = -1.0
_HAZARD_REACH = 14.0  # px beyond its outline
_LOOK_AHEAD = 12  # frames of each hazard's course that repel, the less the later
_MARGIN = 32.0  # px around the player from which hazards can reach its neighbours

_Corner: TypeAlias = tuple[float, float]  # the centre of a map's first cell, in px


class Influence(Combined):
    def __init__(self) -> None:
        super().__init__(_Climber(), Charger())


class _Climber:
    """Only the player's cell and its neighbours decide a step, so only `explain` scores the whole field."""

    def reset(self, matches: Ints, seeds: Ints) -> None:
        pass

    def keys(self, view: ShooterView) -> KeyWords:
        keys = np.zeros(len(view.playing), dtype=np.uint8)
        neighbours = np.zeros((3, 3)), np.zeros((3, 3), dtype=np.bool_)
        _climb(scene_of(view, _LOOK_AHEAD, _MARGIN), view.playing, new_records(Forecast, 1), neighbours, keys)
        return keys

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        scores = np.zeros((int(HEIGHT / _CELL), int(2 * HALF_WIDTH / _CELL)))
        _score_field(scene_of(view, _LOOK_AHEAD, HEIGHT), match, new_records(Forecast, 1), scores)
        return Reasoning(note="influence", cells=scores)


@entry_point
def _climb(
    scene: Scene, playing: Bools, scratch: Rows[Forecast], neighbours: tuple[Floats, Bools], keys: KeyWords
) -> None:
    scores, outside = neighbours
    for match in range(len(keys)):
        if playing[match]:
            player = scene.players[match]
            _score(scene, match, scratch[0], (player.x - _CELL, player.y - _CELL), scores)
            for row in range(3):
                for column in range(3):
                    x, y = player.x + (column - 1) * _CELL, player.y + (row - 1) * _CELL
                    outside[row, column] = x != clamp_x(x) or y != clamp_y(y)
            keys[match] = best_step(scores, outside, 1, 1)


@entry_point
def _score_field(scene: Scene, match: int, scratch: Rows[Forecast], scores: Floats) -> None:
    _score(scene, match, scratch[0], (_CELL / 2 - HALF_WIDTH, _CELL / 2), scores)


@compiled
def _score(scene: Scene, match: int, forecast: Forecast, corner: _Corner, scores: Floats) -> None:
    player, (hazards, enemies, items) = scene.players[match], sight_of(scene, match)
    scores.fill(0.0)
    if len(items) == 0:  # or its peak would hold the player back from them
        x, y = best_firing_spot(player, enemies)
        add_open_influence(scores, _in_cells(corner, x, y), _FIRING_SPOT, _WHOLE_FIELD)
    for slot in range(len(items)):
        add_open_influence(scores, _in_cells(corner, items[slot].x, items[slot].y), _ITEM, _WHOLE_FIELD)
    foresee(forecast, player, hazards)
    for slot in range(forecast.count):
        for frame in range(0, _LOOK_AHEAD, 2):
            _repel(forecast, slot, frame, corner, scores)


@compiled
def _repel(forecast: Forecast, slot: int, frame: int, corner: _Corner, scores: Floats) -> None:
    """A long hazard, such as a laser, repels from points all along it."""
    x, y = centre_at(forecast, slot, float(frame))
    radius = forecast.half_breadth[slot]
    reach = (radius + _HAZARD_REACH) / _CELL
    weight = _HAZARD * reach * (1.0 - frame / _LOOK_AHEAD)
    spacing = max(radius, _CELL)
    extra = int(max(forecast.half_length[slot] - radius, 0.0) / spacing)
    for point in range(-extra, extra + 1):
        dx, dy = forecast.axis_x[slot] * point * spacing, forecast.axis_y[slot] * point * spacing
        add_open_influence(scores, _in_cells(corner, x + dx, y + dy), weight, reach)


@compiled
def _in_cells(corner: _Corner, x: float, y: float) -> tuple[float, float]:
    return (x - corner[0]) / _CELL, (y - corner[1]) / _CELL
