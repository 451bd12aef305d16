"""Recordings of chosen episodes of a benchmark, made by playing their seeds again."""

import contextlib
import os
import re
import tempfile
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from danmaku_agents.evaluation.play import Episode
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.runner import Runner, Workers, as_workers
from danmaku_agents.evaluation.settings import log
from danmaku_agents.loading.sources import source_of
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import check_output
from danmaku_env.recording import SUFFIX
from danmaku_env.recording.format import numbered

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
    """Record these episodes of each agent, on this machine. A choice is a seed, `worst`, `best` or `all`.

    No file is replaced: a name that is taken gets a number.
    """
    settings, wanted = results.settings, list(choices)
    if results.kind != "bench":
        raise DanmakuError("only a benchmark's episodes can be recorded")
    results.check_complete()
    check_choices(Path(folder), wanted, settings.seeds)
    sources = {name: results.sources.get(name) or source_of(name) for name in results.fingerprints}
    changed = {name for name, each in sources.items() if each.fingerprint() != results.fingerprints[name]}
    trial, saved = replace(results, failures={}, sources=sources), []
    here = Workers(1, timeout=as_workers(workers).timeout)
    with (
        tempfile.TemporaryDirectory(prefix="danmaku-") as copies,
        contextlib.closing(Runner(trial, here, Path(copies))) as runner,
    ):
        for agent, stem in _stems([run for runs in results.entrants.values() for run in runs]).items():
            if agent in changed or settings.opponent in changed:
                log.warning("%s is not recorded: its files, or its opponent's, have changed since.", agent)
                continue
            for row in _chosen(results.episodes_of([agent]), wanted):
                names = numbered(Path(folder, f"{stem}-seed-{row.seed}{SUFFIX}"))
                path = next(name for name in names if not name.exists())
                [job] = runner.jobs({row.matchup: [row.seed]})
                again = runner.episodes_of(replace(job, record_to=str(path)))
                if runner.can_play(job):
                    saved.append(path)
                    if not again[0].played_as(row):
                        log.warning("%s differs from the results: a player does not repeat itself.", path)
    for agent, reason in trial.failures.items():
        log.warning("%s failed while it was being recorded: %s", agent, reason)
    return saved


def _chosen(rows: list[Episode], choices: list[str | int]) -> list[Episode]:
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
