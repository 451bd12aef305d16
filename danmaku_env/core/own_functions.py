"""Calling a user's function of a view, be it an observation or a reward term, and checking its answer."""

import reprlib
from collections.abc import Callable, Mapping
from typing import Any, TypeAlias

import numpy as np

from danmaku_env.core.arrays import Array, Bools, Floats, Observation
from danmaku_env.core.errors import DanmakuError

ViewFunction: TypeAlias = Callable[[Any], Any]
ObsType: TypeAlias = str | ViewFunction


class FunctionError(DanmakuError):
    """A user's function raised, or gave something that cannot be used. The message names the function."""


def function_name(function: object) -> str:
    function = getattr(function, "func", function)  # of a functools.partial
    return str(getattr(function, "__name__", type(function).__name__))


def own_observation(function: ViewFunction, view: Any) -> Observation:
    """A new array with a row for each match, or a dict of such. All but uint8 becomes float32."""
    what = f"the obs_type function {function_name(function)}"
    answer, count = _call(what, function, view), len(view.playing)
    if not isinstance(answer, Mapping):
        return _rows(what, answer, count)
    if not answer or not all(isinstance(name, str) for name in answer):
        raise FunctionError(f"{what} must return a dict of arrays by name, not {reprlib.repr(answer)}")
    return {name: _rows(f"{what}, under {name!r},", answer[name], count) for name in sorted(answer)}


def own_reward(term: str, function: ViewFunction, view: Any, played: Bools) -> Floats:
    """A number for each match, which is 0 for those that have not just `played`."""
    what = f"the function {function_name(function)} of the reward term {term!r}"
    values = _numbers(what, _call(what, function, view))
    if values.shape != played.shape:
        raise FunctionError(
            f"{what} must return one number per match, shape {played.shape}, not {values.shape}"
        )
    return _finite(what, np.where(played, values.astype(np.float64), 0.0))


def _call(what: str, function: ViewFunction, view: Any) -> Any:
    try:
        return function(view)
    except FunctionError:  # of a function that this one builds on
        raise
    except Exception as error:
        raise FunctionError(f"{what} raised {type(error).__name__}: {error}") from error


def _rows(what: str, answer: Any, count: int) -> Array:
    values = _numbers(what, answer)
    if values.ndim < 2 or len(values) != count:
        raise FunctionError(f"{what} must return one row per match, shape ({count}, ...), not {values.shape}")
    return values.copy() if values.dtype == np.uint8 else _finite(what, values.astype(np.float32, order="C"))


def _numbers(what: str, answer: Any) -> Array:
    try:
        values: Array = np.asarray(answer)
    except (ValueError, TypeError, RuntimeError) as error:  # such as rows of unequal lengths
        raise FunctionError(f"{what} must return an array of numbers: {error}") from error
    if values.dtype.kind not in "biuf":
        raise FunctionError(f"{what} must return an array of numbers, not {reprlib.repr(answer)}")
    return values


def _finite(what: str, values: Array) -> Array:
    if not np.isfinite(values).all():
        place = np.argwhere(~np.isfinite(values))[0]
        raise FunctionError(f"{what} must return finite numbers, not {values[*place]} at {place.tolist()}")
    return values
