"""The JSON file of benchmarks, leagues and suites, its earlier format, and a protocol's references."""

import json
import math
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any

from danmaku_agents.evaluation.play import Episode
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.settings import Settings, content_digest
from danmaku_agents.evaluation.standard.protocol import ONE, PATTERNS_TASK, ZERO, Reference, proved_share
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.evaluation.statistics.summary import on_task
from danmaku_agents.loading.catalogue import BASELINES
from danmaku_agents.policies.provenance import stored_training
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import check_output, read_text, replacing
from danmaku_env.games import describe_stored

FORMAT = 2
MAX_FILE_BYTES = 2**30
_CHECKED_EPISODES = 4  # of each task, kept with the reference values so that a test can play them again
_OUTCOMES = ("win", "loss", "draw", "timeout")
# Timings differ between runs, so rows leave them to `costs`, which has each agent's totals under these keys.
_TIMINGS = {"seconds": "seconds_per_decision", "cartpole_steps": "cartpole_steps_per_decision"}


def save_results(results: Results, path: str | os.PathLike[str]) -> None:
    """A row to a line, so that the file reads and compares well."""
    check_output(path, ".json")
    head = {
        "format": FORMAT,
        "complete": not results.unfinished(),
        **(_suite_head(results) if results.protocol else _task_head(results)),
        "training": {agent: asdict(each) for agent, each in results.training.items()},
    }
    parts = "".join(f"{json.dumps(key)}: {json.dumps(value)},\n" for key, value in head.items())
    lines = ",\n".join(json.dumps(_row(each, results.protocol is not None)) for each in results.episodes)
    with replacing(path) as draft:
        draft.write_text(f'{{\n{parts}"episodes": [\n{lines}\n]\n}}\n', encoding="utf-8")


def _row(episode: Episode, with_task: bool = False) -> dict[str, Any]:
    left_out = ("task", *_TIMINGS.values())
    known = {key: value for key, value in vars(episode).items() if value is not None and key not in left_out}
    task = {"task": episode.task} if with_task else {}
    return task | {"agent": episode.agent, "opponent": episode.opponent} | known


def _task_head(results: Results) -> dict[str, Any]:
    settings, costs = results.settings, dict[str, dict[str, float]]()
    for row in results.episodes:
        cost = costs.setdefault(row.agent, dict.fromkeys(("decisions", *_TIMINGS), 0))
        cost["decisions"] += row.frames
        for total, timing in _TIMINGS.items():
            cost[total] += getattr(row, timing) * row.frames
    return {
        "settings": asdict(settings) | {"env": settings.env},
        "fingerprints": results.fingerprints,
        "frame_skips": results.frame_skips,
        "unrepeatable": results.unrepeatable,
        "left_out": results.left_out if settings.has_own_patterns else {},
        "failures": results.failures,
        "costs": costs,
        "superseded": [_row(row) for row in results.superseded if row.task in results.plan],
    }


def _suite_head(results: Results) -> dict[str, Any]:
    tasks = {}
    for name, task in results.tasks.items():
        figures = on_task(results, name)
        tasks[name] = _plain(
            {"scored": name != PATTERNS_TASK, "reference": task.reference, "results": figures}
        )
        if name == PATTERNS_TASK:
            texts = task.settings.keywords["patterns"]
            tasks[name] |= {"files": len(texts), "digest": content_digest(texts)}
        tasks[name] |= _task_head(task)
    return {
        "protocol": results.protocol,
        "version": results.settings.version,
        "scores": {
            name: _plain(vars(results.score_of(runs)) | {"matrix": results.matrix(name).tolist()})
            for name, runs in results.entrants.items()
        },
        "proved": proved_share(results.protocol),
        "failures": results.failures,
        "tasks": tasks,
    }


def _plain(value: Any) -> Any:
    """With names for an Estimate's numbers, and null for NaN, which JSON does not have."""
    if isinstance(value, Estimate | Reference):
        value = value._asdict()
    if isinstance(value, list):
        return [_plain(each) for each in value]
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    return None if isinstance(value, float) and math.isnan(value) else value


