"""Which episodes may be kept: those of the same settings, if a sample of them plays the same again.

An agent may read any file, so no watching of files could show a change. It is tried instead.
"""

import itertools
import reprlib
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from danmaku_agents.evaluation.result_file import load_results
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.runner import Runner
from danmaku_agents.evaluation.settings import Matchup, Settings, complete_keywords, log
from danmaku_agents.evaluation.workers.jobs import Job
from danmaku_env.core.errors import DanmakuError
from danmaku_env.version import __version__

_USERS_SAMPLE = 8  # episodes of each task, at least
_ONE_IN = 32  # or one in so many, which is fewer than a job of a large run has
_OWN_SAMPLE = 2  # our own agents read nothing but the file that the run copied


def take_over(results: Results, file: Path) -> list[str]:
    """Give the results the episodes of this file, and give the tasks that a sample would not vouch for.

    Another version of this package may play just a few of a user's patterns in another way.
    Agents that failed there get another try.
    """
    try:
        stored = load_results(file)
        if conflict := _conflict(stored, results):
            raise DanmakuError(f"{file} holds {conflict}")
    except DanmakuError as error:
        raise DanmakuError(f"{error}; choose another file, or replace it with --overwrite") from error
    results.rows, results.superseded, results.frame_skips = stored.rows, stored.superseded, stored.frame_skips
    edited = {agent for agent, now in results.fingerprints.items() if stored.fingerprints.get(agent) != now}
    _set_aside(results, edited.union(stored.unrepeatable))
    log.warning(
        "%s already holds %s of the %s episodes.", file, f"{results.played:,}", f"{results.planned:,}"
    )
    return [
        task for task, each in stored.plan.items() if each.has_own_patterns and each.version != __version__
    ]


def _conflict(stored: Results, wanted: Results) -> str:
    """Agents and tasks may join, and playing stored episodes again shows whether the version matters."""
    if (stored.kind, stored.protocol) != (wanted.kind, wanted.protocol):
        return f"the results of a {stored.kind}" + (f" ({stored.protocol})" if stored.protocol else "")
    for task, settings in stored.plan.items():
        if task not in wanted.plan:
            return f"a run with one more task ({task})"
        if difference := _difference(settings, wanted.plan[task]):
            return f"a run with other settings ({difference})"
    others = (" against ".join(filter(None, each[1:])) for each in stored.rows.keys() - set(wanted.matchups))
    return next((f"episodes of other agents too ({players})" for players in sorted(others)), "")


def _difference(stored: Settings, wanted: Settings) -> str:
    before, now = _flat(stored), _flat(wanted)
    if stored.env_id == wanted.env_id and now.keys() > before.keys():
        before |= complete_keywords(stored.env_id, stored.keywords)  # newer keywords are at their defaults
    for name in before | now:
        old, new = before.get(name), now.get(name)
        if old != new:
            if isinstance(old, dict | list) or isinstance(new, dict | list):
                return f"other {name}"
            return f"{name} {reprlib.repr(old)}, not {reprlib.repr(new)}"
    return ""


def _flat(settings: Settings) -> dict[str, Any]:
    values = asdict(settings)
    keywords: dict[str, Any] = values.pop("keywords")
    del values["version"], values["entrants"]
    return values | keywords


def _set_aside(results: Results, agents: Collection[str]) -> None:
    for agent in sorted(agents):
        if count := results.supersede(agent):
            message = "%s may no longer play as it did, so its %s episodes are set aside, to be played anew."
            log.warning(message, agent, f"{count:,}")


def check_stored(runner: Runner, in_full: Collection[str]) -> None:
    """Before the missing episodes are played. All those of the tasks `in_full` are in the sample."""
    for job, _ in _mismatches(runner, runner.results.rows, lambda _, task: task in in_full):
        _set_aside(runner.results, job.users or job.matchup.players)


def check_played(runner: Runner, jobs: list[Job], edited: set[str]) -> None:
    """After these jobs. All the episodes of agents whose code was `edited` meanwhile are in the sample."""
    results, played = runner.results, dict[Matchup, list[int]]()
    for job in (job for job in jobs if job.users):
        played.setdefault(job.matchup, []).extend(job.seeds)
    for job, seed in _mismatches(runner, played, lambda agent, _: agent in edited):
        origin = next(each for each in jobs if each.matchup == job.matchup and seed in each.seeds)
        if erratic := _unrepeatable(runner, origin):
            results.unrepeatable += erratic
            continue
        changed = edited.intersection(job.users) or job.users
        _set_aside(results, changed)
        reason = "it or its opponent" if len(changed) > 1 else "it"
        results.failures |= dict.fromkeys(changed, f"{reason} changed during the run")


def _mismatches(
    runner: Runner, seeds: Mapping[Matchup, Collection[int]], in_full: Callable[[str, str], bool]
) -> Iterator[tuple[Job, int]]:
    """Play an even sample of these for each agent and task, and yield each job with a seed that differs."""
    results = runner.results
    for (agent, source), task in itertools.product(results.sources.items(), results.plan):
        theirs = [each for each in seeds if each.task == task and agent in each.players]
        episodes = [
            (each, seed)
            for each in theirs
            for seed in sorted(results.rows.get(each, {}).keys() & seeds[each])
        ]
        count = max(_USERS_SAMPLE, len(episodes) // _ONE_IN) if source.runs_user_code else _OWN_SAMPLE
        if not in_full(agent, task) and count < len(episodes):
            episodes = [episodes[index] for index in np.linspace(0, len(episodes) - 1, count, dtype=int)]
        for job in runner.jobs({each: [seed for at, seed in episodes if at == each] for each in theirs}):
            stored = results.rows.get(job.matchup)  # the caller may have set them aside since the last job
            if stored and job.matchup.players.isdisjoint(results.unrepeatable):
                differing = [
                    row.seed for row in runner.episodes_of(job) if not row.played_as(stored[row.seed])
                ]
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
