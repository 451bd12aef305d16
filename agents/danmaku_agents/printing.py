"""Printing that cannot fail on a letter, and in which no file's name can steer the terminal."""

import io
import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TextIO

from danmaku_env.core.errors import printable

ShowProgress = Callable[[str, int, int], None]  # what is being done, how much is done, and the total


def say(*lines: str, file: TextIO | None = None) -> None:
    """`print`, for lines that hold a path or other text of the user's."""
    print(*map(printable, lines), sep="\n", file=file, flush=True)


class _PrintableFormatter(logging.Formatter):
    def formatMessage(self, record: logging.LogRecord) -> str:
        return printable(super().formatMessage(record))


def escape_what_cannot_be_printed() -> None:
    """From now on, a letter that stdout's encoding lacks is spelt out, as are control characters in a log."""
    if logging.lastResort is not None:
        logging.lastResort.setFormatter(_PrintableFormatter())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def as_printed(text: str) -> str:
    """With those escapes, if they are in use, so that its width on the terminal is known."""
    if getattr(sys.stdout, "errors", None) != "backslashreplace":
        return text
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)


@contextmanager
def progress_bar(unit: str, wanted: bool = True) -> Iterator[ShowProgress]:
    """On stderr, if that is a terminal."""
    from rich.console import Console  # here, since worker processes import this module and do not need it
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), unit, TimeElapsedColumn())
    with Progress(
        *columns, console=console, transient=True, disable=not (wanted and console.is_terminal)
    ) as bar:
        task = bar.add_task("Starting", total=None)
        yield lambda text, done, total: bar.update(task, description=text, completed=done, total=total)
