"""The state of a batch of matches. The layout is private."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from danmaku_env.compiler.records import Record, Rows, dtype_of, new_records
from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.core.batch import check_batch_size
from danmaku_env.core.game import Outcome
from danmaku_env.core.streams import Stream
from danmaku_env.navigation.flood import fill_scratch
from danmaku_env.pursuit.kinds import HUNTER, PREY, SEATS, Behaviour, Unit
from danmaku_env.pursuit.setup import Setup

_OTHER_BYTES = 2048  # of a match: its observations, reports and keys


class Rules(Record):
    behaviour: int  # a Behaviour
    max_steps: int
    deals_spawns: bool
    carves_maze: bool


class Tally(Record):
    """Totals of what the reward terms count."""

    steps: int
    catches: int
    hurts: int
    losses: int


class Match(Record):
    seed: int
    stream: Stream
    outcome: int  # the hunter's
    frames: int
    steps: int  # the hunter's frames
    turns: int  # whole ones
    mover: int  # the unit whose turn it is
    last_keys: Annotated[Ints, len(SEATS)]
    rewarded: Tally  # at the last report


class Batch(NamedTuple):
    matches: Any  # Match
    units: Any  # Unit, matches by units
    walls: Bools  # matches by rows by columns
    rules: Any  # Rules, one row
    spawns: Any  # Unit: each as the map places it

    def copy(self) -> "Batch":
        """Only matches and units change in place. A new maze goes into new walls."""
        return Batch(self.matches.copy(), self.units.copy(), self.walls, self.rules, self.spawns)

    def retyped(self) -> "Batch":
        """Unpickled dtypes equal ours without being them, which makes each compiled call slow."""
        units = dtype_of(Unit)
        matches, rules = self.matches.view(dtype_of(Match)), self.rules.view(dtype_of(Rules))
        return Batch(matches, self.units.view(units), self.walls, rules, self.spawns.view(units))


class Board(NamedTuple):
    """One match of a batch. Each loop builds its own: compiled code cannot return a tuple of records."""

    match: Match
    units: Rows[Unit]
    walls: Bools
    rules: Rules


class Scratch(NamedTuple):
    """Room for a search over one map."""

    steps: Ints
    queue: Ints
    blocked: Bools


def new_scratch(batch: Batch) -> Scratch:
    shape = batch.walls.shape[1:]
    return Scratch(*fill_scratch(shape), np.empty(shape, dtype=bool))


def new_batch(setup: Setup, num_matches: int) -> Batch:
    spawns, walls = _spawns(setup), setup.layout.walls
    count = check_batch_size(num_matches, spawns.nbytes + 3 * walls.size + _OTHER_BYTES)
    rules = new_records(Rules, 1)
    rules["behaviour"] = Behaviour[setup.prey.upper()].value
    rules["max_steps"] = setup.max_steps
    rules["deals_spawns"] = setup.map_name == "tag"
    rules["carves_maze"] = setup.map_name == "maze"
    matches = new_records(Match, count)
    matches["outcome"] = Outcome.TIMEOUT.value  # until the first reset
    units = new_records(Unit, (count, len(spawns)))
    units[:] = spawns
    return Batch(matches, units, np.repeat(walls[None], count, axis=0), rules, spawns)


def _spawns(setup: Setup) -> Any:
    units = new_records(Unit, len(setup.layout.units))
    units["seat"], units["x"], units["y"] = setup.layout.units.T
    hunter, prey = units["seat"] == HUNTER, units["seat"] == PREY
    units["alive"] = True
    units["hit_points"] = np.where(hunter, setup.hit_points, 1)
    units["hit_points"][prey] = setup.prey_hit_points
    units["full_hit_points"] = units["hit_points"]
    units["full_move_points"] = np.where(hunter, setup.move_points, 1)
    units["attack_range"] = np.where(hunter, setup.attack_range, prey & (setup.prey == "guard"))
    return units
