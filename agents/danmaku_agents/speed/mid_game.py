"""The workload: states from the middle of real games, with the keys that `attacker` went on to press."""

import dataclasses
import functools
from dataclasses import dataclass

import numpy as np

from danmaku_agents.registry import controller
from danmaku_env.core.arrays import Bytes, Ints
from danmaku_env.core.game import Game, Snapshot
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import make_game

KEYWORDS = {"difficulty": "lunatic", "opponent_character": "laser"}
STATES = 256
FRAMES = 128  # played from each state
LEAST_BULLETS = 100  # live on the player's field, on average over those frames
_FIRST_FRAME = 2000
_FRAMES_APART = 500


@dataclass(frozen=True)
class MidGame:
    states: Bytes  # a row for each match
    keys: Ints  # frames by matches

    def pick(self, game: Game, first: int = 0) -> tuple[Snapshot, Ints]:
        """A snapshot for this game and its keys, going round the states if it has more matches than those."""
        chosen = (first + np.arange(game.num_matches)) % len(self.states)
        snapshot = dataclasses.replace(game.snapshot(), state=self.states[chosen].tobytes())
        return snapshot, np.ascontiguousarray(self.keys[:, chosen])


@functools.cache
def mid_game(name: str, count: int = STATES) -> MidGame:
    game = make_game(name, count, **KEYWORDS)
    lineup = Lineup(game, [controller("attacker", name)()])
    lineup.reset(np.arange(count), np.arange(count))
    _play(lineup, _FIRST_FRAME)
    states: list[Bytes] = []
    keys: list[Ints] = []
    while len(states) < count:
        start = np.frombuffer(game.snapshot().state, dtype=np.uint8).reshape(count, -1)
        bullet_frames = game.statistics()["bullet_frames"]
        pressed = _play(lineup, FRAMES)
        busy = game.statistics()["bullet_frames"] - bullet_frames >= LEAST_BULLETS * FRAMES
        states += list(start[busy & game.playing])
        keys += list(pressed.T[busy & game.playing])
        _play(lineup, _FRAMES_APART)
        ended = np.flatnonzero(~game.playing)
        lineup.reset(ended, game.seeds[ended] + count)
    return MidGame(np.array(states[:count]), np.array(keys[:count]).T)


def _play(lineup: Lineup, frames: int) -> Ints:
    pressed = np.zeros((frames, lineup.game.num_matches), dtype=np.int64)
    for frame in range(frames):
        keys = lineup.keys()
        lineup.game.advance(keys)
        pressed[frame] = keys[:, 0]
    return pressed
