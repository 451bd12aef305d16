"""The table of episodes that a benchmark, a league or a suite fills. A benchmark is a suite of one task."""

import math
import os
import pkgutil
from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import numpy as np

from danmaku_agents.evaluation.disclosure import help_had, seen_test_data
from danmaku_agents.evaluation.play import Episode, key_changes_a_second
from danmaku_agents.evaluation.settings import Matchup, Settings
from danmaku_agents.evaluation.standard.protocol import ONE, PATTERNS_TASK, ZERO, Reference
from danmaku_agents.evaluation.statistics import intervals
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.loading.source import Source
from danmaku_agents.policies.provenance import Training
from danmaku_env.core.arrays import Floats
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.games import describe


@dataclass(frozen=True)
class Score:
    """`value` and its 95% interval are those of the `mean` over runs and tasks."""

    value: float
    low: float
    high: float
    runs: int
    mean: Estimate
    iqm: Estimate  # the interquartile mean of every run's score on every task
    cleared: Estimate | None  # the share of Barrage's levels that it survived to the end
    key_changes: float | None  # a second
    help: str  # such as a teacher or shaping
    test_data: str  # what it has seen of it in training
    wins: Estimate | None = None  # the share of the duels

    @property
    def estimate(self) -> Estimate:
        return Estimate(self.value, self.low, self.high)


class _Scores(dict[str, Score]):
    failures: dict[str, str]

    def __missing__(self, name: str) -> Score:
        reasons = "".join(f"; {agent} failed: {why}" for agent, why in self.failures.items())
        raise KeyError(f"{name} has no score{reasons}")


