"""Measures what Blitz was tuned for: rounds end, skill and charging pay, and no cheap trick does.

Usage: python scripts/tools/check_blitz.py [ROUNDS [KEYWORD=VALUE ...]]
For example, add character=random opponent_character=random patterns=test.
The figures were tuned on seeds from 1,000,000, and this plays seeds from 0.
"""

import functools
import sys
from collections.abc import Callable
from typing import Any

import numpy as np

from danmaku_agents.shooter import Combined, Dodger, Masked, Tapper
from danmaku_agents.shooter.attacker import Attacker
from danmaku_agents.shooter.planner import Planner
from danmaku_agents.shooter.reflex import Reflex
from danmaku_agents.shooter.tactician import Tactician
from danmaku_env import Controller, Game, Lineup, Outcome, make_game
from danmaku_env.core.arrays import KeyWords
from danmaku_env.core.keys import BOMB, SHOT
from danmaku_env.shooter.kinds import GAUGE_PER_LEVEL, PLAYER_MAX_X, PLAYER_MAX_Y, PLAYER_MIN_Y
from danmaku_env.shooter.view import ShooterView

Maker = Callable[[], Controller]
TWO_MINUTES = 7200  # frames


class C1Gunner(Tapper):
    def keys(self, view: ShooterView) -> KeyWords:
        return (view.player.charge < GAUGE_PER_LEVEL) * np.uint8(SHOT)


def with_gunner(mover: Maker, gunner: Maker) -> Maker:
    return lambda: Combined(Masked(mover(), SHOT), gunner())


def keeping_to(x: float, y: float) -> Maker:
    return functools.partial(Reflex, home=(x, y))


# The first seat, the second, and the share of rounds that the first should win.
CHECKS: dict[str, tuple[Maker, Maker, str]] = {
    "planner against itself": (Planner, Planner, "half; 98% decided, in 2,000 to 4,000 frames"),
    "planner against tactician": (Planner, Tactician, "70% or more"),
    "tactician against reflex": (Tactician, Reflex, "70% or more"),
    "reflex against attacker": (Reflex, Attacker, "70% or more"),
    "planner against itself without bombs": (Planner, lambda: Masked(Planner(), BOMB), "65% or more"),
    "planner against itself without charging": (Planner, with_gunner(Planner, Tapper), "75% or more"),
    "dodger with C1 against tactician": (with_gunner(Dodger, C1Gunner), Tactician, "25% or less"),
    "reflex with C1 against tactician": (with_gunner(Reflex, C1Gunner), Tactician, "25% or less"),
    "reflex in a low corner against tactician": (
        keeping_to(PLAYER_MAX_X, PLAYER_MAX_Y),
        Tactician,
        "25% or less",
    ),
    "reflex in a top corner against tactician": (
        keeping_to(-PLAYER_MAX_X, PLAYER_MIN_Y),
        Tactician,
        "25% or less",
    ),
    "reflex at the top against tactician": (keeping_to(0.0, PLAYER_MIN_Y), Tactician, "25% or less"),
}


def play(first: Maker, second: Maker, rounds: int, keywords: dict[str, Any]) -> Game:
    game = make_game("blitz", rounds, max_frames=TWO_MINUTES, **keywords)
    lineup = Lineup(game, [first(), second()])
    lineup.reset(np.arange(rounds), np.arange(rounds))
    while game.playing.any():
        game.advance(lineup.keys())
    return game


def main(rounds: str = "200", *settings: str) -> None:
    keywords = dict(setting.split("=") for setting in settings)
    for name, (first, second, target) in CHECKS.items():
        game = play(first, second, int(rounds), keywords)
        won, decided = game.outcomes() == Outcome.WIN.value, game.outcomes() != Outcome.TIMEOUT.value
        figures = f"won {won.mean():.0%}, decided {decided.mean():.0%}, median {np.median(game.frames):,.0f}"
        print(f"{name}: {figures} frames (target: {target})", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
