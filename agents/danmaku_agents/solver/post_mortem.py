"""Whether a recorded hit could have been avoided, and how late."""

import itertools
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from danmaku_agents.printing import ShowProgress
from danmaku_agents.solver.search import Goal, Prover, Search
from danmaku_agents.solver.simulation import Simulation
from danmaku_agents.solver.solution import NAME, Solution, findings
from danmaku_env import DanmakuError, Game
from danmaku_env.barrage import Level
from danmaku_env.core.actions import MOVE_OF_KEYS
from danmaku_env.core.keys import DOWN, LEFT, RIGHT, UP
from danmaku_env.recording import Recording, verify
from danmaku_env.recording.format import MAX_FRAMES

ESCAPE_FRAMES = 120  # that an escape lasts beyond the hit, so that putting the hit off is none
_FURTHEST_BACK = 1200  # frames before the hit
_FAILURES = 24  # at one place, after which a frame counts as too late
_DIAGONAL_FAILURES = 4
_DIAGONALS = (UP | LEFT, UP | RIGHT, DOWN | LEFT, DOWN | RIGHT)
_FAILURES_AFTERWARDS = 100  # at one place, after which the escape is not carried on to the level's end


@dataclass(frozen=True, eq=False, kw_only=True)
class PostMortem(Solution):
    """It is true if an escape was found. Its keys are then the recorded ones, followed by the escape."""

    original: Recording = field(repr=False)
    hit: dict[str, Any]  # as in a view's `hit_log`
    escape_frame: int | None  # the last from which one was found: so many of the recorded keys are kept

    def __bool__(self) -> bool:
        return self.escape_frame is not None

    def start(self) -> Game:
        return self.original.start()

    def _players_at(self, frame: int) -> tuple[str, ...]:
        return self.original.players_at(frame) if frame < (self.escape_frame or 0) else (NAME,)


def post_mortem(recording: Recording, seconds: float, seed: int, show: ShowProgress) -> PostMortem:
    if recording.game != "barrage":
        raise DanmakuError(f"the solver is for Barrage, and this recording is of {recording.game}")
    ended: Any = verify(recording)
    view, keys = ended.view(), recording.keys[:, 0]
    if not view.hit_log(0):
        raise DanmakuError(f"this recording has no hit to avoid in its {recording.frames:,} frames")
    first, end = max(len(keys) - _FURTHEST_BACK, 0), min(view.max_frames, MAX_FRAMES)
    prover = Prover(Simulation(recording.start(), keys[:first]), seconds, seed, show)
    moves = MOVE_OF_KEYS[keys]
    turns = [  # the frames at which another move would be taken, and would act in time; the latest first
        frame
        for frame in range(len(keys) - view.action_delay - 1, first - 1, -1)
        if len(set(moves[max(frame - view.action_hold, 0) : frame].tolist())) <= 1
    ]
    search = _latest_escape(prover, keys, turns, min(len(keys) + ESCAPE_FRAMES, end))
    if search.cleared:
        search = _later_by_a_diagonal(prover, keys, turns, search, view.action_hold)
    escape_frame = None
    if search.cleared:
        onward = prover.search(Goal(end, kept=search.goal.kept), search.best_keys, _FAILURES_AFTERWARDS)
        search = onward if onward.cleared else search
        escape_frame = int((MOVE_OF_KEYS[search.best_keys[: len(keys)]] != moves).argmax())
        search.best_keys[:escape_frame] = keys[:escape_frame]
    return PostMortem(
        _level_in(ended),
        {"max_frames": view.max_frames, **ended.limits.as_keywords()},
        search.cleared and search.furthest == view.max_frames,
        *findings(search, prover),
        original=recording,
        hit=view.hit_log(0)[0],
        escape_frame=escape_frame,
    )


def _latest_escape(prover: Prover, keys: Any, turns: list[int], last_frame: int) -> Search:
    """It goes back twice as far each time, and then bisects. The earliest turn gets all the time left."""

    def search_from(index: int) -> Search:
        failures = math.inf if index == len(turns) - 1 else _FAILURES
        return prover.search(Goal(last_frame, kept=turns[index]), keys[: turns[index]], failures)

    too_late, index = -1, 0
    while not (best := search_from(index)).cleared and index < len(turns) - 1 and prover.has_time:
        too_late, index = index, min(2 * index + 1, len(turns) - 1)
    while best.cleared and index - too_late > 1 and prover.has_time:
        middle = (too_late + index) // 2
        search = search_from(middle)
        best, too_late, index = (search, too_late, middle) if search.cleared else (best, middle, index)
    return best


def _later_by_a_diagonal(prover: Prover, keys: Any, turns: list[int], best: Search, hold: int) -> Search:
    """The search itself takes none, and yet one may be the only way out of a corner."""
    for turn in reversed(turns[: turns.index(best.goal.kept)]):
        for frames, word in itertools.product((hold, hold + 1, hold + 3), _DIAGONALS):
            opening = np.append(keys[:turn], [word] * frames)[: best.goal.last_frame]
            search = prover.search(best.goal._replace(kept=len(opening)), opening, _DIAGONAL_FAILURES)
            if search.cleared:
                best = search
                break
        else:
            break
    return best


def _level_in(game: Any) -> Level | None:
    level: Level | None = game.level_of(0)
    if level is not None or game.setup.files:
        return level
    return Level.generate(
        int(game.view().levels[0]), game.setup.difficulty, game.setup.split, game.setup.families
    )
