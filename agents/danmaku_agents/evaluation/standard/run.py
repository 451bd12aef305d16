"""Playing the suite, and making its reference values."""

import json
import os
from pathlib import Path

from danmaku_agents.evaluation.entrants import Agents, Entrants, Groups
from danmaku_agents.evaluation.execution import complete
from danmaku_agents.evaluation.run import episodes_for, unplayed
from danmaku_agents.evaluation.runner import Workers
from danmaku_agents.evaluation.standard import protocol
from danmaku_agents.evaluation.standard.protocol import GAME, ONE, ZERO
from danmaku_agents.evaluation.standard.results import SuiteResults, load_suite
from danmaku_agents.loading.sources import source_of
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import replacing

_CHECKED_EPISODES = 4  # of each task, kept with the reference values so that a test can play them again


def suite(
    agents: Agents = (),
    *,
    groups: Groups | None = None,
    patterns: str | os.PathLike[str] | None = None,
    human: bool = False,
    workers: Workers | int | None = None,
    out: str | os.PathLike[str] | None = None,
    overwrite: bool = False,
    progress: bool = False,
    own_references: bool = False,
) -> SuiteResults:
    """Play each AGENT on the tasks of `standard-v1`. The other arguments are those of `bench`.

    `patterns` is a folder of BulletML files: one more task, which is no part of the score.
    `human` plays the protocol `human-v1`: the same tasks with a delay on the keys and a hold on each move.
    With `own_references`, random and planner are played too, and stand in for the shipped values.
    """
    entrants = Entrants(agents, groups)
    if own_references:
        entrants.runs = _with_references(entrants, "{}")
    if not entrants.runs:
        raise DanmakuError("name the agents to score, such as reflex or a run folder")
    name = protocol.HUMAN if human else protocol.NAME
    limits = protocol.LIMITS[name]
    tasks = {
        label: unplayed("bench", GAME, task.keywords | limits, entrants.runs, task.seed, protocol.EPISODES)
        for label, task in protocol.TASKS.items()
    }
    if patterns is not None:
        keywords = protocol.PATTERNS_KEYWORDS | limits | {"patterns": os.fspath(patterns)}
        episodes = episodes_for(GAME, keywords, protocol.EPISODES)
        everyone = _with_references(entrants, "{} (reference)")
        tasks[protocol.PATTERNS_TASK] = unplayed("bench", GAME, keywords, everyone, 0, episodes)
    results = SuiteResults(tasks, {} if own_references else protocol.shipped_references(name), name)
    complete(results, entrants.sources, load_suite, workers, out, overwrite, progress)
    return results


def _with_references(entrants: Entrants, label: str) -> dict[str, list[str]]:
    lacking = [agent for agent in (ZERO, ONE) if agent not in entrants.sources]
    entrants.sources |= {agent: source_of(agent) for agent in lacking}
    return entrants.runs | {label.format(agent): [agent] for agent in lacking}


def save_references(results: SuiteResults, path: Path) -> None:
    """Write what random and planner did in these results, in the form that ships with the protocol."""
    if failed := sorted(results.failures.keys() & {ZERO, ONE}):
        raise DanmakuError(f"{path} is not written, because {' and '.join(failed)} failed")
    tasks = {}
    for name in results.scored_tasks:
        played = results.tasks[name]
        seeds = played.settings.seeds[:_CHECKED_EPISODES]
        tasks[name] = {
            agent: {
                "frames": frames,
                "first_keys_digests": [played.rows[agent, None][seed].keys_digest for seed in seeds],
            }
            for agent, frames in results.reference(name)._asdict().items()
        }
    document = {"protocol": results.protocol, "episodes": protocol.EPISODES, "tasks": tasks}
    with replacing(path) as draft:
        draft.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")
