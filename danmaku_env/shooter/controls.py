"""From an action's code to this frame's key word."""

from typing import Any

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.actions import C1_MODE, Fire
from danmaku_env.core.arrays import KeyWords
from danmaku_env.core.keys import BOMB, KEY_WORDS, SHOT
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL

_TAP, _CHARGE, _BOMB = Fire.TAP.value, Fire.CHARGE.value, Fire.BOMB.value


@compiled
def fire_mode_chosen(code: Any, fire_mode: Any) -> Any:
    """The fire mode once an action is taken. Only a bomb breaks off a charge that lasts until its release."""
    chosen = code // KEY_WORDS
    return chosen + (fire_mode - chosen) * ((fire_mode >= C1_MODE) & (chosen != _BOMB))


@compiled
def timed_charge(charge: float, speed: float, pending: KeyWords, reaction_frames: int) -> float:
    """The charge by which to time a release, for a player who lets go within `reaction_frames` of its goal.

    The `pending` keys go on charging. Where that could add a level, the release aims at the level's middle.
    """
    if speed * (len(pending) + reaction_frames) <= GAUGE_PER_LEVEL:
        return charge
    for keys in pending:
        if not keys & SHOT:
            return 0.0  # this charge has been let go already
    return charge + max(speed * len(pending) - GAUGE_PER_LEVEL / 2, 0.0)


@compiled
def work_keys(code: Any, fire_mode: Any, player: Any, charge: float) -> tuple[Any, Any]:
    """This frame's key word and the next frame's fire mode, from the player's `timed_charge`.

    Charging taps for as long as the gauge is short of its level.
    """
    lasts = fire_mode >= C1_MODE
    charges = lasts | (fire_mode == _CHARGE)
    goal = GAUGE_PER_LEVEL * (2 + (fire_mode - C1_MODE - 1) * lasts)
    taps = ((fire_mode == _TAP) | (charges & (player.gauge < goal))) & (player.sent_keys & SHOT == 0)
    holds = charges & (player.gauge >= goal) & (charge < goal)
    bombs = (fire_mode == _BOMB) & (player.sent_keys & BOMB == 0)
    is_over = lasts & ((player.gauge < goal) | (charge >= goal))
    return code % KEY_WORDS + SHOT * (taps | holds) + BOMB * bombs, fire_mode + (_TAP - fire_mode) * is_over
