"""Playing what an evaluation lacks, and keeping what is finished along the way."""

import contextlib
import os
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from danmaku_agents.evaluation.checking import check_new_rows
from danmaku_agents.evaluation.progress import progress_bar
from danmaku_agents.evaluation.results import Evaluation
from danmaku_agents.evaluation.resuming import Resumption
from danmaku_agents.evaluation.runner import Runner, Workers, as_workers
from danmaku_agents.evaluation.settings import log
from danmaku_agents.loading.source import Source, digest_of
from danmaku_env.core.files import check_output, locked

_SAVE_SECONDS = 1.0
_SAVE_SHARE = 0.02  # of the run's time, at most


def complete(
    evaluation: Evaluation,
    sources: dict[str, Source],
    load: Callable[[Path], Evaluation],
    workers: Workers | int | None,
    out: str | os.PathLike[str] | None,
    overwrite: bool,
    progress: bool,
) -> None:
    """Fill an empty evaluation with rows: those that `load` finds in `out`, and then new ones."""
    workers, file, tasks = as_workers(workers), None if out is None else Path(out), evaluation.tasks
    with contextlib.ExitStack() as stack:
        if file is not None:
            check_output(file, ".json")
            stack.enter_context(locked(file))
        _describe_agents(evaluation, sources)
        code = _code_digests(sources)
        goes_on = file is not None and not overwrite and file.exists() and file.stat().st_size
        resumption = Resumption(file, load, tasks) if file and goes_on else None
        copies = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="danmaku-")))
        runner = stack.enter_context(contextlib.closing(Runner(tasks, sources, workers, copies)))
        show = stack.enter_context(progress_bar(tasks, progress))
        runner.warm_up()
        if resumption:
            resumption.check(runner)
        if file is not None and file.exists() and not any(each.planned for each in tasks.values()):
            log.warning("Nothing could be played, so %s stays as it was.", file)
            return
        saver = _Saver(evaluation, file, show)
        stack.callback(saver.save)
        try:
            jobs = runner.play_missing(saver.tick)
            edited = {agent for agent, digest in _code_digests(sources).items() if digest != code[agent]}
            check_new_rows(runner, jobs, set() if workers.cluster else edited)
        except KeyboardInterrupt:
            kept = f"{file} has the finished episodes; run the same again to go on."
            hint = "With a result file (--out), a run keeps its finished episodes."
            log.warning("Interrupted. %s", kept if file else hint)
            raise


def _describe_agents(evaluation: Evaluation, sources: dict[str, Source]) -> None:
    tasks = list(evaluation.tasks.values())
    for source in sources.values():
        source.check(tasks[0].settings.env)
    fingerprints = {agent: source.fingerprint() for agent, source in sources.items()}
    training = {agent: facts for agent, source in sources.items() if (facts := source.training())}
    for results in tasks:
        results.sources, results.training = sources, training
        results.fingerprints = {agent: fingerprints[agent] for agent in results.settings.players}


def _code_digests(sources: dict[str, Source]) -> dict[str, str]:
    return {agent: digest_of(each.code_files()) for agent, each in sources.items() if each.plays_in_place}


class _Saver:
    def __init__(self, evaluation: Evaluation, file: Path | None, show: Callable[[], None]) -> None:
        self._evaluation = evaluation
        self._file = file
        self._show = show
        self._due = 0.0

    def tick(self) -> None:
        self._show()
        if time.monotonic() > self._due:
            self.save()

    def save(self) -> None:
        began = time.monotonic()
        if self._file is not None:
            self._evaluation.save(self._file)
        self._due = began + max(_SAVE_SECONDS, (time.monotonic() - began) / _SAVE_SHARE)
