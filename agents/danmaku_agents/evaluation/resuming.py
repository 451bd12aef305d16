"""Going on from a result file."""

import reprlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from danmaku_agents.evaluation.checking import set_aside
from danmaku_agents.evaluation.result_file import load_results
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.settings import Settings, complete_keywords, log
from danmaku_env.core.errors import DanmakuError
from danmaku_env.version import __version__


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
    set_aside(results, edited.union(stored.unrepeatable))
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
