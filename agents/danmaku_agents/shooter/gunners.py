"""Agents that only work the shot key."""

import numpy as np

from danmaku_agents.per_match import cleared, memory_for
from danmaku_agents.shooter.timing import players_ahead
from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Bools, Ints, KeyWords
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.keys import SHOT
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL
from danmaku_env.shooter.observe.screen_rows import PlayerRow
from danmaku_env.shooter.view import ShooterView

C2_CHARGE = 2 * GAUGE_PER_LEVEL


class Tapper:
    """Sends shot on its first call, nothing on the next, and so on."""

    def __init__(self) -> None:
        self._pressed: Bools = np.zeros(0, dtype=np.bool_)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._pressed = cleared(self._pressed, matches)

    def keys(self, view: ShooterView) -> KeyWords:
        pressed: Bools = memory_for(view, self._pressed)
        pressed ^= view.playing
        return (pressed & view.playing) * np.uint8(SHOT)

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        return Reasoning(note="tapping")


class Charger(Tapper):
    """Holds shot while a C2 can be charged. Otherwise it taps, and the tapping advances only then."""

    def keys(self, view: ShooterView) -> KeyWords:
        keys = np.zeros(len(view.playing), dtype=np.uint8)
        _hold_or_tap.call(players_ahead(view), view.playing, memory_for(view, self._pressed), keys)
        return keys

    def explain(self, view: ShooterView, match: int) -> Reasoning:
        return Reasoning(note="charging C2" if view.player.gauge[match] > C2_CHARGE else "tapping")


@entry_point
def _hold_or_tap(players: Rows[PlayerRow], playing: Bools, pressed: Bools, keys: KeyWords) -> None:
    for match in range(len(keys)):
        if not playing[match]:
            continue
        if players[match].gauge > C2_CHARGE and players[match].charge < C2_CHARGE:
            keys[match] = SHOT
        else:
            pressed[match] = not pressed[match]
            keys[match] = SHOT if pressed[match] else 0
