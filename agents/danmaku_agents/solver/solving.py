"""`solve`: the search under a time budget, and then the search for a roomier path."""

import math
import os
from pathlib import Path
from typing import Any

import numpy as np

from danmaku_agents.printing import progress_bar
from danmaku_agents.solver.post_mortem import post_mortem
from danmaku_agents.solver.search import Goal, Prover
from danmaku_agents.solver.simulation import Simulation
from danmaku_agents.solver.solution import Solution, findings, started
from danmaku_env.barrage import Level
from danmaku_env.barrage.state import EPISODE_FRAMES
from danmaku_env.bulletml.document import is_bulletml
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number
from danmaku_env.core.streams import MAX_SEED
from danmaku_env.recording.format import MAX_FRAMES, SUFFIX, Recording, is_recording
from danmaku_env.shooter.limits import LIMIT_KEYWORDS

MAX_SECONDS = 86_400
_GENERATOR_KEYWORDS = ("difficulty", "split", "families")
_ENV_KEYWORDS = ("max_frames", *LIMIT_KEYWORDS)
_LEAST_GAP, _WIDEST_GAP = 0.25, 32.0  # px, between which wider gaps are sought by bisection
_CLOSE_ENOUGH = 1.3  # the ratio of a gap that was not found to one that was
_WIDENING_FAILURES = 24  # at one place, after which a gap counts as not found


def solve(
    level: Level | Recording | int | str | os.PathLike[str],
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

    Given a recording or its path, it looks for the last chance to avoid the hit, and returns a PostMortem.
    """
    for keyword in keywords:
        check_name("solver keyword", keyword, (*_ENV_KEYWORDS, *_GENERATOR_KEYWORDS, "rank"))
    seconds, seed = check_number("seconds", seconds, 0, MAX_SECONDS), check_integer("seed", seed, 0, MAX_SEED)
    if isinstance(level, str | os.PathLike) and (
        Path(level).suffix.lower() == SUFFIX or is_recording(Path(level))
    ):
        level = Recording.load(level)
    if isinstance(level, Recording):
        if keywords:
            raise DanmakuError(
                f"a recording holds its own level and limits, so leave out {next(iter(keywords))}"
            )
        with progress_bar("frames", progress) as show:
            return post_mortem(level, seconds, seed, show)
    env_keywords = {name: keywords.pop(name) for name in _ENV_KEYWORDS if name in keywords}
    last_frame = check_integer("max_frames", env_keywords.get("max_frames", EPISODE_FRAMES), 1, MAX_FRAMES)
    level, no_keys = _level_of(level, keywords), np.zeros(0, np.uint8)
    with progress_bar("frames", progress) as show:
        prover = Prover(Simulation(started(level, env_keywords), no_keys), seconds, seed, show)
        best, too_wide = prover.search(Goal(last_frame), no_keys, math.inf), _WIDEST_GAP
        while widen and best.cleared and prover.has_time:
            found = max(float(best.gaps.min()), _LEAST_GAP)
            if found * _CLOSE_ENOUGH + _LEAST_GAP >= too_wide:
                break
            margin = math.sqrt(found * too_wide)
            search = prover.search(Goal(last_frame, margin), best.best_keys, _WIDENING_FAILURES)
            best, too_wide = (search, too_wide) if search.cleared else (best, margin)
    return Solution(level, env_keywords, best.cleared, *findings(best, prover))


def _level_of(given: Any, keywords: dict[str, Any]) -> Level:
    is_file = isinstance(given, str | os.PathLike)
    if not is_file and not isinstance(given, Level) and "rank" not in keywords:
        return Level.generate(given, **keywords)
    if misplaced := [name for name in keywords if name != "rank"]:
        raise DanmakuError(f"{misplaced[0]} goes with a level's number, and rank with a BulletML file")
    if "rank" not in keywords:
        return Level.load(given) if is_file else given
    if not is_file or not is_bulletml(given):
        raise DanmakuError("rank goes with a BulletML file")
    return Level.from_bulletml(given, keywords["rank"])
