"""Going on from a result file, and keeping other runs from overwriting it."""

import reprlib
from dataclasses import asdict
from pathlib import Path
from typing import Any

from danmaku_agents.evaluation.results import Results, load_results
from danmaku_agents.evaluation.settings import Settings, log
from danmaku_agents.evaluation.workers.agent_files import fingerprint
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import check_writable

_WAY_OUT = "choose another file, or replace it with --overwrite"


def starting_point(settings: Settings, out: Path | None, overwrite: bool) -> Results:
    """What `out` already holds of this run. Agents that failed there get another try."""
    fresh = Results(settings, {agent: fingerprint(agent) for agent in settings.players})
    if out is None:
        return fresh
    check_writable(out)
    if overwrite or not out.exists() or out.stat().st_size == 0:
        return fresh
    try:
        stored = load_results(out)
    except DanmakuError as error:
        raise DanmakuError(f"{error}; {_WAY_OUT}") from error
    difference = _difference(_flat(stored.settings), _flat(settings))
    if difference:
        raise DanmakuError(f"{out} holds a run with other settings ({difference}); {_WAY_OUT}")
    for agent in settings.players:
        changed = stored.fingerprints.get(agent) != fresh.fingerprints[agent]
        if changed and any(agent in pairing for pairing in stored.rows):
            raise DanmakuError(f"{out} holds episodes of {agent} from before its files changed; {_WAY_OUT}")
    fresh.rows, fresh.costs = stored.rows, stored.costs
    kept, total = len(fresh.episodes), len(settings.pairings) * settings.episodes
    log.warning("%s already holds %s of the %s episodes.", out, f"{kept:,}", f"{total:,}")
    return fresh


def _flat(settings: Settings) -> dict[str, Any]:
    values = asdict(settings)
    values["agents"] = values.pop("entrants")
    keywords: dict[str, Any] = values.pop("keywords")
    return values | keywords


def _difference(stored: dict[str, Any], wanted: dict[str, Any]) -> str:
    for name in stored | wanted:
        before, now = stored.get(name), wanted.get(name)
        if before != now:
            if isinstance(before, dict | list) or isinstance(now, dict | list):
                return f"other {name}"
            return f"{name} {reprlib.repr(before)}, not {reprlib.repr(now)}"
    return ""
