"""Whether agents still play as their rows say. No watching of files could show that, so it is tried."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from danmaku_agents.evaluation.results import Row
from danmaku_agents.evaluation.runner import Runner
from danmaku_agents.evaluation.settings import Pairing
from danmaku_agents.evaluation.workers.jobs import Job
from danmaku_agents.loading.source import Source

_USERS_SAMPLE = 8  # episodes of each task, at least
_ONE_IN = 32  # or one in so many, which is fewer than a job of a large run has
_OWN_SAMPLE = 2  # our own agents read nothing but the file that the run copied


def check_new_rows(runner: Runner, jobs: list[Job], edited: set[str]) -> None:
    """One process plays a sample of these jobs again. If it sends the same keys, they are of one version.

    All the episodes of agents whose code has been `edited` meanwhile are played again.
    """
    new: dict[str, dict[Pairing, set[int]]] = {task: {} for task in runner.tasks}
    for job in jobs:
        new[job.task].setdefault(job.pairing, set()).update(job.seeds)
    for source in (each for each in runner.sources.values() if each.runs_user_code):
        for task, seeds in new.items():
            for job, seed in differences(runner, source, task, seeds, whole=source.name in edited):
                known = edited.intersection(job.users)
                if not known and (
                    erratic := unrepeatable(runner, job) or _by_origin(runner, job, seed, jobs)
                ):
                    for results in runner.tasks.values():
                        results.unrepeatable += erratic
                else:
                    _disown(runner, known or job.users, new)


def differences(
    runner: Runner, source: Source, task: str, seeds: Mapping[Pairing, Collection[int]], whole: bool
) -> Iterator[tuple[Job, int]]:
    """Play some of this agent's episodes among these again, and yield each job with a seed that differs.

    They are evenly spread, and so come from each of the jobs that played them.
    """
    episodes = [(pair, seed) for pair, each in seeds.items() if source.name in pair for seed in sorted(each)]
    count = max(_USERS_SAMPLE, len(episodes) // _ONE_IN) if source.runs_user_code else _OWN_SAMPLE
    if not whole and count < len(episodes):
        episodes = [episodes[index] for index in np.linspace(0, len(episodes) - 1, count, dtype=int)]
    results = runner.tasks[task]
    for pairing in dict.fromkeys(pair for pair, _ in episodes):
        rows = results.rows.get(pairing, {})  # the caller may have taken some away since the last job
        job = runner.job(task, pairing, [seed for pair, seed in episodes if pair == pairing and seed in rows])
        is_due = job.seeds and runner.can_play(job) and set(results.unrepeatable).isdisjoint(pairing)
        if is_due and (seed := _differing_seed(runner, job)) is not None:
            yield job, seed


def unrepeatable(runner: Runner, job: Job) -> list[str]:
    """The players that, loaded once, play these seeds in two ways. In a league each is tried by itself."""
    trials = [replace(job, players=(each,)) for each in job.players] if job.in_league else [job]
    return [name for each in trials if each.users and _varies(runner, each) for name in each.users]


def _by_origin(runner: Runner, job: Job, seed: int, jobs: Iterable[Job]) -> list[str]:
    """Rounding may follow the size of a batch, and a rare chance may not show in a few episodes."""
    origin = next(
        each for each in jobs if (each.task, each.pairing) == (job.task, job.pairing) and seed in each.seeds
    )
    return origin.users if _differing_seed(runner, origin) is None or _varies(runner, origin) else []


def _differing_seed(runner: Runner, job: Job) -> int | None:
    stored = runner.tasks[job.task].rows[job.pairing]
    return next((row.seed for row in runner.rows_of(job) if not row.played_as(stored[row.seed])), None)


def _varies(runner: Runner, job: Job) -> bool:
    first: dict[int, Row] = {}
    rows = runner.rows_of(replace(job, twice=True))
    return not all(row.played_as(first.setdefault(row.seed, row)) for row in rows)


def _disown(runner: Runner, agents: Collection[str], new: Mapping[str, dict[Pairing, set[int]]]) -> None:
    for agent in agents:
        who = " or ".join(["it", *(other for other in agents if other != agent)])
        for task, results in runner.tasks.items():
            if theirs := {pairing: seeds for pairing, seeds in new[task].items() if agent in pairing}:
                results.supersede(theirs)
                results.failures[agent] = f"{who} changed during the run, which may have mixed two versions"
