"""Looking for keys that clear a Barrage match: play until a hit, back up, find a way round, and play on.

Bullets depend on the player only through aim. So the frames just played are nearly the future of any other
way through them, and one pass over the lattice weighs all those ways. The game itself then tries the best.
"""

import math
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from danmaku_agents.printing import ShowProgress
from danmaku_agents.solver import lattice
from danmaku_agents.solver.lattice import WALLS, Costs, X, Y
from danmaku_agents.solver.simulation import Simulation
from danmaku_env.core.actions import MOVE_OF_KEYS
from danmaku_env.core.arrays import Array, KeyWords
from danmaku_env.shooter.kinds import HEIGHT, PLAYER_MAX_X

# Frames.
_FORECAST = 48  # beyond the last one played, in which hazards are taken to fly straight on
_SURE = 12  # of those, in which a hit counts as certain
_STRIDE = 36  # of those, which are played before the next plan
_SLACK = 12  # backed up beyond the last chance to dodge, on average
_DETOUR = 30  # the least that is backed up to try another part of the field
_MEMORY = 480  # before the furthest frame reached, to which the search can go back
_SNAPSHOT_SPACING = 16

_PATIENCE = 6  # failures between two detours

# Costs, for each frame.
_HIT = 3000
_FORECAST_HIT = 60
_EMITTER, _EMITTER_RANGE = 8.0, 120.0  # at its centre, and the px over which that fades: it may fire
_PULL, _DETOUR_PULL = 0.01, 0.06  # for each px from a goal, drawn at random so that no two tries agree
_MOST_GROUND = 30

_EMITTER_WIDTH = 20  # px; only an emitter's hit box is wider


class _Frame(NamedTuple):
    hazards: Array
    place: int
    safe_frames: int


class Goal(NamedTuple):
    last_frame: int
    margin: float = 0.0  # px; coming this close to a hazard counts as a hit
    kept: int = 0  # frames whose keys may not change


