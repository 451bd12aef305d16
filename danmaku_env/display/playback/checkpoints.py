"""States to rewind to, in bounded memory."""

import bisect
from typing import Generic, TypeVar

State = TypeVar("State")

INTERVAL = 60  # frames between checkpoints, before any are dropped
CAPACITY = 64


class Checkpoints(Generic[State]):
    """They stay dense near the latest one kept and grow sparse away from it. The first is never dropped."""

    def __init__(self, first: State) -> None:
        self._states = {0: first}

    def __len__(self) -> int:
        return len(self._states)

    def wants(self, frame: int) -> bool:
        return frame % INTERVAL == 0 and frame not in self._states

    def keep(self, frame: int, state: State) -> None:
        self._states[frame] = state
        if len(self._states) > CAPACITY:
            frames = sorted(self._states)

            def loss(index: int) -> float:
                return (frames[index + 1] - frames[index - 1]) / (abs(frames[index] - frame) + 1)

            del self._states[frames[min(range(1, len(frames) - 1), key=loss)]]

    def before(self, frame: int) -> tuple[int, State]:
        """The latest checkpoint at or before a frame."""
        frames = sorted(self._states)
        found = frames[bisect.bisect_right(frames, frame) - 1]
        return found, self._states[found]

    def forget_after(self, frame: int) -> None:
        self._states = {kept: state for kept, state in self._states.items() if kept <= frame}
