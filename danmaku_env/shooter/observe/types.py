"""The observation types, by name. Each is written by one compiled call, straight into its own arrays."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.core.arrays import Array, Observation
from danmaku_env.core.batch import PerThread, run_in_slices
from danmaku_env.core.errors import check_name
from danmaku_env.core.records import dtype_of, new_records
from danmaku_env.shooter.observe import images
from danmaku_env.shooter.observe.clearance import new_scratch
from danmaku_env.shooter.observe.entities import COLUMNS, SLOTS, Entity, Ranking, fill_entities
from danmaku_env.shooter.observe.features import (
    FEATURE_NAMES,
    Features,
    OpponentFeatures,
    OwnFeatures,
    fill_features,
)
from danmaku_env.shooter.observe.raster import Extents

_FEATURES = dtype_of(Features)

thread_scratch = PerThread(new_scratch)
_thread_ranking = PerThread(lambda: new_records(Ranking, 1))
_thread_extents = PerThread(lambda: new_records(Extents, 1))


class Observer(ABC):
    @abstractmethod
    def space(self) -> spaces.Space[Any]: ...

    @abstractmethod
    def empty(self, count: int) -> Observation: ...

    @abstractmethod
    def fill(self, matches: Any, rules: Any, seat: int, out: Any) -> None:
        """Write every value of `out`."""

    def observe(self, matches: Any, rules: Any, seat: int, threads: int = 1) -> Observation:
        out = self.empty(len(matches))
        run_in_slices(
            lambda _, part: self.fill(matches[part], rules, seat, cut(out, part)), len(matches), threads
        )
        return out


def cut(out: Observation, part: slice | int) -> Observation:
    return {name: values[part] for name, values in out.items()} if isinstance(out, dict) else out[part]


class FeaturesObserver(Observer):
    def space(self) -> spaces.Space[Any]:
        return spaces.Box(-1.0, 1.0, (len(FEATURE_NAMES),), np.float32)

    def empty(self, count: int) -> Observation:
        return np.empty((count, len(FEATURE_NAMES)), np.float32)

    def fill(self, matches: Any, rules: Any, seat: int, out: Array) -> None:
        fill_features.call(matches, rules, seat, thread_scratch.value, out.view(_FEATURES))


class EntitiesObserver(Observer):
    def __init__(self) -> None:
        self._shapes: dict[str, tuple[int, ...]] = {
            "player": (len(OwnFeatures.__annotations__),),
            "opponent": (len(OpponentFeatures.__annotations__),),
        }
        self._dtypes = [dtype_of(OwnFeatures), dtype_of(OpponentFeatures)]
        for name, slots in SLOTS.items():
            self._shapes |= {name: (slots, len(COLUMNS)), f"{name}_mask": (slots,)}
            self._dtypes += [dtype_of(Entity), np.dtype(np.float32)]

    def space(self) -> spaces.Space[Any]:
        return spaces.Dict(
            {
                name: spaces.Box(0.0 if name.endswith("_mask") else -1.0, 1.0, shape, np.float32)
                for name, shape in self._shapes.items()
            }
        )

    def empty(self, count: int) -> Observation:
        return {name: np.empty((count, *self._shapes[name]), np.float32) for name in sorted(self._shapes)}

    def fill(self, matches: Any, rules: Any, seat: int, out: dict[str, Array]) -> None:
        parts = (
            out[name].view(dtype).reshape(len(matches), -1)
            for name, dtype in zip(self._shapes, self._dtypes, strict=True)
        )
        fill_entities.call(matches, rules, seat, _thread_ranking.value, *parts)


class ImageObserver(Observer):
    def __init__(self, paint: Callable[..., None], shape: tuple[int, ...]) -> None:
        self._paint, self._shape = paint, shape

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 255, self._shape, np.uint8)

    def empty(self, count: int) -> Observation:
        return np.empty((count, *self._shape), np.uint8)

    def fill(self, matches: Any, rules: Any, seat: int, out: Array) -> None:
        canvases = out[..., 0] if self._shape[-1] == 1 else out
        self._paint(matches, rules, seat, _thread_extents.value, canvases)


OBSERVERS = {
    "features": FeaturesObserver(),
    "entities": EntitiesObserver(),
    "grid": ImageObserver(images.paint_grid, (len(images.Plane), images.GRID_CELLS, images.GRID_CELLS)),
    "pixels": ImageObserver(images.paint_pixels, (images.PIXELS, images.PIXELS, 1)),
    "centred_pixels": ImageObserver(images.paint_centred_pixels, (images.PIXELS, images.PIXELS, 1)),
}


def observer_for(obs_type: object) -> Observer:
    return OBSERVERS[check_name("obs_type", obs_type, OBSERVERS)]
