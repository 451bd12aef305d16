"""Several agents' episodes of one seed, played in step."""

import itertools
from collections.abc import Mapping, Sequence

from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.playback.session import Session
from danmaku_env.display.playback.show import Show
from danmaku_env.recording.format import Recording


class Abreast(Show):
    """An episode that ends early stands at its last frame. Nobody takes over."""

    def __init__(self, sessions: Sequence[Session]) -> None:
        self.sessions, self.game, self.people = sessions, sessions[0].game, {}

    @property
    def frame(self) -> int:  # type: ignore[override]
        return max(session.frame for session in self.sessions)

    @property
    def length(self) -> int:
        return max(session.length for session in self.sessions)

    @property
    def ended(self) -> bool:
        return all(session.ended for session in self.sessions)

    @property
    def has_played(self) -> bool:
        return any(session.has_played for session in self.sessions)

    def recordings(self) -> list[Recording]:
        """Episode by episode, in the order of the agents."""
        episodes = itertools.zip_longest(*(session.recordings() for session in self.sessions))
        return [recording for episode in episodes for recording in episode if recording]

    def restart(self, seeds_on: int) -> None:
        for session in self.sessions:
            session.restart(seeds_on)

    def step(self, words: Mapping[int, int]) -> None:
        for session in self.sessions:
            session.step({})

    def seek(self, frame: int) -> None:
        for session in self.sessions:
            session.seek(frame)

    def render_states(self) -> list[RenderState]:
        for session in self.sessions:
            session.explaining, session.observing = self.explaining, self.observing
        return [state for session in self.sessions for state in session.render_states()]
