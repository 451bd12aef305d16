"""The grid chaser: one cell closer at each step, blind to danger."""

import numpy as np

from danmaku_agents.per_match import memory_for, reseeded
from danmaku_agents.shooter.aiming import HOME, NONE, firing_spot, nearest
from danmaku_agents.shooter.blocks import Combined
from danmaku_agents.shooter.gunners import Tapper
from danmaku_agents.shooter.motion import clamp_x, clamp_y
from danmaku_agents.shooter.scene import Scene, Sight, scene_of, sight_of
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows, new_records
from danmaku_env.core.arrays import Bools, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.streams import Stream, below
from danmaku_env.navigation.steps import greedy_step
from danmaku_env.shooter.observe.screen_rows import PlayerRow
from danmaku_env.shooter.view import ShooterView

_CELL = 8.0  # px; wider than any step, so that no step jumps over the goal's cell
_PURPOSE = 110  # keeps these draws apart from the game's


class Chaser(Combined):
    def __init__(self) -> None:
        super().__init__(_Chase(), Tapper())


class _Chase:
    def __init__(self) -> None:
        self._streams = new_records(Stream, 0)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._streams = reseeded(self._streams, matches, seeds, _PURPOSE)

    def keys(self, view: ShooterView) -> KeyWords:
        keys = np.zeros(len(view.playing), dtype=np.uint8)
        _chase(scene_of(view, 0.0, 0.0), view.playing, memory_for(view, self._streams), keys)
        return keys

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        player, sight = view.player.rows[match], sight_of(scene_of(view, 0.0, 0.0), match)
        note = "to the nearest item" if len(sight.items) else "to the firing spot"
        return Reasoning(note=note, path=np.array([(player.x, player.y), _goal(player, sight)]))


@entry_point
def _chase(scene: Scene, playing: Bools, streams: Rows[Stream], keys: KeyWords) -> None:
    for match in range(len(streams)):
        if playing[match]:
            player = scene.players[match]
            x, y = _goal(player, sight_of(scene, match))
            across, down = x // _CELL - player.x // _CELL, y // _CELL - player.y // _CELL
            keys[match] = greedy_step(across, down, below(streams[match], 2) == 0)


@compiled
def _goal(player: PlayerRow, sight: Sight) -> tuple[float, float]:
    _, enemies, items = sight
    item, enemy = nearest(player, items), nearest(player, enemies)
    if item != NONE:
        return clamp_x(items[item].x), clamp_y(items[item].y)
    return HOME if enemy == NONE else firing_spot(enemies[enemy])
