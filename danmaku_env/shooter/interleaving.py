"""The one compiled call of a step: it plays a few matches, and observes them while they are in the cache.

It reaches the game's and the observation's entry points by address, so each of them is compiled only once.
"""

from typing import Any

from danmaku_env.compiler.jit import call_at, entry_point
from danmaku_env.shooter.state.prefetch import prefetch_next

_GROUP = 8  # matches


@entry_point
def play_and_observe(
    play: Any,
    fill: Any,
    matches: Any,
    rulebook: Any,
    scratches: Any,
    codes: Any,
    frames: int,
    reports: Any,
    data: Any,
    first_row: int,
    memory: Any,
    out: Any,
) -> None:
    """The first seat's observations go into the arrays of `out`, from `first_row` on."""
    for first in range(0, len(matches), _GROUP):
        group = slice(first, first + _GROUP)
        call_at(
            play, (matches[first:], rulebook, scratches, codes[group], frames, True, reports[group], *data)
        )
        for index in range(first, min(first + _GROUP, len(matches))):
            # Observing leaves the memory bus idle, so the next group can be on its way meanwhile.
            prefetch_next(matches, index + _GROUP - 1, rulebook[0].seats)
            call_at(fill, (matches[index : index + 1], rulebook, 0, first_row + index, memory, *out))
