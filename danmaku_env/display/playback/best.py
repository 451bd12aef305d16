"""A person's best result since the window opened."""

from dataclasses import dataclass

from danmaku_env.core.game import Game, Outcome
from danmaku_env.games import describe


@dataclass
class Best:
    """It counts only play from the first frame on, with no agent's help and no rewind."""

    frames: int = 0
    seed: int = 0
    successes: int = 0  # episodes won, or levels cleared
    finished: int = 0

    def note(self, game: Game, seat: int) -> None:
        """After each frame."""
        if game.frames[0] > self.frames:
            self.frames, self.seed = int(game.frames[0]), int(game.seeds[0])
        if not game.playing[0]:
            success = Outcome.WIN if describe(game.name).can_win else Outcome.TIMEOUT
            self.finished += 1
            self.successes += int(game.outcomes(seat)[0] == success)

    def summary(self, game: Game) -> str:
        """Empty until there is something to show."""
        if describe(game.name).can_win:
            return f"won {self.successes} of {self.finished}" if self.finished else ""
        best = f"best {self.frames / game.frames_per_second:.1f} s on seed {self.seed}" if self.frames else ""
        return f"{best}, cleared {self.successes}" if self.successes else best
