"""Grid searches, for agents of both games.

A grid is rows by columns, true where a cell is blocked. A cell is (x, y), with y pointing down.

    flood = flood_fill(walls, start=(0, 0), limit=10)
    flood.reachable, flood.steps, flood.path_to((3, 2))

The names in `__all__` are for Python. Compiled agents call the routines behind them, which check and
allocate nothing: see `steps`, `flood`, `timed` and `influence` in `danmaku_env.navigation`.
"""

from danmaku_env.navigation.searches import (
    Flood,
    TimedFlood,
    flood_fill,
    flood_fill_in_time,
    follow_wall,
    influence_map,
)
from danmaku_env.navigation.steps import greedy_step

__all__ = [
    "Flood",
    "TimedFlood",
    "flood_fill",
    "flood_fill_in_time",
    "follow_wall",
    "greedy_step",
    "influence_map",
]
