"""Ending a command on SIGTERM or SIGHUP as on Ctrl-C, so that it can save its work."""

import math
import signal
import time
from collections.abc import Iterator
from contextlib import contextmanager

import typer

# SIGHUP comes when the terminal closes. Windows has none, but has SIGBREAK for Ctrl-Break.
_SIGNALS = [number for number in signal.Signals if number.name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK")]
_GRACE = 2.0  # seconds to save in, without further signals: a terminal that closes sends several
_STATUS_BASE = 128  # a shell reports this plus the signal's number


@contextmanager
def stoppable() -> Iterator[None]:
    """A signal raises KeyboardInterrupt in the block, then exits with the status that a shell would give."""
    cause, stopped_at = int(signal.SIGINT), -math.inf

    def stop(number: int, _frame: object) -> None:
        nonlocal cause, stopped_at
        if time.monotonic() > stopped_at + _GRACE:
            cause, stopped_at = number, time.monotonic()
            raise KeyboardInterrupt

    heeded = [number for number in _SIGNALS if signal.getsignal(number) != signal.SIG_IGN]  # not under nohup
    before = {number: signal.signal(number, stop) for number in heeded}
    try:
        yield
    except KeyboardInterrupt:
        raise typer.Exit(_STATUS_BASE + cause) from None
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
