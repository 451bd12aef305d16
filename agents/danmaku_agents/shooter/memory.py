"""What an agent keeps for each match, matched against the batch that it is shown."""

from typing import Any

from danmaku_env.core.arrays import Array, Bools
from danmaku_env.core.errors import DanmakuError
from danmaku_env.shooter.view import ShooterView


def memory_for(view: ShooterView, state: Array) -> Any:
    """One entry of `state` for each match of the view, since compiled code checks no index."""
    matches = len(view.playing)
    if len(state) < matches:
        raise DanmakuError("reset() must name every match before keys() is asked")
    return state[:matches]


def stale(view: ShooterView, plans: Array) -> Bools:
    """The matches in play whose frame is outside their plan's span, from `made` up to `expires`."""
    outside: Bools = (view.frames < plans["made"]) | (view.frames >= plans["expires"])
    return view.playing & outside
