"""A benchmark's figures for each agent or group."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from danmaku_agents.evaluation.results import Cost, Results, Row
from danmaku_agents.evaluation.statistics import intervals
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_env.core.arrays import Floats
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.games import describe

_FRAMES_A_SECOND = 60  # in the shooters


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
    if results.settings.kind != "bench":
        raise DanmakuError("these are a league's results; rate() gives its standings")
    results.check_complete()
    if baseline is not None:
        check_name("baseline", baseline, results.settings.entrants)
    scores = {name: _Scores(results, runs) for name, runs in results.entrants.items()}
    reference = None if baseline is None else scores.get(baseline)
    return [each.summary(name, None if each is reference else reference) for name, each in scores.items()]


def key_changes_a_second(rows: Sequence[Row]) -> float | None:
    counts = [row.key_changes for row in rows if row.key_changes is not None]
    frames = sum(row.frames for row in rows)
    return _FRAMES_A_SECOND * sum(counts) / frames if frames and len(counts) == len(rows) else None


def _within(estimate: Estimate, least: float, most: float) -> Estimate:
    """A few episodes give an interval that reaches past what is possible."""
    return Estimate(*np.clip(estimate, least, most).tolist())


class _Scores:
    """One entrant's rows, as runs by seeds."""

    def __init__(self, results: Results, runs: list[str]) -> None:
        settings = results.settings
        self._rows = [row for run in runs for row in results.rows[run, settings.opponent].values()]
        self._table = functools.partial(results.table, runs)
        self._costs = [results.costs.get(run, Cost()) for run in runs]
        self._game = describe(settings.env)
        self._limit = settings.keywords.get("max_frames") or settings.keywords.get("max_steps") or np.inf
        self.frames = self._table(lambda row: row.frames)
        self.wins = self._outcomes("win")

    def summary(self, name: str, baseline: "_Scores | None") -> Summary:
        decisions = max(1, sum(cost.decisions for cost in self._costs))
        frames = _within(intervals.mean(self.frames), 0, self._limit)
        return Summary(
            name=name,
            runs=self.frames.shape[0],
            episodes=self.frames.shape[1],
            wins=intervals.share(self.wins) if self._game.can_win else None,
            frames=frames,
            frames_iqm=_within(intervals.interquartile_mean(self.frames), 0, self._limit),
            wins_difference=(
                intervals.share_difference(self.wins, baseline.wins)
                if baseline and self._game.can_win
                else None
            ),
            frames_difference=(
                _within(intervals.mean_difference(self.frames, baseline.frames), -self._limit, self._limit)
                if baseline
                else None
            ),
            median_frames=float(np.median(self.frames)),
            hits=float(self._table(lambda row: row.statistics["hits"]).mean()),
            draws=float(self._outcomes("draw").mean()),
            timeouts=float(self._outcomes("timeout").mean()),
            live_bullets=self._per_frame("bullet_frames"),
            invulnerable=self._per_frame("invulnerable_frames"),
            decision_microseconds=1e6 * sum(cost.seconds for cost in self._costs) / decisions,
            decision_cartpole_steps=sum(cost.cartpole_steps for cost in self._costs) / decisions,
            survived=Estimate(*np.divide(frames, self._limit).tolist()) if self._game.has_levels else None,
            cleared=intervals.share(self._outcomes("timeout")) if self._game.has_levels else None,
            key_changes=key_changes_a_second(self._rows) if self._game.is_shooter else None,
        )

    def _outcomes(self, outcome: str) -> Floats:
        return self._table(lambda row: row.outcome == outcome)

    def _per_frame(self, statistic: str) -> float | None:
        if not all(statistic in row.statistics for row in self._rows):
            return None
        return float(self._table(lambda row: row.statistics[statistic]).sum() / max(self.frames.sum(), 1))


def frames_by_level(results: Results, runs: list[str]) -> dict[int, list[int]]:
    """The lengths of these agents' episodes, by level. With BulletML files, a level is a file."""
    lengths: dict[int, list[int]] = {}
    for run in runs:
        for row in results.rows[run, results.settings.opponent].values():
            lengths.setdefault(int(row.statistics["level"]), []).append(row.frames)
    return lengths
