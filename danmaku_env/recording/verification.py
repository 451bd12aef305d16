"""Checking that a recording still plays as it did."""

from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.game import Game, Outcome
from danmaku_env.recording.format import Recording


class ReplayMismatchError(DanmakuError):
    """The replay is not what was recorded. `frame` is the first checked frame that differs."""

    def __init__(self, message: str, frame: int = 0) -> None:
        super().__init__(message)
        self.frame = frame


def verify(recording: Recording) -> Game:
    """Replay with no window, and give the game at the last frame. It stops at the first difference."""
    game = recording.start()
    agreed = 0
    for frame, checksum in sorted(recording.checksums.items()):
        for played in range(agreed, frame):
            if not game.playing[0]:
                message = f"frame {played:,} differs from the recording: the game ends there"
                raise ReplayMismatchError(message, played)
            game.advance(recording.keys[played : played + 1])
        if game.checksum() != checksum:
            last = f"; frame {agreed:,} still agreed" if frame else ""
            raise ReplayMismatchError(f"frame {frame:,} differs from the recording{last}", frame)
        agreed = frame
    outcome = Outcome(game.outcomes()[0]).label
    if outcome != recording.outcome:
        message = f"frame {agreed:,} differs from the recording: {outcome}, not {recording.outcome}"
        raise ReplayMismatchError(message, agreed)
    return game
