"""A Task's reports as `info`, in the shape that each library wants."""

import functools
import itertools
import operator
import struct
from collections.abc import Iterable
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.core.game import Outcome
from danmaku_env.core.task import Task
from danmaku_env.envs.opponent_pool import OpponentPool

Info = dict[str, Any]

_EVER_CHANGING = ("frames", "bullets")


class Infos:
    def __init__(self, task: Task) -> None:
        self._task = task
        dtype = task.reports.dtype
        fields = list(dtype.names or ())
        names = sorted((*task.info_names, "outcome", "seed"), key=lambda name: dtype[name].kind == "f")
        self._report_names = names
        self._fields = np.array([fields.index(name) for name in names])
        self._float_fields = [(name, fields.index(name)) for name in names if dtype[name].kind == "f"]
        self._values_of = operator.itemgetter(*self._fields.tolist())
        self._has_pool = any(
            isinstance(each, OpponentPool) and each.has_lists for each in task.lineup.controllers
        )
        self.names = ["opponent"] * self._has_pool + names
        self._first_float = len(self.names) - len(self._float_fields)
        self._mask_names = [f"_{name}" for name in self.names]
        self._ever_changing = [name for name in _EVER_CHANGING if name in names]
        self._seldom_changes = np.array([name in names and name not in _EVER_CHANGING for name in fields])
        # The dicts that `for_all` keeps, and the reports at its last call. No report has a seed of -1.
        self._last: list[Info] = [{}] * len(task.reports)
        self._last_bits = np.full_like(task.report_bits, -1)
        # Likewise for `of_single`, which compares the bytes between the fields that are ever changing.
        runs = itertools.groupby(fields, _EVER_CHANGING.__contains__)
        layout = struct.Struct(
            "".join(f"{8 * len(list(run))}{'x' if skipped else 's'}" for skipped, run in runs)
        )
        self._bits = task.report_bits[0]
        self._read_steady = functools.partial(layout.unpack, self._bits.data)
        self._changing_fields = [(name, fields.index(name)) for name in self._ever_changing]
        self._steady: tuple[bytes, ...] = ()

    def of_single(self) -> tuple[float, bool, bool, Info]:
        """A single env's reward, endings and info. That has NumPy's scalars, as TorchRL asks for dtypes."""
        bits = self._bits
        if (steady := self._read_steady()) != self._steady:
            self._steady, (reward, outcome) = steady, self._task.reports.item(0)[:2]
            info = dict(zip(self._report_names, self._values_of(bits), strict=False))
            floats = bits.view(np.float64)
            for name, field in self._float_fields:
                info[name] = floats[field]
            timed_out = outcome == Outcome.TIMEOUT
            self._single = reward, bool(outcome) and not timed_out, timed_out, info
        reward, terminated, truncated, info = self._single
        info = {"opponent": self._opponents()[0]} | info if self._has_pool else info.copy()
        for name, field in self._changing_fields:
            info[name] = bits[field]
        return reward, terminated, truncated, info

    def as_arrays(self, mask: Bools | None = None) -> Info:
        """For a Gymnasium vector env: an array for each name, and a mask of the envs that it holds."""
        table = self._table()
        present = np.empty(table.shape, dtype=bool)
        if mask is None:
            present.fill(True)
        else:
            present[:] = mask
            table *= mask
        split = self._first_float
        info = dict(zip(self.names, (*table[:split], *table[split:].view(np.float64)), strict=False))
        info.update(zip(self._mask_names, present, strict=False))
        return info

    def for_each(self, envs: Iterable[int]) -> list[Info]:
        """A dict of Python's numbers for each of these envs."""
        report, infos = self._task.reports.item, []
        for env in envs:
            values = self._values_of(report(env))
            if self._has_pool:
                values = (self._opponents().item(env), *values)
            infos.append(dict(zip(self.names, values, strict=False)))
        return infos

    def for_all(self) -> list[Info]:
        """`for_each` of every env. Few values change in a step, so it copies dicts that it has kept."""
        task, last = self._task, self._last
        changed = ((task.report_bits != self._last_bits) @ self._seldom_changes).nonzero()[0].tolist()
        self._last_bits[:] = task.report_bits
        for env, info in zip(changed, self.for_each(changed), strict=False):
            last[env] = info
        infos = list(map(dict.copy, last))
        for name in self._ever_changing:
            for info, value in zip(infos, task.reports[name].tolist(), strict=False):
                info[name] = value
        for info, drawn in zip(infos, self._opponents().tolist() if self._has_pool else (), strict=False):
            info["opponent"] = drawn
        return infos

    def _table(self) -> Ints:
        """A row for each name and a column for each env. Floats come last, and are held as their bits."""
        table: Ints = self._task.report_bits.T.take(self._fields, axis=0)
        return np.vstack([self._opponents(), table]) if self._has_pool else table

    def _opponents(self) -> Any:
        pool: Any = self._task.lineup.controllers[1]
        return pool.seating.drawn
