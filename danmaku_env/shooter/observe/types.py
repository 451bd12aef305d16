"""The observation types, by name."""

import functools
import threading
from abc import ABC, abstractmethod
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.core.arrays import Array, Observation
from danmaku_env.core.batch import run_in_slices
from danmaku_env.core.errors import check_name
from danmaku_env.core.jit import entry_point
from danmaku_env.core.records import Rows, dtype_of
from danmaku_env.shooter.observe.clearance import Scratch, new_scratch
from danmaku_env.shooter.observe.entities import COLUMNS, SLOTS, write_entities
from danmaku_env.shooter.observe.features import CLEARANCE, FEATURE_NAMES, Features, write_features
from danmaku_env.shooter.observe.images import GRID_CELLS, PIXELS, Plane, paint_grid, paint_pixels
from danmaku_env.shooter.state.records import Match
from danmaku_env.shooter.state.rulebook import Rules

_OPPONENT = slice(FEATURE_NAMES.index("opponent.x"), len(FEATURE_NAMES))
_PLAYER = slice(0, CLEARANCE.start)


class Observer(ABC):
    @abstractmethod
    def space(self) -> spaces.Space[Any]: ...

    @abstractmethod
    def _fill(self, matches: Any, rules: Any, seat: int, out: Any) -> None: ...

    @functools.cached_property
    def _space(self) -> Any:
        return self.space()

    def observe(self, matches: Any, rules: Any, seat: int, threads: int = 1) -> Observation:
        out = _zeros(self._space, len(matches))
        run_in_slices(
            lambda _, part: self._fill(matches[part], rules, seat, _cut(out, part)), len(matches), threads
        )
        return out


def _zeros(space: Any, count: int) -> Observation:
    if isinstance(space, spaces.Dict):
        return {name: np.zeros((count, *(part.shape or ())), part.dtype) for name, part in space.items()}
    return np.zeros((count, *space.shape), space.dtype)


def _cut(out: Observation, part: slice) -> Observation:
    return {name: values[part] for name, values in out.items()} if isinstance(out, dict) else out[part]


def _unit_box(*shape: int) -> spaces.Box:
    return spaces.Box(-1.0, 1.0, shape, np.float32)


class _ThreadMemory(threading.local):
    def __init__(self) -> None:
        self.scratch = new_scratch()


thread_memory = _ThreadMemory()


@entry_point
def _fill_features(
    matches: Rows[Match], rulebook: Rows[Rules], seat: int, scratches: Rows[Scratch], out: Any
) -> None:
    for index in range(len(matches)):
        write_features(out[index, 0], matches[index], rulebook[0], seat, scratches[0])


class FeaturesObserver(Observer):
    def space(self) -> spaces.Space[Any]:
        return _unit_box(len(FEATURE_NAMES))

    def _fill(self, matches: Any, rules: Any, seat: int, out: Array) -> None:
        _fill_features(matches, rules, seat, thread_memory.scratch, out.view(dtype_of(Features)))


class EntitiesObserver(Observer):
    def space(self) -> spaces.Space[Any]:
        parts: dict[str, spaces.Space[Any]] = {
            "player": _unit_box(_PLAYER.stop),
            "opponent": _unit_box(_OPPONENT.stop - _OPPONENT.start),
        }
        for name, slots in SLOTS.items():
            parts[name] = _unit_box(slots, len(COLUMNS))
            parts[f"{name}_mask"] = spaces.Box(0.0, 1.0, (slots,), np.float32)
        return spaces.Dict(parts)

    def _fill(self, matches: Any, rules: Any, seat: int, out: dict[str, Array]) -> None:
        features: Any = observer_for("features").observe(matches, rules, seat)
        out["player"][:], out["opponent"][:] = features[:, _PLAYER], features[:, _OPPONENT]
        write_entities(matches, rules, seat, out)


class GridObserver(Observer):
    def space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 255, (len(Plane), GRID_CELLS, GRID_CELLS), np.uint8)

    def _fill(self, matches: Any, rules: Any, seat: int, out: Array) -> None:
        paint_grid(matches, rules, seat, out)


class PixelsObserver(Observer):
    def space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 255, (PIXELS, PIXELS, 1), np.uint8)

    def _fill(self, matches: Any, rules: Any, seat: int, out: Array) -> None:
        paint_pixels(matches, rules, seat, out.reshape(-1, PIXELS, PIXELS))


OBSERVERS = {
    "features": FeaturesObserver(),
    "entities": EntitiesObserver(),
    "grid": GridObserver(),
    "pixels": PixelsObserver(),
}


def observer_for(obs_type: object) -> Observer:
    return OBSERVERS[check_name("obs_type", obs_type, OBSERVERS)]
