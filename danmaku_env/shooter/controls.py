"""From an action's code to this frame's key word."""

from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.actions import Fire
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.keys import BOMB, KEY_WORDS, SHOT
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL

_C2 = 2 * GAUGE_PER_LEVEL


@compiled
def key_word(code: Any, player: Any) -> Any:
    """For one player or for a view's columns. A code under 256 is the key word itself.

    Charging taps for as long as the gauge is short of C2.
    """
    fire = code // KEY_WORDS
    charges = fire == Fire.CHARGE.value
    taps = ((fire == Fire.TAP.value) | (charges & (player.gauge < _C2))) & (player.sent_keys & SHOT == 0)
    holds = charges & (player.gauge >= _C2) & (player.charge < _C2)
    bombs = (fire == Fire.BOMB.value) & (player.sent_keys & BOMB == 0)
    return code % KEY_WORDS + SHOT * (taps | holds) + BOMB * bombs


def key_words(codes: Ints, player: Any) -> KeyWords:
    """The key words for a batch of codes, given `view.player`."""
    keys: KeyWords = key_word(codes, player).astype(np.uint8)
    return keys
