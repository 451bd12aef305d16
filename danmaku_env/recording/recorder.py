"""Following one match as it is played."""

import math
from array import array
from collections.abc import Sequence

import numpy as np

from danmaku_env.core.arrays import Ints
from danmaku_env.core.controller import name_of
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.game import Outcome
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import describe
from danmaku_env.recording.format import MAX_FRAMES, Recording, Seating

_CHECKSUM, _OUTCOME = -2, -1  # the last columns of a row
_RESULTS = 2


def player_names(lineup: Lineup, first: str | None = None) -> tuple[str, ...]:
    """Who controls each seat. `first` names the first seat where an env's learner has it."""
    built_in = describe(lineup.game.name).built_in_player or "cpu"
    names = [built_in if controller is None else name_of(controller) for controller in lineup.controllers]
    return (first or names[0], *names[1:])


class Recorder:
    """Make one when its match has just been reset, and call `capture` after every `Game.advance`.

    It keeps the first MAX_FRAMES frames.
    """

    def __init__(self, lineup: Lineup, match: int = 0, players: Sequence[str] | None = None) -> None:
        self._game = game = lineup.game
        self._match = match
        if game.frames[match] != 0 or not game.playing[match]:
            raise DanmakuError("a recording must start right after its match is reset")
        self._seed, self._settings = int(game.seeds[match]), game.settings_of(match)
        self.players: list[Seating] = [(0, tuple(players or player_names(lineup)))]
        # A row per frame: each seat's key word, then the checksum and the outcome that they led to.
        # One call adds a whole row, so that Ctrl-C never leaves half of one.
        self._width = len(game.seats) + _RESULTS
        self._rows = array("q", [*[BUILT_IN] * len(game.seats), *self._results()])

    @property
    def frames(self) -> int:
        return len(self._rows) // self._width - 1

    @property
    def is_current(self) -> bool:
        """Whether the match stands where the last capture left it."""
        same_frame = self._game.frames[self._match] == self.frames
        return bool(same_frame) and self._results() == self._rows[-_RESULTS:].tolist()

    def capture(self, players: Sequence[str] | None = None) -> None:
        """Note the frame just played, and who played it if that changed. An ended match adds nothing."""
        if self.frames >= MAX_FRAMES or self._rows[_OUTCOME] != Outcome.PLAYING:
            return
        if self._game.frames[self._match] != self.frames + 1:
            raise DanmakuError("call capture() after every frame, and make a new Recorder after a reset")
        if players is not None:
            self._seat(self.frames, tuple(players))
        self._rows.extend([*self._game.applied_keys[self._match].tolist(), *self._results()])

    def cut(self, frames: int) -> None:
        """Keep only so many frames, because the game goes on from there."""
        del self._rows[(frames + 1) * self._width :]
        self.players = [seating for seating in self.players if seating[0] <= frames]

    def keys_at(self, frame: int) -> Ints:
        """The key words that were played when `frame` frames had passed."""
        start = (frame + 1) * self._width
        return np.array(self._rows[start : start + self._width - _RESULTS], dtype=np.int64)

    def recording(self) -> Recording:
        """All that has been captured so far, with a checksum for each second of play."""
        game = self._game
        rows = np.array(self._rows, dtype=np.int64).reshape(-1, self._width)
        checked = [*range(0, self.frames, math.ceil(game.frames_per_second)), self.frames]
        return Recording(
            env_id=game.env_id,
            settings=self._settings,
            seed=self._seed,
            outcome=Outcome(rows[-1, _OUTCOME]).label,
            players=tuple(self.players),
            keys=rows[1:, :-_RESULTS].copy(),
            checksums={frame: int(rows[frame, _CHECKSUM]) for frame in checked},
        )

    def _results(self) -> list[int]:
        game, match = self._game, self._match
        return [game.checksum(match), int(game.outcomes()[match])]

    def _seat(self, frame: int, names: tuple[str, ...]) -> None:
        earlier = [seating for seating in self.players if seating[0] < frame]
        self.players = earlier if earlier and earlier[-1][1] == names else [*earlier, (frame, names)]


def record_episode(lineup: Lineup, seed: int) -> Recording:
    """Reset a batch of one with this seed, and play it to its end."""
    game = lineup.game
    if game.num_matches != 1:
        raise DanmakuError("record_episode takes a batch of one; a Recorder follows a match of a larger one")
    lineup.reset(np.arange(1), np.array([seed]))
    recorder = Recorder(lineup)
    while game.playing[0]:
        game.advance(lineup.keys())
        recorder.capture()
    return recorder.recording()
