"""Recordings of chosen episodes of a benchmark, made by playing their seeds again."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from danmaku_agents.evaluation.execution import Workers, as_workers
from danmaku_agents.evaluation.play import keys_digest
from danmaku_agents.evaluation.results import Results, Row
from danmaku_agents.evaluation.settings import log
from danmaku_agents.evaluation.workers.agent_files import Source, pin
from danmaku_agents.evaluation.workers.jobs import Failed, Job, Message
from danmaku_agents.evaluation.workers.pool import LocalPool
from danmaku_env.core.errors import DanmakuError, printable
from danmaku_env.core.files import check_output
from danmaku_env.recording import SUFFIX, Recording

DEFAULT_CHOICES = ("worst", "best")
_WORDS = (*DEFAULT_CHOICES, "all")
_MERIT = {"loss": 0, "draw": 1, "timeout": 1, "win": 2}
_LONGEST_STEM = 80


def check_choices(folder: Path, choices: Iterable[str | int], seeds: range) -> None:
    if folder.exists() and not folder.is_dir():
        raise DanmakuError(
            f"{folder} is a file; a benchmark's --record takes a folder, for several recordings"
        )
    check_output(folder / f"episode{SUFFIX}", SUFFIX)
    for choice in choices:
        if choice not in _WORDS and not (isinstance(choice, int) and choice in seeds):
            valid = f"{', '.join(_WORDS)} or a seed from {seeds[0]} to {seeds[-1]}"
            raise DanmakuError(f"cannot record {choice!r}: choose {valid}")


def record(
    results: Results,
    folder: str | os.PathLike[str],
    choices: Iterable[str | int] = DEFAULT_CHOICES,
    workers: Workers | int | None = None,
) -> list[Path]:
    """Record these episodes of each agent, on this machine. A choice is a seed, `worst`, `best` or `all`."""
    settings, wanted = results.settings, list(choices)
    if settings.kind != "bench":
        raise DanmakuError("only a benchmark's episodes can be recorded")
    results.check_complete()
    check_choices(Path(folder), wanted, settings.seeds)
    timeout = as_workers(workers).timeout
    saved = []
    with tempfile.TemporaryDirectory(prefix="danmaku-") as copies, contextlib.closing(LocalPool()) as pool:
        for agent, stem in _stems(settings.agents).items():
            rows = _chosen(list(results.rows.get((agent, settings.opponent), {}).values()), wanted)
            players = _unchanged_players(results, agent, Path(copies)) if rows else ()
            for row in rows if players else ():
                path = Path(folder, f"{stem}-seed-{row.seed}{SUFFIX}")
                job = Job(settings.env, settings.keywords, players, (row.seed,), timeout, record_to=str(path))
                if _record(pool, job, row):
                    saved.append(path)
    return saved


def _unchanged_players(results: Results, agent: str, copies: Path) -> tuple[Source, ...]:
    """None of them, if a recording would show another version than the results do."""
    pinned = {name: pin(name, copies) for name in (agent, results.settings.opponent) if name is not None}
    for name, now in pinned.items():
        if results.fingerprints.get(name, now.fingerprint) != now.fingerprint:
            log.warning(
                printable(f"{agent} is not recorded: the files of {name} have changed since it played.")
            )
            return ()
    return tuple(pinned[name].source for name in (agent, results.settings.opponent) if name is not None)


def _record(pool: LocalPool, job: Job, row: Row) -> bool:
    messages: list[Message] = []
    pool.do(job, messages.append)
    for failure in messages:
        if isinstance(failure, Failed):
            log.warning(
                printable(f"Seed {row.seed} is not recorded: {failure.agent} failed: {failure.reason}")
            )
            return False
    keys = Recording.load(str(job.record_to)).keys[:, 0].astype(np.uint8)
    if keys_digest(keys.tobytes()) != row.keys_digest:
        log.warning(
            "%s differs from the episode in the results: a player does not repeat itself.", job.record_to
        )
    return True


def _chosen(rows: list[Row], choices: list[str | int]) -> list[Row]:
    """A quick win is better than a slow one; any other episode is better the longer it lasts."""
    rows.sort(
        key=lambda row: (_MERIT[row.outcome], -row.frames if row.outcome == "win" else row.frames, row.seed)
    )
    ends = {"worst": rows[:1], "best": rows[-1:], "all": rows}
    seeds = {*choices, *(row.seed for word in _WORDS if word in choices for row in ends[word])}
    return [row for row in rows if row.seed in seeds]


def _stems(agents: list[str]) -> dict[str, str]:
    """A file name for each agent, distinct also where file names ignore case."""
    stems = [re.sub(r"\W+", "-", agent)[-_LONGEST_STEM:].strip("-") or "agent" for agent in agents]
    if len({stem.lower() for stem in stems}) < len(stems):
        stems = [f"{number}-{stem}" for number, stem in enumerate(stems, 1)]
    return dict(zip(agents, stems, strict=True))
