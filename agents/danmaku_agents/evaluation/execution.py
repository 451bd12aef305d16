"""Playing what an evaluation lacks, while showing its progress and keeping what is finished."""

import contextlib
import os
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from danmaku_agents.evaluation.checking import check_played, check_stored, take_over
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.runner import Runner, Workers, as_workers
from danmaku_agents.evaluation.settings import log
from danmaku_agents.loading.source import Source, digest_of
from danmaku_agents.printing import progress_bar, say
from danmaku_env.core.files import FileInUseError, check_output, locked

_SAVE_SECONDS = 1.0
_BAR_SECONDS = 0.25
_LOG_SECONDS = 15.0
_MOST_SHARE = 0.02  # of the run's time, for saving or for showing progress


def complete(
    results: Results,
    workers: Workers | int | None,
    out: str | os.PathLike[str] | None,
    overwrite: bool,
    progress: bool,
) -> Results:
    """Fill empty results with episodes: those that are in `out`, and then new ones."""
    workers, file, sources = as_workers(workers), None if out is None else Path(out), results.sources
    with contextlib.ExitStack() as stack:
        if file is not None:
            check_output(file, ".json")
            stack.enter_context(locked(file))
        for agent, source in sources.items():
            source.check(results.settings.env)
            results.fingerprints[agent] = source.fingerprint()
            if training := source.training():
                results.training[agent] = training
        code = _code_digests(sources)
        goes_on = file is not None and not overwrite and file.exists() and file.stat().st_size
        in_full = take_over(results, file) if file and goes_on else []
        copies = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="danmaku-")))
        runner = stack.enter_context(contextlib.closing(Runner(results, workers, copies)))
        chores = []
        if progress and sys.stderr.isatty():
            show = stack.enter_context(progress_bar("episodes"))
            chores.append(
                _now_and_then(lambda: show("Playing", results.played, results.planned), _BAR_SECONDS)
            )
        elif progress:
            line = "Played {0.played:,} of {0.planned:,} episodes"
            chores.append(_now_and_then(lambda: say(line.format(results), file=sys.stderr), _LOG_SECONDS))
        runner.warm_up()
        check_stored(runner, in_full)
        if file is not None and file.exists() and not results.planned:
            log.warning("Nothing could be played, so %s stays as it was.", file)
            return results
        if file is not None:
            stack.callback(results.save, file)
            chores.append(_now_and_then(lambda: results.save(file), _SAVE_SECONDS, at_once=True))
        try:
            jobs = runner.play_missing(chores)
            edited = {agent for agent, digest in _code_digests(sources).items() if digest != code[agent]}
            check_played(runner, jobs, set() if workers.cluster else edited)
        except KeyboardInterrupt:
            kept = f"{file} has the finished episodes; run the same again to go on."
            hint = "With a result file (--out), a run keeps its finished episodes."
            log.warning("Interrupted. %s", kept if file else hint)
            raise
    return results


def _code_digests(sources: dict[str, Source]) -> dict[str, str]:
    return {agent: digest_of(each.code_files()) for agent, each in sources.items() if each.plays_in_place}


def _now_and_then(chore: Callable[[], None], pause: float, at_once: bool = False) -> Callable[[], None]:
    due = 0.0 if at_once else time.monotonic() + pause

    def if_due() -> None:
        nonlocal due
        if (began := time.monotonic()) > due:
            with contextlib.suppress(FileInUseError):  # as by a viewer on Windows; a later save may succeed
                chore()
            due = began + max(pause, (time.monotonic() - began) / _MOST_SHARE)

    return if_due
