"""A suite's figures for each agent or group on one task."""

from dataclasses import dataclass

import numpy as np

from danmaku_agents.evaluation.disclosure import seen_test_data
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics import intervals
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_env.games import describe


@dataclass(frozen=True)
class TaskResult:
    """A group's figures are means over its runs."""

    score: Estimate  # 0 is random's and 1 is planner's; NaN on patterns where planner does no better
    frames: Estimate
    cleared: Estimate | None  # the share of Barrage's episodes survived to the end
    wins: Estimate | None
    test_data: str


def on_task(suite: Results, task: str) -> dict[str, TaskResult]:
    """By agent or group that has finished it."""
    played = suite.tasks[task]
    game = describe(played.settings.env)
    return {
        name: TaskResult(
            Estimate(*played.reference.scale(np.array(intervals.mean(played.merits(runs)))).tolist()),
            intervals.mean(played.frames(runs)),
            intervals.share(played.ended(runs, "timeout")) if game.has_levels else None,
            intervals.share(played.ended(runs, "win")) if game.can_win else None,
            seen_test_data(played.trainings_of(runs), [played.settings]),
        )
        for name, runs in played.entrants.items()
        if name in suite.settings.entrants  # unlike the references of a user's files
    }
