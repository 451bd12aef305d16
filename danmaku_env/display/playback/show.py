"""What the window and the video writer play: what can be stepped and wound either way."""

from abc import ABC, abstractmethod
from collections.abc import Mapping

from danmaku_env.core.game import Game
from danmaku_env.display.drawing.render_state import RenderState


class Show(ABC):
    game: Game  # a batch of one
    frame: int  # calls of `advance` so far
    people: dict[int, int]  # the seats that people hold, each with its person: 0 or 1
    is_replay = False
    explaining = observing = False  # whether a render state carries the agents' reasoning, and observations

    @property
    @abstractmethod
    def length(self) -> int:
        """The last frame that `seek` can reach."""

    @property
    def ended(self) -> bool:
        return False

    @abstractmethod
    def step(self, words: Mapping[int, int]) -> None:
        """Play a frame, with a key word for each seat in `people`."""

    @abstractmethod
    def seek(self, frame: int) -> None: ...

    @abstractmethod
    def render_states(self) -> list[RenderState]:
        """One for each episode that is shown."""

    def note_aid(self, aid: str) -> None:  # noqa: B027
        """A person had this help, so the episode is not compared with the agents'."""
