"""When an agent's keys act and for how long, and when the searching agents plan again."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.arrays import Array, Bools
from danmaku_env.shooter.view import ShooterView


def least_frames(view: ShooterView) -> int:
    """For how long a move lasts at least, once it is chosen."""
    return view.frame_skip


def stale(view: ShooterView, plans: Array) -> Bools:
    """The matches in play whose frame is outside their plan's span, from `made` up to `expires`."""
    outside: Bools = (view.frames < plans["made"]) | (view.frames >= plans["expires"])
    return view.playing & outside


@compiled
def next_beat(frame: int, beat: int) -> int:
    """The next multiple of `beat`. On a common beat, a batch's matches share the cost of reading the view."""
    return frame + beat - frame % beat
