"""The observation types, by name. Each is written by one entry point, straight into its own arrays."""

import functools
from typing import Any

import numpy as np
from gymnasium import spaces

from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import new_records
from danmaku_env.core.arrays import Array, Observation
from danmaku_env.core.batch import PerThread
from danmaku_env.shooter.features import FEATURE_NAMES, OpponentFeatures, OwnFeatures, fill_features
from danmaku_env.shooter.limits import NO_LIMITS, Limits, keys_vector_length
from danmaku_env.shooter.observe import images
from danmaku_env.shooter.observe.clearance import new_scratch
from danmaku_env.shooter.observe.entities import COLUMNS, SLOTS, fill_entities
from danmaku_env.shooter.observe.raster import Extents

thread_scratch = PerThread(new_scratch)
_thread_extents = PerThread(lambda: new_records(Extents, 1))


class Observer:
    """`kernel(matches, rules, seat, first_row, memory, *arrays)` writes a whole row for each match."""

    def __init__(self, kernel: entry_point[..., None], memory: PerThread, shape: tuple[int, ...]) -> None:
        self.kernel, self.memory, self._shape = kernel, memory, shape

    def space(self) -> spaces.Space[Any]:
        return spaces.Box(-1.0, 1.0, self._shape, np.float32)

    def empty(self, count: int) -> Observation:
        return np.empty((count, *self._shape), np.float32)

    def arrays(self, out: Any) -> tuple[Array, ...]:
        return (out,)


class _ImageObserver(Observer):
    def space(self) -> spaces.Space[Any]:
        return spaces.Box(0, 255, self._shape, np.uint8)

    def empty(self, count: int) -> Observation:
        return np.empty((count, *self._shape), np.uint8)

    def arrays(self, out: Array) -> tuple[Array, ...]:
        return (out[..., 0] if self._shape[-1] == 1 else out,)


class _EntitiesObserver(Observer):
    def __init__(self, keys: int) -> None:
        super().__init__(fill_entities, thread_scratch, ())
        self._shapes: dict[str, tuple[int, ...]] = {
            "player": (len(OwnFeatures.__annotations__),),
            "opponent": (len(OpponentFeatures.__annotations__),),
        }
        for name, slots in SLOTS.items():
            self._shapes |= {name: (slots, len(COLUMNS)), f"{name}_mask": (slots,)}
        self._shapes |= {"keys": (keys,)} if keys else {}

    def space(self) -> spaces.Space[Any]:
        return spaces.Dict(
            {
                name: spaces.Box(0.0 if name.endswith("_mask") else -1.0, 1.0, shape, np.float32)
                for name, shape in self._shapes.items()
            }
        )

    def empty(self, count: int) -> Observation:
        return {name: np.empty((count, *self._shapes[name]), np.float32) for name in sorted(self._shapes)}

    def arrays(self, out: dict[str, Array]) -> tuple[Array, ...]:
        arrays = tuple(map(out.__getitem__, self._shapes))
        return arrays if "keys" in out else (*arrays, np.empty((len(arrays[0]), 0), np.float32))


_GRID, _PICTURE = (len(images.Plane), images.GRID_CELLS, images.GRID_CELLS), (images.PIXELS, images.PIXELS, 1)


@functools.cache
def observers_under(limits: Limits) -> dict[str, Observer]:
    keys = keys_vector_length(limits)
    return {
        "features": Observer(fill_features, thread_scratch, (len(FEATURE_NAMES) + keys,)),
        "entities": _EntitiesObserver(keys),
        "grid": _ImageObserver(images.paint_grid, _thread_extents, _GRID),
        "pixels": _ImageObserver(images.paint_pixels, _thread_extents, _PICTURE),
        "centred_pixels": _ImageObserver(images.paint_centred_pixels, _thread_extents, _PICTURE),
    }


OBSERVERS = observers_under(NO_LIMITS)
