"""Asking for the next match's memory, as every shooter game does, and for its interpreter's too."""

from typing import Any

from danmaku_env.bulletml.state import QUANTITIES
from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.vectors import LANES
from danmaku_env.shooter.state import prefetch
from danmaku_env.shooter.state.prefetch import fetch_front


@compiled
def prefetch_next(matches: Any, index: int, seats: int) -> None:
    prefetch.prefetch_next(matches, index, seats)
    if index + 1 < len(matches):
        field = matches[index + 1].fields[0]
        fetch_front(field.emitters, field.emitter_count)
        fetch_front(field.cues, field.emitter_count)
        fetch_front(field.wake_frames, field.runner_count)
        fetch_front(field.runners, field.runner_count)
        motions, entries = field.motions, (field.runner_count + LANES - 1) // LANES * LANES * QUANTITIES
        fetch_front(motions.end_frame, entries)
        fetch_front(motions.value, entries)
        fetch_front(motions.goal, entries)
        fetch_front(motions.rate, entries)
        fetch_front(field.cell_values, field.cells_used)
        fetch_front(field.cells_below, field.cells_used)
