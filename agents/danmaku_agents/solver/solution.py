"""What the solver found, as keys, a recording or a picture."""

import dataclasses
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from danmaku_agents.solver.search import Prover, Search
from danmaku_env import Game, Lineup, Reasoning, make_game
from danmaku_env.barrage import Level
from danmaku_env.core.arrays import KeyWords
from danmaku_env.core.files import check_output
from danmaku_env.recording import Recorder, Recording

NAME = "solver"
_TRAIL = 40  # frames of the path that a picture shows, before and after
_PICTURE_SCALE, _ZOOM = 1.5, 4.0


@dataclass(frozen=True, eq=False)
class Solution:
    """It is true if the level was cleared. If not, it holds the try that got furthest."""

    level: Level | None  # None for a recording of `patterns`
    keywords: dict[str, Any]  # the env's, under which the keys work
    cleared: bool
    keys: KeyWords = field(repr=False)  # the action to send in each frame
    narrowest_gap: float  # px between the player's hit box and a hazard's; 0 if it is false
    narrowest_frame: int  # if it is false, the last one reached
    seconds: float  # of processor time
    needs_dropped: bool  # the only paths found went through a level from which the game had dropped bullets

    def __bool__(self) -> bool:
        return self.cleared

    def recording(self) -> Recording:
        frames = self._replay()
        recorder = Recorder(Lineup(next(frames)), players=self._players_at(0))
        for frame, _ in enumerate(frames):
            recorder.capture(self._players_at(frame))
        return recorder.recording()

    def save_picture(self, path: str | os.PathLike[str]) -> None:
        """A PNG of the narrowest frame, with the hit boxes, the path through it, and a close-up."""
        from danmaku_env.display.drawing.render_state import RenderState
        from danmaku_env.display.scenes.choice import render_with_close_up, save_png

        check_output(path, ".png")
        trail = []
        for frame, game in enumerate(self._replay()):
            if abs(frame - self.narrowest_frame) <= _TRAIL:
                view: Any = game.view(0)
                trail.append((view.player.x[0], view.player.y[0]))
            if frame == self.narrowest_frame:
                snapshot = game.snapshot()
        game.restore(snapshot)
        what = f"narrowest gap: {self.narrowest_gap:.2f} px" if self else "the furthest try"
        reasoning = Reasoning(f"{what}, frame {self.narrowest_frame:,}", path=np.array(trail))
        state = dataclasses.replace(RenderState.of(game, [NAME]), reasonings={0: reasoning}, hit_boxes=True)
        save_png(render_with_close_up(state, _PICTURE_SCALE, _ZOOM), path)

    def start(self) -> Game:
        """A batch of one at frame 0, in which the keys work."""
        return started(self.level, self.keywords)

    def _players_at(self, frame: int) -> tuple[str, ...]:
        return (NAME,)

    def _replay(self) -> Iterator[Game]:
        """One game, at frame 0 and after every later one."""
        game = self.start()
        yield game
        for word in self.keys.tolist():
            game.advance(np.array([[word]]))
            yield game


def started(level: Level | None, keywords: dict[str, Any]) -> Game:
    game = make_game("barrage", levels=[level], **keywords)
    game.reset(np.arange(1), np.arange(1))
    return game


def findings(search: Search, prover: Prover) -> tuple[KeyWords, float, int, float, bool]:
    """A Solution's fields from `keys` on."""
    if not search.cleared:
        return search.best_keys, 0.0, search.furthest, prover.spent, prover.simulation.is_roomy
    return search.best_keys, float(search.gaps.min()), int(search.gaps.argmin()), prover.spent, False
