"""`solve`: the search under a time budget, and then the search for a roomier path."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from danmaku_agents.solver.search import Search
from danmaku_agents.solver.solution import Solution
from danmaku_env import ENV_IDS
from danmaku_env.barrage import Level
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.recording.format import MAX_FRAMES
from danmaku_env.shooter.limits import LIMIT_KEYWORDS

MAX_SECONDS = 86_400
_GENERATOR_KEYWORDS = ("difficulty", "split", "families")
_ENV_KEYWORDS = ("max_frames", *LIMIT_KEYWORDS)
_LEAST_GAP, _WIDEST_GAP = 0.25, 32.0  # px, between which wider gaps are sought by bisection
_CLOSE_ENOUGH = 1.3  # the ratio of a gap that was not found to one that was
_WIDENING_FAILURES = 24  # at one place, after which a gap counts as not found


def solve(
    level: Level | int | str | os.PathLike[str],
    *,
    seconds: float = 20.0,
    widen: bool = False,
    seed: int = 0,
    progress: bool = False,
    **keywords: Any,
) -> Solution:
    """Search for keys that clear a Level, a level's number, a saved level or a BulletML file.

    `seconds` are of processor time. With `widen`, what is left of them goes to finding a path with more room.
    `keywords` are `max_frames`, `action_delay` and `action_hold`; for a number also `difficulty`, `split` and
    `families`; and for a BulletML file its `rank`.
    """
    for keyword in keywords:
        check_name("solver keyword", keyword, (*_ENV_KEYWORDS, *_GENERATOR_KEYWORDS, "rank"))
    budget = _Budget(check_number("seconds", seconds, 0, MAX_SECONDS))
    rng = np.random.default_rng(check_integer("seed", seed, 0, 2**63 - 1))
    env_keywords = {name: keywords.pop(name) for name in _ENV_KEYWORDS if name in keywords}
    check_integer("max_frames", env_keywords.get("max_frames", 1), 1, MAX_FRAMES)
    level = _level_of(level, keywords)
    env: Any = gymnasium.make(
        ENV_IDS["barrage"], levels=[level], action_type="keys", **env_keywords
    ).unwrapped
    with _progress_bar(progress) as show:

        def run(margin: float, failures: float) -> Search:
            search = Search(env, margin, rng)
            while not search.cleared and search.failures < failures and budget.allows_a_try():
                search.try_again()
                show(search, budget)
            return search

        best, too_wide = run(0.0, math.inf), _WIDEST_GAP
        while widen and best.cleared and budget.allows_a_try():
            found = max(float(best.gaps.min()), _LEAST_GAP)
            if found * _CLOSE_ENOUGH + _LEAST_GAP >= too_wide:
                break
            search = run(math.sqrt(found * too_wide), _WIDENING_FAILURES)
            best, too_wide = (search, too_wide) if search.cleared else (best, search.margin)
    frame = int(best.gaps.argmin()) if best.cleared else len(best.best_keys)
    gap = float(best.gaps[frame]) if best.cleared else 0.0
    return Solution(level, env_keywords, best.cleared, best.best_keys, gap, frame, budget.spent)


def _level_of(given: Any, keywords: dict[str, Any]) -> Level:
    is_file = isinstance(given, str | os.PathLike)
    if not is_file and not isinstance(given, Level) and "rank" not in keywords:
        return Level.generate(given, **keywords)
    if misplaced := [name for name in keywords if name != "rank"]:
        raise DanmakuError(f"{misplaced[0]} goes with a level's number, and rank with a BulletML file")
    if "rank" not in keywords:
        return Level.load(given) if is_file else given
    if not is_file or Path(given).suffix.lower() != ".xml":
        raise DanmakuError("rank goes with a BulletML file")
    return Level.from_bulletml(given, keywords["rank"])


class _Budget:
    """Processor time, counted from the end of the first try, which may have to compile."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.spent = seconds, 0.0
        self._tries, self._start = 0, 0.0

    def allows_a_try(self) -> bool:
        self._tries += 1
        if self._tries <= 2:
            self._start = time.thread_time()
        self.spent = time.thread_time() - self._start
        return self.spent < self.seconds


@contextmanager
def _progress_bar(wanted: bool) -> Iterator[Callable[[Search, _Budget], None]]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), "frames, {task.fields[time]}")
    bar = Progress(*columns, console=console, transient=True, disable=not (wanted and console.is_terminal))
    line = bar.add_task("Searching", total=None, time="")

    def show(search: Search, budget: _Budget) -> None:
        aim = f"Trying for a gap of {search.margin:.1f} px" if search.margin else "Searching"
        used = f"{budget.spent:.0f} of {budget.seconds:g} s"
        bar.update(line, description=aim, completed=search.furthest, total=search.last_frame, time=used)

    with bar:
        yield show
