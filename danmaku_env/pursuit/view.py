"""What is on screen in Pursuit, from one seat, as named batch-first arrays.

One unit moves at a time, and `Game.advance` takes only the key word of the seat whose `turn` it is. Units
of a BUILT_IN prey or sweeper seat move in the same call, as soon as their turn comes. So against the
game's own players it is always the hunter's turn, and each call is one step. A seat that is given key words
needs one further call for each of its units that moves. `frames` counts the calls, and `steps` the hunter's.

The key word 0 ends a turn, so for a person call `advance` only once they press a key or click, and freely
while `turn` is another seat's.
"""

from functools import cached_property
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Array, Bools, Ints, Observation
from danmaku_env.core.errors import check_name
from danmaku_env.core.game import Outcome
from danmaku_env.core.own_functions import ObsType, own_observation
from danmaku_env.pursuit.kinds import NOBODY, PREY, Behaviour
from danmaku_env.pursuit.observation import observe
from danmaku_env.pursuit.sight import arrow_towards, find_seat_units, mark_all_blocked, mark_reachable
from danmaku_env.pursuit.state import Batch, new_scratch


class PursuitView:
    """Cells are (x, y), counted from 0 at the top left; grids are matches by rows by columns.

    It holds copies: writing to them is harmless, and they stay as they are when the game goes on.
    """

    game = "pursuit"

    def __init__(self, batch: Batch, map_name: str, seat: int) -> None:
        self.seat = seat  # HUNTER, PREY or SWEEPER
        self.map_name = map_name  # a built-in name, or "custom"
        self._batch = batch.copy()
        self.shape: tuple[int, int] = batch.walls.shape[1:]  # rows, columns

    @property
    def frames(self) -> Ints:
        return np.array(self._batch.matches["frames"])

    @property
    def steps(self) -> Ints:
        """The hunter's steps so far, which `max_steps` limits."""
        return np.array(self._batch.matches["steps"])

    @property
    def max_steps(self) -> int:
        return int(self._batch.rules["max_steps"][0])

    @property
    def prey(self) -> str:
        """still, wander, flee or guard."""
        return Behaviour(self._batch.rules["behaviour"][0]).name.lower()

    @property
    def playing(self) -> Bools:
        playing: Bools = self._batch.matches["outcome"] == Outcome.PLAYING.value
        return playing

    @property
    def turns(self) -> Ints:
        """Whole turns played, in each of which the hunter, the prey and the sweepers had their go."""
        return np.array(self._batch.matches["turns"])

    @cached_property
    def walls(self) -> Bools:
        """The map. Beyond its edge is wall too."""
        return self._batch.walls.copy()

    @cached_property
    def units(self) -> Any:
        """The fields of Unit, as matches by units: `units.x[match, unit]`.

        Unit 0 is the hunter, then come the prey and the sweepers. Each keeps its slot; draw those `alive`.
        """
        return self._batch.units.copy().view(np.recarray)

    @property
    def mover(self) -> Ints:
        """The unit that the next key word moves, whichever seat it is of."""
        return np.array(self._batch.matches["mover"])

    @property
    def turn(self) -> Ints:
        """The seat whose key word counts in this frame, or -1 where the match has ended."""
        return np.where(self.playing, self._batch.units["seat"][0, self.mover], NOBODY)

    @cached_property
    def unit(self) -> Ints:
        """The unit that this seat moves now, or else next. -1 if it has none."""
        units = np.empty_like(self.frames)
        find_seat_units(self._batch, self.seat, units)
        return units

    @cached_property
    def blocked(self) -> Bools:
        """Where this seat's unit cannot go: walls and other units, but not those that it catches."""
        blocked = np.zeros_like(self._batch.walls)
        mark_all_blocked(self._batch, self.seat, blocked)
        return blocked

    @cached_property
    def reachable(self) -> Bools:
        """The cells that `mover` can still walk to in this turn, its own included. None after the end."""
        reachable = np.zeros_like(self._batch.walls)
        mark_reachable(self._batch, new_scratch(self._batch), reachable)
        return reachable

    @cached_property
    def statistics(self) -> dict[str, Array]:
        return statistics_of(self._batch, self.seat)

    def key_towards(self, match: int, x: int, y: int) -> int:
        """The arrow for the next step of this seat's unit on a shortest way to a cell.

        It is 0 on that cell, and if no way leads there. For click-to-move, send it each frame until it is 0.
        """
        rows, columns = self.shape
        if self.unit[match] == NOBODY or not (0 <= x < columns and 0 <= y < rows):
            return 0
        unit = self._batch.units[match, self.unit[match]]
        return arrow_towards(self.blocked[match], new_scratch(self._batch), (unit.x, unit.y), x, y)

    def observe(self, obs_type: ObsType = "features") -> Observation:
        if callable(obs_type):
            return own_observation(obs_type, self)
        check_name("obs_type", obs_type, ["features"])
        return observe(self._batch, self.seat)


def statistics_of(batch: Batch, seat: int) -> dict[str, Array]:
    """`hits` is the hit points that the seat's units lost. The rest are the same from every seat."""
    units, hunter = batch.units, batch.units[:, 0]
    lost = units["full_hit_points"] - units["hit_points"]
    return {
        "hits": lost.sum(axis=1, where=units["seat"] == seat),
        "catches": (~units["alive"] & (units["seat"] == PREY)).sum(axis=1),
        "swept": (~hunter["alive"] & (hunter["hit_points"] > 0)).astype(np.int64),
        "steps": np.array(batch.matches["steps"]),
        "turns": np.array(batch.matches["turns"]),
    }
