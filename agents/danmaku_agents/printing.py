"""Printing that cannot fail on a letter."""

import io
import sys


def escape_what_cannot_be_printed() -> None:
    """From now on, a letter that stdout's encoding lacks is spelt out as an escape, as it is on stderr."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def as_printed(text: str) -> str:
    """With those escapes, if they are in use, so that its width on the terminal is known."""
    if getattr(sys.stdout, "errors", None) != "backslashreplace":
        return text
    return text.encode(sys.stdout.encoding, "backslashreplace").decode(sys.stdout.encoding)