@dataclass
class Results:
    plan: dict[str, Settings] = field(repr=False)  # by task; a benchmark or a league has one, named ""
    protocol: str | None = None  # of a suite
    references: dict[str, Reference] = field(default_factory=dict, repr=False)  # by task, unless played
    rows: dict[Matchup, dict[int, Episode]] = field(default_factory=dict, repr=False)  # by seed
    superseded: list[Episode] = field(default_factory=list, repr=False)  # perhaps of another version
    left_out: dict[str, str] = field(default_factory=dict)  # the reason, by BulletML file
    # The rest is by agent.
    fingerprints: dict[str, str] = field(default_factory=dict)  # of its code and weights
    failures: dict[str, str] = field(default_factory=dict)  # the reason
    frame_skips: dict[str, int] = field(default_factory=dict)
    unrepeatable: list[str] = field(default_factory=list)  # those that play one seed in several ways
    training: dict[str, Training] = field(default_factory=dict, compare=False, repr=False)  # if it learnt
    sources: dict[str, Source] = field(default_factory=dict, compare=False, repr=False)  # no file holds them

    @property
    def settings(self) -> Settings:
        """Of the first task."""
        return next(iter(self.plan.values()))

    @property
    def kind(self) -> str:
        return "suite" if self.protocol else self.settings.kind

    @property
    def tasks(self) -> dict[str, "Results"]:
        """Each task as a benchmark of its own, on the same table."""
        return {task: replace(self, plan={task: each}, protocol=None) for task, each in self.plan.items()}

    @property
    def scored_tasks(self) -> dict[str, "Results"]:
        return {task: each for task, each in self.tasks.items() if task != PATTERNS_TASK or not self.protocol}

    @property
    def matchups(self) -> list[Matchup]:
        return [Matchup(task, *pairing) for task, each in self.plan.items() for pairing in each.pairings]

    @property
    def episodes(self) -> list[Episode]:
        """Every row, in the order of the tasks, agents and seeds. A failed agent's are among them."""
        played = (self.rows.get(matchup, {}) for matchup in self.matchups)
        return [rows[seed] for rows in played for seed in sorted(rows)]

    @property
    def played(self) -> int:
        return sum(len(self.rows.get(matchup, ())) for matchup in self.matchups)

    @property
    def planned(self) -> int:
        """The number of episodes in the end, if no more agents fail."""
        return self.played + sum(map(len, self.missing().values()))

    @property
    def entrants(self) -> dict[str, list[str]]:
        """Those with all their episodes. The first to end are the shortest, and part of a group flatters."""
        scored = self.scored_tasks
        short = [matchup for matchup in self.unfinished() if matchup.task in scored]
        unfinished = {matchup.agent for matchup in short}
        if self.kind == "league":
            unfinished = set()
            while blamed := Counter(each for pair in short for each in pair[1:] if each in self.failures):
                [(worst, _)] = blamed.most_common(1)
                unfinished.add(str(worst))
                short = [matchup for matchup in short if worst not in matchup.players]
            unfinished = unfinished.union(*(matchup.players for matchup in short))
        whole = {name: runs for name, runs in self.settings.entrants.items() if unfinished.isdisjoint(runs)}
        return whole if len(whole) > 1 or self.kind != "league" else {}

    def unfinished(self) -> list[Matchup]:
        return [
            each for each in self.matchups if len(self.rows.get(each, ())) < self.plan[each.task].episodes
        ]

    def missing(self) -> dict[Matchup, list[int]]:
        """The seeds that are still to be played, by those who have not failed."""
        return {
            matchup: [
                seed for seed in self.plan[matchup.task].seeds if seed not in self.rows.get(matchup, ())
            ]
            for matchup in self.unfinished()
            if matchup.players.isdisjoint(self.failures)
        }

    def check_complete(self) -> None:
        if self.missing():
            raise DanmakuError("this run is unfinished, and short episodes end first; run it again to go on")

    def add(self, episode: Episode) -> None:
        self.rows.setdefault(episode.matchup, {}).setdefault(episode.seed, episode)

    def supersede(self, agent: str) -> int:
        """Set its episodes aside, to be played again, and give their number. The file keeps them apart."""
        theirs = [matchup for matchup in self.rows if agent in matchup.players]
        rows = [row for matchup in theirs for row in self.rows.pop(matchup).values()]
        self.superseded += rows
        return len(rows)

    def episodes_of(self, runs: Collection[str]) -> list[Episode]:
        """Those of these agents, in the tasks that they have finished."""
        short = set(self.unfinished())
        theirs = (each for each in self.matchups if each.agent in runs and each not in short)
        return [self.rows[each][seed] for each in theirs for seed in self.plan[each.task].seeds]

    def trainings_of(self, runs: Collection[str]) -> list[Training]:
        return [self.training[run] for run in runs if run in self.training]

    def baseline_runs(self, baseline: str | None) -> list[str] | None:
        """None if there is no baseline, or if it has failed."""
        if baseline is None:
            return None
        return self.entrants.get(check_name("baseline", baseline, self.settings.entrants))

    def table(self, runs: list[str], figure: Callable[[Episode], float]) -> Floats:
        """A figure of each episode of a benchmark, as runs by seeds."""
        [(task, settings)] = self.plan.items()
        played = (self.rows[Matchup(task, run, settings.opponent)] for run in runs)
        return np.array([[figure(rows[seed]) for seed in settings.seeds] for rows in played], np.float64)

    def frames(self, runs: list[str]) -> Floats:
        return self.table(runs, lambda row: row.frames)

    def ended(self, runs: list[str], outcome: str) -> Floats:
        return self.table(runs, lambda row: row.outcome == outcome)

    def merits(self, runs: list[str]) -> Floats:
        """The frames survived. In a duel, those to spare: the frames left, which count against a loser."""
        if not describe(self.settings.env).is_duel:
            return self.frames(runs)
        signs = self.ended(runs, "win") - self.ended(runs, "loss")
        return signs * (self.settings.longest - self.frames(runs))

    @property
    def reference(self) -> Reference:
        """Of one task of a suite. It is NaN until random and planner have finished, if it plays them."""
        [task] = self.plan
        if task in self.references:
            return self.references[task]
        if len(self.episodes_of([ZERO, ONE])) < 2 * self.settings.episodes:
            return Reference(math.nan, math.nan)
        return Reference(*self.merits([ZERO, ONE]).mean(axis=1).tolist())

    def scaled(self, runs: list[str]) -> list[Floats]:
        """For each scored task, the episodes' scores as runs by seeds."""
        return [task.reference.scale(task.merits(runs)) for task in self.scored_tasks.values()]

    def matrix(self, name: str) -> Floats:
        """An agent's or group's scores in a suite, as runs by tasks, which is what rliable takes."""
        return intervals.run_means(
            self.scaled(self.entrants[check_name("agent or group", name, self.entrants)])
        )

    @property
    def scores(self) -> dict[str, Score]:
        """Of a suite, by agent or group."""
        if self.protocol is None:
            raise DanmakuError("only a suite has scores; a benchmark has summarise(), and a league rate()")
        for task in self.scored_tasks.values():
            task.check_complete()
        scores = _Scores({name: self.score_of(runs) for name, runs in self.entrants.items()})
        scores.failures = self.failures
        return scores

    def score_of(self, runs: list[str]) -> Score:
        tasks, trainings = self.scored_tasks.values(), self.trainings_of(runs)
        mean, iqm = intervals.over_tasks(self.scaled(runs))
        cleared = [task.ended(runs, "timeout") for task in tasks if describe(task.settings.env).has_levels]
        wins = [task.ended(runs, "win") for task in tasks if describe(task.settings.env).can_win]
        return Score(
            *mean,
            runs=len(runs),
            mean=mean,
            iqm=iqm,
            cleared=intervals.share(np.hstack(cleared)) if cleared else None,
            key_changes=key_changes_a_second([row for task in tasks for row in task.episodes_of(runs)]),
            help=help_had(trainings),
            test_data=seen_test_data(trainings, [task.settings for task in tasks]),
            wins=intervals.share(np.hstack(wins)) if wins else None,
        )

    # Files and reports are functions of results, so these two shortcuts import them on use.

    def save(self, path: str | os.PathLike[str]) -> None:
        from danmaku_agents.evaluation.result_file import save_results

        save_results(self, path)

    def _repr_html_(self) -> str | None:
        report = pkgutil.resolve_name(f"danmaku_agents.evaluation:{self.kind.title()}Report")
        return None if self.missing() else report(self)._repr_html_()


SuiteResults: TypeAlias = Results
