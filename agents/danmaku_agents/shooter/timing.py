"""When an agent's keys act and for how long: the env's frame skip, `action_delay` and `action_hold`.

Agents allow for a delay by looking at the field as it will be when their keys take effect. They allow for a
skip or a hold by weighing only moves that last `least_frames`.
"""

from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Array, Bools, KeyWords
from danmaku_env.core.keys import BOMB
from danmaku_env.shooter.controls import timed_charge
from danmaku_env.shooter.observe.screen_rows import PlayerRow
from danmaku_env.shooter.view import Objects, ShooterView

_TOP_SPEED = 6.0  # px a frame; no character is faster


def least_frames(view: ShooterView) -> int:
    """For how long a move lasts at least, once it is chosen."""
    return -(-view.action_hold // view.frame_skip) * view.frame_skip


def players_ahead(view: ShooterView) -> Any:
    """The player's rows once the keys on their way have taken effect."""
    players = view.player.rows
    if view.action_delay:
        players = players.copy()
        players["x"], players["y"] = players["landing_x"], players["landing_y"]
        players["safe_frames"] = np.maximum(players["safe_frames"] - view.action_delay, 0)
        # A bomb that is on its way counts as held, so that no second one follows it.
        players["keys"] = players["sent_keys"] | (view.pending_keys & BOMB).max(axis=1)
        _time_charges(players, view.pending_keys, 2 * view.frame_skip)  # a charger may tap before it lets go
    return players


@entry_point
def _time_charges(players: Rows[PlayerRow], pending: KeyWords, reaction_frames: int) -> None:
    for match in range(len(players)):
        player = players[match]
        player.charge = timed_charge(player.charge, player.charge_speed, pending[match], reaction_frames)


def hazards_ahead(view: ShooterView, frames: float, margin: float) -> Objects:
    """`view.hazards` for that frame, if they fly straight on."""
    delay = view.action_delay
    hazards = view.hazards(frames + delay, margin + delay * _TOP_SPEED)
    if delay:
        hazards.rows["x"] += hazards.vx * delay
        hazards.rows["y"] += hazards.vy * delay
        hazards.rows["left"] -= delay
    return hazards


def stale(view: ShooterView, plans: Array) -> Bools:
    """The matches in play whose frame is outside their plan's span, from `made` up to `expires`.

    A plan lasts longer while its move is held, since a new one could not begin.
    """
    expires = plans["expires"]
    if view.action_hold > 1:
        expires = expires + (view.player.hold_frames > 0) * view.action_hold
    outside: Bools = (view.frames < plans["made"]) | (view.frames >= expires)
    return view.playing & outside


@compiled
def next_beat(frame: int, beat: int) -> int:
    """The next multiple of `beat`. On a common beat, a batch's matches share the cost of reading the view."""
    return frame + beat - frame % beat
