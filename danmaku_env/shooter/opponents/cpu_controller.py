"""The built-in opponent as a Controller, which sends the same keys as the one inside the game."""

from typing import Any

import numpy as np

from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.shooter.observe.clearance import Scratch
from danmaku_env.shooter.observe.types import thread_scratch
from danmaku_env.shooter.opponents.cpu import cpu_keys, wake
from danmaku_env.shooter.state.records import Match, Mind
from danmaku_env.shooter.state.rulebook import Rules
from danmaku_env.shooter.view import ShooterView


def wake_minds(minds: Any, matches: Ints, seeds: Ints) -> None:
    for match, seed in zip(matches.tolist(), seeds.tolist(), strict=True):
        wake(minds[match], seed)


def decide(minds: Any, view: ShooterView) -> KeyWords:
    keys = np.zeros(len(minds), dtype=np.uint8)
    _decide(minds, view._matches, view._game.rules, view.seat, thread_scratch.value, keys)
    return keys


@entry_point
def _decide(
    minds: Rows[Mind],
    matches: Rows[Match],
    rulebook: Rows[Rules],
    seat: int,
    scratches: Rows[Scratch],
    keys: KeyWords,
) -> None:
    for index in range(len(matches)):
        if matches[index].playing:
            keys[index] = cpu_keys(minds[index], matches[index].fields[seat], rulebook[0], scratches[0])
