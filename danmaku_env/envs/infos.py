"""A Task's reports as `info`, in the shape that each library wants."""

import operator
from collections import deque
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.core.task import Task
from danmaku_env.envs.opponent_pool import OpponentPool

Info = dict[str, Any]


class Infos:
    """Works on a table with a row for each name and a column for each env.

    The whole numbers come first. The rows of the floats that follow them hold their bits.
    """

    def __init__(self, task: Task) -> None:
        self._task = task
        fields = task.reports.dtype
        names = (*task.info_names, "outcome", "seed")
        integers = [name for name in names if fields[name].kind == "i"]
        floats = [name for name in names if name not in integers]
        self._fields = np.array([list(fields.names or ()).index(name) for name in integers + floats])
        self._has_pool = any(isinstance(each, OpponentPool) for each in task.lineup.controllers)
        self.names = ["opponent"] * self._has_pool + integers + floats
        self._first_float = len(self.names) - len(floats)
        self._mask_names = [f"_{name}" for name in self.names]
        # The dicts that `for_all` gave last, and their table.
        self._last = [dict.fromkeys(self.names, 0) | dict.fromkeys(floats, 0.0) for _ in task.reports]
        self._last_table = np.zeros((len(self.names), len(task.reports)), dtype=np.int64)

    def as_scalars(self) -> Info:
        """For a single env. They are NumPy's scalars, since TorchRL asks each value for its dtype."""
        values, split = self._table()[:, 0], self._first_float
        return dict(zip(self.names, (*values[:split], *values[split:].view(np.float64)), strict=False))

    def as_arrays(self, mask: Bools | None = None) -> Info:
        """For a Gymnasium vector env: an array for each name, and a mask of the envs that it holds."""
        table, split = self._table(), self._first_float
        present = np.empty(table.shape, dtype=bool)
        if mask is None:
            present.fill(True)
        else:
            present[:] = mask
            table *= mask
        info = dict(zip(self.names, (*table[:split], *table[split:].view(np.float64)), strict=False))
        info.update(zip(self._mask_names, present, strict=False))
        return info

    def for_each(self, envs: Ints) -> list[Info]:
        """A dict of Python's numbers for each of these envs."""
        table, split = self._table()[:, envs].T, self._first_float
        rows = map(operator.add, table[:, :split].tolist(), table[:, split:].view(np.float64).tolist())
        return [dict(zip(self.names, row, strict=False)) for row in rows]

    def for_all(self) -> list[Info]:
        """`for_each` of every env. Few values change in a step, so it corrects the last dicts and copies."""
        table, last = self._table(), self._last
        changed = table != self._last_table
        self._last_table = table
        for row, count in enumerate(changed.sum(axis=1).tolist()):
            if not count:
                continue
            name, values = self.names[row], table[row]
            if row >= self._first_float:
                values = values.view(np.float64)
            if count > len(last) // 4:
                deque(map(operator.setitem, last, [name] * len(last), values.tolist()), 0)
            else:
                for env in changed[row].nonzero()[0].tolist():
                    last[env][name] = values.item(env)
        return list(map(dict.copy, last))

    def _table(self) -> Ints:
        table: Ints = self._task.report_bits.T.take(self._fields, axis=0)
        if self._has_pool:
            pool: Any = self._task.lineup.controllers[1]
            return np.vstack([pool.drawn, table])
        return table