class Search:
    def __init__(self, simulation: Simulation, goal: Goal, keys: Array, rng: np.random.Generator) -> None:
        """The first try plays `keys`, which begin with those that are kept, and then stands still."""
        simulation.restore(simulation.start)
        for word in keys[len(simulation.opening) : goal.kept].tolist():
            simulation.advance(word)
        view = simulation.games[0].view()
        self._simulation, self.goal, self._rng = simulation, goal, rng
        self._delay, self._hold = view.action_delay, view.action_hold
        self._side = float(view.player.hit_side[0])
        self._first_turn = goal.kept + self._delay
        self.best_keys: KeyWords = np.zeros(0, np.uint8)  # as sent in each frame of the furthest try
        self.failures = 0  # since then
        self.cleared = False  # it is through, and nothing was dropped on the way
        self.gaps = np.full(goal.last_frame + 1, math.inf)  # px, by frame of the latest try
        self._keys = np.zeros(goal.last_frame + self._delay, np.int64)  # by the frame in which they act
        self._keys[self._delay : self._delay + len(keys)] = keys
        self._frame, self._alive = goal.kept, True
        self._played: dict[int, _Frame] = {}
        self._snapshots = {goal.kept: simulation.snapshot()}
        self._layers = lattice.new_layers(_MEMORY + _FORECAST + 1)
        self._look()
        self._play(goal.kept, max(self._first_turn + _STRIDE, len(keys)))

    @property
    def is_through(self) -> bool:
        return self._alive and self._frame == self.goal.last_frame

    @property
    def can_go_on(self) -> bool:
        return not self.is_through and self._frame > self._first_turn

    @property
    def furthest(self) -> int:
        return len(self.best_keys)

    def try_again(self) -> None:
        """Plan from as far back as it takes, and play that plan."""
        rng, layers = self._rng, self._layers
        detours, since = divmod(self.failures, _PATIENCE)
        if detours and not since and not self._alive:
            # 1, 2, 1, 4, 1, 2, 1, 8, ...: every depth gets about the same share of the time.
            slack = _DETOUR * (detours & -detours) * rng.uniform(1, 2)
            ground = self._ground(rng.uniform(0, HEIGHT), _DETOUR_PULL)
        else:
            slack = 0 if self._alive else _SLACK * rng.uniform(0.3, 1.5)
            ground = self._ground(rng.uniform(HEIGHT / 2, HEIGHT), _PULL)
        end = min(self._frame + _FORECAST, self.goal.last_frame)
        start = self._back_up(end, slack, ground)
        lattice.trace(layers, end - start, self._played[start].place, self._hold, self._keys[start:])
        self._play(start, self._frame + _STRIDE)

    def _ground(self, goal_y: float, pull: float) -> Costs:
        goal_x = self._rng.uniform(-PLAYER_MAX_X, PLAYER_MAX_X)
        ground = (abs(X - goal_x) + abs(Y - goal_y)) * pull
        hazards = self._played[self._frame].hazards
        for x, y in hazards[hazards["width"] > _EMITTER_WIDTH][["x", "y"]].tolist():
            ground += np.maximum(1 - np.sqrt((X - x) ** 2 + (Y - y) ** 2) / _EMITTER_RANGE, 0) * _EMITTER
        costs: Costs = np.maximum(np.minimum(ground, _MOST_GROUND).astype(np.int16), WALLS)
        return costs

    def _back_up(self, end: int, slack: float, ground: Costs) -> int:
        """Fill layers from `end` back, to `slack` frames before the last from which a hit can be avoided."""
        layers, side = self._layers, self._side + 2 * self.goal.margin
        earliest = min(max(self.furthest - _MEMORY, self._first_turn), self._frame)
        start = -math.inf
        for layer, frame in enumerate(range(end, earliest - 1, -1)):
            ahead, played = max(frame - self._frame, 0), self._played[min(frame, self._frame)]
            hit = 0 if ahead < played.safe_frames else _HIT if ahead <= _SURE else _FORECAST_HIT
            lattice.price(layers, layer, played.hazards, ahead, side, hit, ground)
            if layer == 0:
                continue
            lattice.relax(layers, layer, self._hold)
            if not self._can_turn(frame):
                continue
            if start == -math.inf:
                if layers.to_go[layer, played.place] < _HIT:
                    start = frame - slack
                elif layers.to_go[layer].min() >= _HIT:  # no place is safe, so the aim has to change
                    start = frame - max(slack, self._rng.uniform(20, 120))
            if frame <= start:
                break
        return frame

    def _can_turn(self, frame: int) -> bool:
        """Whether the player came through this frame, with a move that has lasted long enough to change."""
        if frame > self._frame or (frame == self._frame and not self._alive):
            return False
        recent = MOVE_OF_KEYS[self._keys[max(frame - self._hold, 0) : frame]].tolist()
        return len(set(recent)) <= 1

    def _play(self, start: int, end: int) -> None:
        """Play up to `end` or a hit, with keys that differ from the last try's after frame `start`."""
        simulation, kept = self._simulation, self.goal.kept
        changed = max(start - self._delay, kept)
        if changed < self._frame:
            self._frame, self._alive = max(changed - changed % _SNAPSHOT_SPACING, kept), True
            simulation.restore(self._snapshots[self._frame])
        sent = self._keys[self._delay :]
        while self._alive and self._frame < min(end, self.goal.last_frame):
            simulation.advance(sent[self._frame])
            self._frame += 1
            if self._frame > start:
                self._look()
            if self._frame > changed and self._frame % _SNAPSHOT_SPACING == 0:
                self._snapshots[self._frame] = simulation.snapshot()
        self.cleared = self.is_through and not simulation.has_dropped
        if self._frame > self.furthest or self.is_through:
            self.best_keys, self.failures = sent[: self._frame].astype(np.uint8), 0
            self._forget()
        elif not self._alive:
            self.failures += 1

    def _look(self) -> None:
        player, hazards, lives = self._simulation.look()
        x, y, safe_frames = float(player["x"]), float(player["y"]), int(player["safe_frames"])
        if not safe_frames:
            self.gaps[self._frame] = gap = lattice.gap_at(hazards, x, y, self._side)
            self._alive = gap > self.goal.margin and lives
        place = lattice.place_at(x, y)
        # Kept keys with diagonals leave the player beside the lattice, so the hazards move by as much.
        for axis, beside in (("x", x - float(X[place])), ("y", y - float(Y[place]))):
            if beside:
                hazards[axis] -= beside
        self._played[self._frame] = _Frame(hazards, place, safe_frames)

    def _forget(self) -> None:
        oldest = self.furthest - _MEMORY - self._delay - _SNAPSHOT_SPACING
        for kept in (self._played, self._snapshots):
            while (frame := next(iter(kept))) < oldest:
                del kept[frame]


class Prover:
    """Searches that share a budget of processor time, and count only paths that need no dropped bullets."""

    def __init__(self, simulation: Simulation, seconds: float, seed: int, show: ShowProgress) -> None:
        self.simulation, self.seconds, self.spent = simulation, seconds, 0.0
        self._rng, self._show = np.random.default_rng(seed), show
        self._compiled: set[str] = set()

    @property
    def has_time(self) -> bool:
        return self.spent < self.seconds

    def search(self, goal: Goal, keys: Array, failures: float) -> Search:
        """Beginning with these keys. It gives up after so many failures at one place."""
        aim = f"Trying for a gap of {goal.margin:.1f} px" if goal.margin else "Searching"
        with self._timing("start"):
            search = Search(self.simulation, goal, keys, self._rng)
        while search.can_go_on and search.failures < failures and self.has_time:
            with self._timing("try"):
                search.try_again()
            self._show(f"{aim}, {self.spent:.0f} of {self.seconds:g} s", search.furthest, goal.last_frame)
        if search.is_through and not search.cleared and not self.simulation.is_roomy:
            self.simulation.make_room()
            self._compiled.discard("start")
            return self.search(goal, search.best_keys, failures)
        return search

    @contextmanager
    def _timing(self, work: str) -> Iterator[None]:
        """The first of each kind is free, since it may have to compile."""
        start = time.thread_time()
        yield
        self.spent += (time.thread_time() - start) * (work in self._compiled)
        self._compiled.add(work)
