"""A suite's figures for each agent or group on one task."""

from typing import Any

import numpy as np

from danmaku_agents.evaluation.disclosure import seen_test_data
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics import intervals
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_env.games import describe


def on_task(suite: Results, task: str) -> dict[str, dict[str, Any]]:
    """By agent or group that has finished it, and then by name. A group's figures are means over its runs."""
    played = suite.tasks[task]
    game = describe(played.settings.env)
    return {
        name: {
            "score": Estimate(
                *played.reference.scale(np.array(intervals.mean(played.merits(runs)))).tolist()
            ),
            "frames": intervals.mean(played.frames(runs)),
            "cleared": intervals.share(played.ended(runs, "timeout")) if game.has_levels else None,
            "wins": intervals.share(played.ended(runs, "win")) if game.can_win else None,
            "test_data": seen_test_data(played.trainings_of(runs), [played.settings]),
        }
        for name, runs in played.entrants.items()
        if name in suite.settings.entrants  # unlike the references of a user's files
    }
