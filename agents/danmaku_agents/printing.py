"""Printing that cannot fail on a letter, and in which no file's name can steer the terminal."""

import io
import logging
import sys
from typing import TextIO

from danmaku_env.core.errors import printable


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
