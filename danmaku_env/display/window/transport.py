"""Pause, speed and rewind: how a show moves as real time passes."""

import time
from collections.abc import Sequence
from typing import Any

from danmaku_env.display.playback.show import Show
from danmaku_env.display.window.keyboard import Person
from danmaku_env.games import describe

_SPEEDS = (0.125, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0)
_REWIND_SPEED = 3.0
# Seconds of play that one picture may wait for. A slow agent then slows the game, not the window.
_BUDGET = 0.03


class Transport:
    def __init__(self, show: Show, people: Sequence[Person]) -> None:
        self.paused = False
        self._waits = True  # for a key, if a person plays: at the start, and after a jump
        self.speed = 1.0
        self._show = show
        self._people = people
        self._due = 0.0  # frames

    @property
    def is_waiting(self) -> bool:
        return self._waits and bool(self._show.people) and not self.paused and not self._show.ended

    def go(self) -> None:
        self._waits = False

    def change_speed(self, steps: int) -> None:
        self.speed = _SPEEDS[min(max(_SPEEDS.index(self.speed) + steps, 0), len(_SPEEDS) - 1)]

    def toggle_pause(self) -> None:
        self.paused = not (self.paused or self.is_waiting)
        self.go()
        self._forget_presses()

    def stand_still(self) -> None:
        if self._show.frame and not self._show.ended:
            self._note_time_to_think("a pause")

    def single_step(self, direction: int) -> None:
        self.paused = True
        if direction > 0 and (self._show.people or self._show.frame == self._show.length):
            self._note_time_to_think("single steps")
            self._step()
        else:
            self.seek(self._show.frame + direction)

    def skip(self, seconds: float) -> None:
        self.seek(self._show.frame + round(seconds * self._show.game.frames_per_second))

    def seek(self, frame: int) -> None:
        before = self._show.frame
        self._show.seek(frame)
        if self._show.frame != before:
            self._show.note_aid("a rewind")
        self._waits = True
        self._forget_presses()

    def rewind(self, seconds: float) -> None:
        self.seek(self._show.frame - self._frames_in(seconds * _REWIND_SPEED))

    def play(self, seconds: float) -> None:
        if self.paused or self.is_waiting:
            self.stand_still()
            return
        self.go()
        if self.speed < 1:
            self._note_time_to_think("slow motion")
        deadline = time.monotonic() + _BUDGET
        for _ in range(self._frames_in(seconds)):
            if not self._step():
                self._due = 1.0  # a person's move is played the moment that it comes
                return
            if time.monotonic() > deadline:
                return

    def _frames_in(self, seconds: float) -> int:
        self._due += seconds * self.speed * self._show.game.frames_per_second
        frames = round(self._due)
        self._due -= frames
        return frames

    def _step(self) -> bool:
        """False if a turn-based game is waiting for a person."""
        show = self._show
        if describe(show.game.name).is_shooter:
            show.step({seat: self._people[person].word() for seat, person in show.people.items()})
            return True
        words = dict.fromkeys(show.people, 0)
        for seat, person in show.people.items():
            view: Any = show.game.view(seat)
            if view.turn[0] == seat:
                if (move := self._people[person].move(view)) is None:
                    return False
                words[seat] = move
        show.step(words)
        return True

    def _note_time_to_think(self, aid: str) -> None:
        if describe(self._show.game.name).is_shooter:  # a turn-based game always gives it
            self._show.note_aid(aid)

    def _forget_presses(self) -> None:
        for person in self._people:
            person.forget()
