"""Going on from a result file, and keeping other runs from overwriting it."""

import reprlib
from collections.abc import Callable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.settings import Settings, complete_keywords, log
from danmaku_agents.evaluation.workers.agent_files import plays_alike_in_every_version
from danmaku_agents.evaluation.workers.digests import digest_of
from danmaku_env.core.errors import DanmakuError

_WAY_OUT = "choose another file, or replace it with --overwrite"


def go_on_from(
    out: Path, load: Callable[[Path], Mapping[str, Results]], tasks: Mapping[str, Results]
) -> None:
    """Give these tasks what `out` already holds of them. Agents that failed there get another try."""
    if not out.exists() or out.stat().st_size == 0:
        return
    try:
        for name, stored in load(out).items():
            if name not in tasks:
                raise DanmakuError(f"{out} holds a run with one more task ({name})")
            _take_over(out, stored, tasks[name])
    except DanmakuError as error:
        raise DanmakuError(f"{error}; {_WAY_OUT}") from error
    kept, total = sum(each.played for each in tasks.values()), sum(each.planned for each in tasks.values())
    log.warning("%s already holds %s of the %s episodes.", out, f"{kept:,}", f"{total:,}")


def _take_over(out: Path, stored: Results, fresh: Results) -> None:
    with_rows = {agent for pairing in stored.rows for agent in pairing if agent is not None}
    difference = _difference(_flat(_as_of_today(stored.settings, fresh.settings)), _flat(fresh.settings))
    if difference:
        raise DanmakuError(f"{out} holds a run with other settings ({difference})")
    for agent in filter(with_rows.__contains__, fresh.settings.players):
        if stored.fingerprints.get(agent) != fresh.fingerprints[agent]:
            raise DanmakuError(f"{out} holds episodes of {agent} from before its files changed")
        fresh.opened_files[agent] = stored.opened_files.get(agent, {})
        for file, digest in fresh.opened_files[agent].items():
            # One that is not here may be a cluster's, and is checked when the agent opens it.
            if Path(file).exists() and digest_of(Path(file)) != digest:
                raise DanmakuError(f"{out} holds episodes of {agent} from before {file} changed")
    fresh.rows, fresh.costs = stored.rows, stored.costs


def _as_of_today(stored: Settings, wanted: Settings) -> Settings:
    """Keywords that have been added since stand at their defaults, which play as before."""
    if stored.env == wanted.env and wanted.keywords.keys() > stored.keywords.keys():
        stored = replace(stored, keywords=complete_keywords(stored.env, stored.keywords))
    same_major = str(stored.version).partition(".")[0] == wanted.version.partition(".")[0]
    if same_major and all(map(plays_alike_in_every_version, stored.players)):
        stored = replace(stored, version=wanted.version)
    return stored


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
