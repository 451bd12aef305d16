"""The workload: states from the middle of real games, with the keys that an agent went on to press."""

import dataclasses
import functools
from dataclasses import dataclass
from typing import Any

import numpy as np

from danmaku_agents.loading.registry import controller
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.game import Game, Snapshot
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import describe, make_game

STATES = 256
FRAMES = 128  # played from each state
LEAST_BULLETS = 100  # live on the player's field, on average over those frames
_MATCHES = 64  # from which the states are taken
_FIRST_FRAME = 2000
_FRAMES_APART = 500


@dataclass(frozen=True)
class MidGame:
    states: Snapshot
    keys: Ints  # frames by matches

    def pick(self, game: Game, first: int = 0) -> tuple[Snapshot, Ints]:
        """A snapshot for this game and its keys, going round the states if it has more matches than those."""
        chosen = (first + np.arange(game.num_matches)) % len(self.states)
        return self.states[chosen], np.ascontiguousarray(self.keys[:, chosen])


def keywords(name: str) -> dict[str, Any]:
    """Where there are characters, the one whose attacks cost most to observe, at the highest difficulty."""
    return {"difficulty": "lunatic", "opponent_character": "laser"} if describe(name).has_weapons else {}


@functools.cache
def mid_game(name: str) -> MidGame:
    """A match may end while its keys are played, so an env's resets are part of the work."""
    game = make_game(name, _MATCHES, **keywords(name))
    lineup = Lineup(game, [controller("attacker" if describe(name).has_weapons else "reflex", name)()])
    lineup.reset(np.arange(_MATCHES), np.arange(_MATCHES))
    _play(lineup, _FIRST_FRAME)
    states: list[Any] = []
    keys: list[Ints] = []
    while len(states) < STATES:
        start = game.snapshot()
        pressed, bullets = _play(lineup, FRAMES)
        states += start[np.flatnonzero(bullets >= LEAST_BULLETS)].states
        keys += list(pressed.T[bullets >= LEAST_BULLETS])
        _play(lineup, _FRAMES_APART)
    return MidGame(dataclasses.replace(start, states=tuple(states[:STATES])), np.array(keys[:STATES]).T)


def live_bullets(game: Any) -> Ints:
    """Lasers count too."""
    fields = game.matches["fields"][:, 0]
    counts: Ints = fields["bullets"]["count"] + (fields["lasers"]["count"] if game.name != "barrage" else 0)
    return counts


def restart_ended(lineup: Lineup) -> None:
    game = lineup.game
    if len(ended := np.flatnonzero(~game.playing)):
        lineup.reset(ended, game.seeds[ended] + game.num_matches)


def _play(lineup: Lineup, frames: int) -> tuple[Ints, Floats]:
    """The keys that were pressed, and each match's mean of live bullets."""
    game, bullets = lineup.game, np.zeros(lineup.game.num_matches)
    pressed = np.zeros((frames, game.num_matches), dtype=np.int64)
    for frame in range(frames):
        keys = lineup.keys()
        game.advance(keys)
        pressed[frame] = keys[:, 0]
        restart_ended(lineup)
        bullets += live_bullets(game)
    return pressed, bullets / frames
