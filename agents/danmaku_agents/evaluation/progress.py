"""Showing how far an evaluation has come."""

import contextlib
import time
from collections.abc import Callable, Iterator, Mapping

from danmaku_agents.evaluation.results import Results

_BAR_SECONDS = 0.25
_LOG_SECONDS = 15.0


@contextlib.contextmanager
def progress_bar(tasks: Mapping[str, Results], wanted: bool) -> Iterator[Callable[[], None]]:
    """Yield a function that brings the bar up to date. In a log, it writes a line now and then instead."""
    from rich.console import Console  # here, since worker processes import this package and do not need it
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = ("Playing", BarColumn(), MofNCompleteColumn(), "episodes", TimeElapsedColumn())
    bar = Progress(*columns, console=console, transient=True, disable=not (wanted and console.is_terminal))
    line = bar.add_task("", total=sum(results.planned for results in tasks.values()))
    pause = _BAR_SECONDS if console.is_terminal else _LOG_SECONDS
    shown = time.monotonic()

    def show() -> None:
        nonlocal shown
        if wanted and time.monotonic() > shown + pause:
            shown = time.monotonic()
            done = sum(results.played for results in tasks.values())
            total = sum(results.planned for results in tasks.values())
            bar.update(line, completed=done, total=total)
            if not console.is_terminal:
                console.print(f"Played {done:,} of {total:,} episodes")

    with bar if not bar.disable else contextlib.nullcontext():
        yield show