def save_references(results: Results, path: Path) -> None:
    """What random and planner did in the results of a suite."""
    if failed := sorted(results.failures.keys() & {ZERO, ONE}):
        raise DanmakuError(f"{path} is not written, because {' and '.join(failed)} failed")
    tasks = {
        name: {
            agent: {
                "frames": frames,
                "first_keys_digests": [
                    row.keys_digest for row in task.episodes_of([agent])[:_CHECKED_EPISODES]
                ],
            }
            for agent, frames in task.reference._asdict().items()
        }
        for name, task in results.scored_tasks.items()
    }
    document = {"protocol": results.protocol, "episodes": results.settings.episodes, "tasks": tasks}
    with replacing(path) as draft:
        draft.write_text(json.dumps(document, indent=1) + "\n", encoding="utf-8")


def load_results(path: str | os.PathLike[str]) -> Results:
    """Read the result file of a benchmark, a league or a suite."""
    text = read_text(path, MAX_FILE_BYTES)
    try:
        stored = json.loads(text)
        if stored["format"] > FORMAT:
            raise DanmakuError(f"result format {stored['format']} is newer than this danmaku-env; upgrade it")
        return _parsed(stored)
    except DanmakuError as error:
        raise DanmakuError(f"{path}: {error}") from error
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError) as error:
        raise DanmakuError(f"{path}: not a result file, or a damaged one") from error


def load_suite(path: str | os.PathLike[str]) -> Results:
    """`load_results`, for a file that must be a suite's."""
    results = load_results(path)
    if results.protocol is None:
        raise DanmakuError(f"{path}: holds the results of a benchmark or a league")
    return results


def _parsed(stored: dict[str, Any]) -> Results:
    results, heads = Results({}, stored.get("protocol")), stored.get("tasks") or {"": stored}
    if stored["format"] == 1:
        _migrate_format_1(stored, list(heads.values()))
    results.training = {
        agent: stored_training(_corrected(facts)) for agent, facts in stored["training"].items()
    }
    for task, head in heads.items():
        stated = {name: value for name, value in head["settings"].items() if name != "env"}
        stated["env_id"] = describe_stored(stated["env_id"]).id
        results.plan[task] = Settings(**stated)
        if task != PATTERNS_TASK and head.get("reference", {}).get(ONE) is not None:
            results.references[task] = Reference(
                float(head["reference"][ZERO]), float(head["reference"][ONE])
            )
        for name in ("fingerprints", "frame_skips", "left_out", "failures"):
            getattr(results, name).update(head[name])
        results.unrepeatable = list(dict.fromkeys([*results.unrepeatable, *head["unrepeatable"]]))
        results.superseded += [Episode(**values, task=task) for values in head["superseded"]]
    matchups = set(results.matchups)
    for values in stored["episodes"]:
        cost = heads[values.get("task", "")]["costs"].get(values["agent"], {})
        timings = {name: cost.get(key, 0) / (cost.get("decisions") or 1) for key, name in _TIMINGS.items()}
        row = Episode(**values, **timings)
        if row.matchup not in matchups or not _is_sound(row, results.plan[row.task]):
            raise ValueError(f"a row that does not belong: {row}")
        results.add(row)
    return results


def _migrate_format_1(stored: dict[str, Any], heads: list[dict[str, Any]]) -> None:
    """It named the game without its version, and knew the training of fewer agents."""
    training = stored.setdefault("training", {})
    for head in heads:
        head["settings"]["env_id"] = head["settings"]["env"]
        head |= {"frame_skips": {}, "unrepeatable": [], "left_out": {}, "superseded": []}
        for agent in head["fingerprints"].keys() - BASELINES.keys():
            training.setdefault(agent, {})


def _corrected(facts: dict[str, Any]) -> dict[str, Any]:
    """Before files named `limits`, they said "none" of users' models and of the network for entities too."""
    if "limits" in facts:
        return facts
    is_users = facts.get("prior") is None and not facts.get("started_from")
    if is_users or facts["track"] == "entities":
        facts["hand_made_input"] = facts.get("hand_made_input") or None
    return facts | ({"complete": False} if is_users else {})


def _is_sound(row: Episode, settings: Settings) -> bool:
    places = [hit[axis] for hit in row.hit_log or () for axis in "xy"]
    return (
        isinstance(row.seed, int)
        and row.seed in settings.seeds
        and isinstance(row.frames, int)
        and row.frames >= 0
        and row.outcome in _OUTCOMES
        and isinstance(row.key_changes, int | None)
        and "hits" in row.statistics
        and all(isinstance(hit["source"], str) for hit in row.hit_log or ())
        and all(
            isinstance(number, int | float)
            for number in (*row.statistics.values(), *(row.sources_met or {}).values(), *places)
        )
    )
