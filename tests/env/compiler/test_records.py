from typing import Annotated

import numpy as np
import pytest

from danmaku_env.compiler.records import Aligned, Record, Rows, dtype_of, move_slot, new_records
from danmaku_env.core.arrays import Floats


class Point(Record):
    seen: bool
    x: float


class Pool(Aligned):
    count: int
    y: Annotated[Floats, 3]
    points: Annotated[Rows[Point], 2]


def test_fields_read_and_write_as_attributes():
    pools = new_records(Pool, 2)
    pools[1].points[1].x = 4
    assert pools["points"]["x"].tolist() == [[0, 0], [0, 4]]
    assert isinstance(pools[0], np.record)
    assert not hasattr(pools[0], "missing")


def test_aligned_arrays_start_on_cache_lines():
    pools = new_records(Pool, 3)
    assert {pools[index].y.ctypes.data % 64 for index in range(3)} == {0}


def test_a_name_that_numpy_would_hide_is_refused():
    class Bad(Record):
        size: int

    with pytest.raises(TypeError, match=r"Bad\.size"):
        dtype_of(Bad)


def test_moving_a_slot_moves_every_column():
    pool = new_records(Pool, 1)[0]
    pool.y[:], pool.points["x"] = [1, 2, 3], [4, 5]
    move_slot(pool, 1, 0)
    assert (pool.y.tolist(), pool.points["x"].tolist()) == ([2, 0, 3], [5, 0])
