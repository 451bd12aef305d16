"""A benchmark's figures for each agent or group, also where it is one task of a suite."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from danmaku_agents.evaluation.disclosure import seen_test_data
from danmaku_agents.evaluation.play import key_changes_a_second, per_frame
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics import intervals
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import describe


@dataclass(frozen=True)
class Summary:
    """Shares run from 0 to 1. None stands for a figure that this game or this report does not have."""

    name: str
    runs: int
    episodes: int  # of each run
    wins: Estimate | None
    frames: Estimate
    frames_iqm: Estimate
    wins_difference: Estimate | None  # from the baseline, on the same seeds
    frames_difference: Estimate | None
    median_frames: float
    hits: float  # taken in an episode
    draws: float
    timeouts: float
    live_bullets: float | None  # over all frames
    invulnerable: float | None  # the share of all frames
    decision_microseconds: float
    decision_cartpole_steps: float
    # In a game of short levels: the share of max_frames survived, and the share of episodes that reach it.
    survived: Estimate | None = None
    cleared: Estimate | None = None
    key_changes: float | None = None  # a second, in the shooters


def summarise(results: Results, baseline: str | None = None) -> list[Summary]:
    """A Summary for each agent or group that has finished, with paired differences from `baseline`."""
    if results.kind != "bench":
        raise DanmakuError("these are not a benchmark's results; a league has rate(), and a suite .scores")
    results.check_complete()
    baseline_runs = results.baseline_runs(baseline)
    return [
        _summary(results, name, runs, None if name == baseline else baseline_runs)
        for name, runs in results.entrants.items()
    ]


def _summary(results: Results, name: str, runs: list[str], baseline: list[str] | None) -> Summary:
    game, rows, limit = describe(results.settings.env), results.episodes_of(runs), results.settings.longest
    frames, wins, timeouts = results.frames(runs), results.ended(runs, "win"), results.ended(runs, "timeout")
    shared = _shared_figures(results, runs)
    wins_difference = frames_difference = None
    if baseline:
        frames_difference = intervals.mean_difference(frames, results.frames(baseline)).within(-limit, limit)
        if game.can_win:
            wins_difference = intervals.share_difference(wins, results.ended(baseline, "win"))
    return Summary(
        name=name,
        runs=len(runs),
        episodes=results.settings.episodes,
        **shared,
        frames_iqm=intervals.interquartile_mean(frames).within(0, limit),
        wins_difference=wins_difference,
        frames_difference=frames_difference,
        median_frames=float(np.median(frames)),
        hits=float(np.mean([row.statistics["hits"] for row in rows])),
        draws=float(results.ended(runs, "draw").mean()),
        timeouts=float(timeouts.mean()),
        live_bullets=per_frame(rows, lambda row: row.statistics.get("bullet_frames")),
        invulnerable=per_frame(rows, lambda row: row.statistics.get("invulnerable_frames")),
        decision_microseconds=1e6 * (per_frame(rows, lambda row: row.seconds_per_decision * row.frames) or 0),
        decision_cartpole_steps=per_frame(rows, lambda row: row.cartpole_steps_per_decision * row.frames)
        or 0.0,
        survived=Estimate(*np.divide(shared["frames"], limit).tolist()) if game.has_levels else None,
        key_changes=key_changes_a_second(rows) if game.is_shooter else None,
    )


def on_task(suite: Results, task: str) -> dict[str, dict[str, Any]]:
    """By agent or group that has finished it, and then by name. A group's figures are means over its runs."""
    played, figures = suite.tasks[task], {}
    for name, runs in played.entrants.items():
        if name in suite.settings.entrants:  # unlike the references of a user's files
            merit = intervals.mean(played.merits(runs))
            figures[name] = {
                "score": Estimate(*played.reference.scale(np.array(merit)).tolist()),
                **_shared_figures(played, runs),
                "test_data": seen_test_data(played.trainings_of(runs), [played.settings]),
            }
    return figures


def _shared_figures(results: Results, runs: list[str]) -> dict[str, Any]:
    game = describe(results.settings.env)
    return {
        "frames": intervals.mean(results.frames(runs)).within(0, results.settings.longest),
        "cleared": intervals.share(results.ended(runs, "timeout")) if game.has_levels else None,
        "wins": intervals.share(results.ended(runs, "win")) if game.can_win else None,
    }
