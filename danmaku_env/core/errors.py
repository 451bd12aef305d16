"""Errors that name their cause, and the checks that raise them."""

import difflib
import importlib
import numbers
import reprlib
from collections.abc import Iterable
from types import ModuleType


def printable(text: str) -> str:
    """Line breaks, terminal escapes and the like, spelt out."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


class DanmakuError(ValueError):
    """Bad input. The message is one line that names the cause."""

    def __str__(self) -> str:
        return printable(super().__str__().replace("\n", " "))


class ControllerError(DanmakuError):
    """A Controller raised, or answered with something other than one key word per match."""


class MissingExtraError(DanmakuError, ImportError):
    """An optional group of dependencies is not installed."""


def check_name(what: str, name: object, valid: Iterable[str]) -> str:
    """Return `name` if it is valid; otherwise raise with the nearest valid name."""
    choices = list(valid)
    if isinstance(name, str) and name in choices:
        return name
    nearest = difflib.get_close_matches(str(name)[:100].lower(), choices, n=1, cutoff=0.5)
    hint = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(choices)}"
    raise DanmakuError(f"unknown {what} {reprlib.repr(name)}; {hint}")


def check_integer(what: str, value: object, low: int, high: int) -> int:
    if isinstance(value, numbers.Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    raise DanmakuError(f"{what} must be a whole number from {low:,} to {high:,}, not {reprlib.repr(value)}")


def check_number(what: str, value: object, low: float, high: float) -> float:
    if isinstance(value, numbers.Real) and not isinstance(value, bool) and value <= high and not value < low:
        return float(value)
    raise DanmakuError(f"{what} must be a number from {low:,g} to {high:,g}, not {reprlib.repr(value)}")


def require_extra(module: str, extra: str) -> ModuleType:
    """Import a module of an optional group, or say how to install the group."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise MissingExtraError(
            f'this needs the {extra} extra: run pip install ".[{extra}]" in the danmaku-env checkout'
        ) from error
