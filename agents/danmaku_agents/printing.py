"""Printing that cannot fail on a letter."""

import io
import sys


def escape_what_cannot_be_printed() -> None:
    """From now on, a letter that stdout's encoding lacks is spelt out as an escape, as it is on stderr."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
