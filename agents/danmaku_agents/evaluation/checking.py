"""The rule for an agent that has changed: play a sample again, and on a mismatch set its episodes aside.

An agent may read any file, so no watching of files could show a change. It is tried instead.
"""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace

import numpy as np

from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.runner import Runner
from danmaku_agents.evaluation.settings import Matchup, log
from danmaku_agents.evaluation.workers.jobs import Job

_USERS_SAMPLE = 8  # episodes of each task, at least
_ONE_IN = 32  # or one in so many, which is fewer than a job of a large run has
_OWN_SAMPLE = 2  # our own agents read nothing but the file that the run copied


def set_aside(results: Results, agents: Collection[str]) -> None:
    for agent in sorted(agents):
        if count := results.supersede(agent):
            message = "%s may no longer play as it did, so its %s episodes are set aside, to be played anew."
            log.warning(message, agent, f"{count:,}")


def check_stored(runner: Runner, in_full: Collection[str]) -> None:
    """Before the missing episodes are played. All those of the tasks `in_full` are in the sample."""
    results = runner.results
    for agent in results.sources:
        for task in results.plan:
            for job, _ in _mismatches(runner, agent, task, results.rows, task in in_full):
                set_aside(results, job.users or job.matchup.players)


def check_played(runner: Runner, jobs: list[Job], edited: set[str]) -> None:
    """After these jobs. All the episodes of agents whose code was `edited` meanwhile are in the sample."""
    results, played = runner.results, dict[Matchup, list[int]]()
    for job in jobs:
        played.setdefault(job.matchup, []).extend(job.seeds)
    for agent in (name for name, source in results.sources.items() if source.runs_user_code):
        for task in results.plan:
            for job, seed in _mismatches(runner, agent, task, played, agent in edited):
                origin = next(each for each in jobs if each.matchup == job.matchup and seed in each.seeds)
                if erratic := _unrepeatable(runner, origin):
                    results.unrepeatable += erratic
                    continue
                changed = edited.intersection(job.users) or job.users
                set_aside(results, changed)
                reason = "it or its opponent" if len(changed) > 1 else "it"
                results.failures |= dict.fromkeys(changed, f"{reason} changed during the run")


def _mismatches(
    runner: Runner, agent: str, task: str, seeds: Mapping[Matchup, Collection[int]], in_full: bool
) -> Iterator[tuple[Job, int]]:
    """Play an even sample of its episodes among these, and yield each job with a seed that differs."""
    results = runner.results
    theirs = [each for each in seeds if each.task == task and agent in each.players]
    episodes = [
        (each, seed) for each in theirs for seed in sorted(seeds[each]) if seed in results.rows.get(each, ())
    ]
    count = (
        max(_USERS_SAMPLE, len(episodes) // _ONE_IN) if results.sources[agent].runs_user_code else _OWN_SAMPLE
    )
    if not in_full and count < len(episodes):
        episodes = [episodes[index] for index in np.linspace(0, len(episodes) - 1, count, dtype=int)]
    for job in runner.jobs({each: [seed for at, seed in episodes if at == each] for each in theirs}):
        stored = results.rows.get(job.matchup)  # the caller may have set them aside since the last job
        if stored and job.matchup.players.isdisjoint(results.unrepeatable):
            differing = [row.seed for row in runner.episodes_of(job) if not row.played_as(stored[row.seed])]
            yield from ((job, seed) for seed in differing[:1])


def _unrepeatable(runner: Runner, origin: Job) -> list[str]:
    """Those for whom a mismatch shows no change: they draw by chance, or round by the size of the batch."""

    def ways_of(job: Job) -> set[tuple[int, str]]:
        """Loaded once, the players play each seed twice."""
        return {(row.seed, row.keys_digest) for row in runner.episodes_of(replace(job, seeds=job.seeds * 2))}

    ways, stored = ways_of(origin), runner.results.rows[origin.matchup].values()
    if len(ways) == len(origin.seeds) and not ways <= {(row.seed, row.keys_digest) for row in stored}:
        return []
    alone = [replace(origin, players=(each,)) for each in origin.players] if len(origin.users) > 1 else []
    by_themselves = [job.users[0] for job in alone if len(ways_of(job)) > len(job.seeds)]
    return by_themselves or origin.users
