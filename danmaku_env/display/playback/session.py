"""An episode whose seats change hands, and which can be rewound. It draws nothing."""

import dataclasses
from collections.abc import Mapping, Sequence

import numpy as np

from danmaku_env.core.arrays import Ints
from danmaku_env.core.controller import Controller, Explainer, Reasoning, name_of
from danmaku_env.core.errors import ControllerError, DanmakuError
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.playback.best import Best
from danmaku_env.display.playback.checkpoints import Checkpoints
from danmaku_env.display.playback.show import Show
from danmaku_env.recording.format import MAX_FRAMES, Recording
from danmaku_env.recording.recorder import Recorder, player_names

PEOPLE = ("human", "human 2")
_LONGEST_CATCH_UP = 1200  # frames that agents go through again after a rewind; past it they are reset


class Session(Show):
    """Agents are asked in every frame, also while a person has their seat, so they can take it back at once.

    A rewind loses nothing by itself: the frames after it are dropped when the next one is played.
    """

    def __init__(self, lineup: Lineup, seed: int) -> None:
        self.game, self._lineup = lineup.game, lineup
        self.people = {}
        self.is_replay = False
        self.has_played = False  # a frame of its own, as opposed to a recording's
        self.best = Best()
        self._earlier: list[Recording] = []
        self._start(seed)

    def _start(self, seed: int) -> None:
        self._lineup.reset(np.arange(1), np.array([seed]))
        self.frame = 0
        self._recorder = Recorder(self._lineup)
        self._unaided_seat: int | None = None  # of a person who has played every frame so far, once
        self._following: Recording | None = None  # played in place of the agents, until a hand-over
        self._snapshots = Checkpoints(self.game.snapshot())
        self._agents = Checkpoints(self._copy_agents())
        self._agents_frame = 0  # the frame that the agents expect to be asked about next

    @staticmethod
    def replaying(recording: Recording, agents: Sequence[Controller | None] = ()) -> "Session":
        """`agents` give the reasoning that is shown, and play their seats once a person takes over."""
        session = Session(Lineup(recording.start(), agents), recording.seed)
        session._following, session.is_replay = recording, True
        return session

    @property
    def length(self) -> int:
        return (self._following or self._recorder).frames

    @property
    def ended(self) -> bool:
        last = self._following.frames if self._following else MAX_FRAMES
        return self.frame >= last or not self.game.playing[0]

    def recording(self) -> Recording:
        return self._following or self._recorder.recording()

    def recordings(self) -> list[Recording]:
        """Of every episode, in order. One in which no frame was played counts only if it is the only one."""
        return [*self._earlier, self.recording()] if self.length or not self._earlier else self._earlier

    def restart(self, seeds_on: int) -> None:
        """Start another episode: with 0 the same one again, and with 1 that of the next seed."""
        finished = [self.recording()] if self.length else []
        self._start(int(self.game.seeds[0]) + seeds_on)
        self._earlier += finished

    def hand_over(self, seat: int) -> bool:
        """Give a person's seat to its agent, or an agent's to a person. False if nobody is free for it."""
        free = [person for person in range(len(PEOPLE)) if person not in self.people.values()]
        if seat in self.people:
            del self.people[seat]
        elif free and 0 <= seat < len(self.game.seats):
            self.people[seat] = free[0]
        else:
            return False
        return True

    def step(self, words: Mapping[int, int]) -> None:
        if self.people and self.game.playing[0]:
            self._following = None
        if self.ended:
            return
        if self._following is None:
            self._play_frame(words)
        elif self.explaining:
            self._catch_up_agents()
            self._ask_agents()
            self._repeat_frame()
        else:
            self._repeat_frame()

    def seek(self, frame: int) -> None:
        frame = min(max(frame, 0), self.length)
        start, snapshot = self._snapshots.before(frame)
        if not start <= self.frame <= frame:
            self.game.restore(snapshot)
            self.frame = start
        while self.frame < frame:
            self._repeat_frame()

    def render_state(self) -> RenderState:
        reasonings = self._reasonings() if self.explaining and self.game.playing[0] else {}
        return dataclasses.replace(RenderState.of(self.game, self._names()), reasonings=reasonings)

    def _names(self) -> tuple[str, ...]:
        if self._following and not self.people:
            return self._following.players_at(self.frame)
        agents = enumerate(player_names(self._lineup))
        return tuple(PEOPLE[self.people[seat]] if seat in self.people else name for seat, name in agents)

    def _play_frame(self, words: Mapping[int, int]) -> None:
        if self.frame < self._recorder.frames:
            self._recorder.cut(self.frame)
            self._snapshots.forget_after(self.frame)
            self._agents.forget_after(self.frame)
            self._unaided_seat = None
        own_seat = next((seat for seat, person in self.people.items() if person == 0), None)
        unaided_seat = own_seat if self.frame == 0 or own_seat == self._unaided_seat else None
        self._catch_up_agents()
        keys = self._ask_agents()
        for seat in self.people:
            keys[0, seat] = words[seat]
        self._advance(keys)
        self._recorder.capture(self._names())
        self.has_played, self._unaided_seat = True, unaided_seat
        if unaided_seat is not None:
            self.best.note(self.game, unaided_seat)

    def _repeat_frame(self) -> None:
        if self.frame < self._recorder.frames or self._following is None:
            self._advance(self._recorder.keys_at(self.frame)[None])
        else:
            players = self._following.players_at(self.frame)
            self._advance(self._following.keys[self.frame][None])
            self._recorder.capture(players)

    def _advance(self, keys: Ints) -> None:
        self.game.advance(keys)
        self.frame += 1
        if self._snapshots.wants(self.frame):
            self._snapshots.keep(self.frame, self.game.snapshot())

    def _ask_agents(self) -> Ints:
        if self._agents.wants(self.frame):
            self._agents.keep(self.frame, self._copy_agents())
        self._agents_frame = self.frame + 1
        return self._lineup.keys()

    def _copy_agents(self) -> list[Controller | None]:
        try:
            return self._lineup.copy_controllers()
        except Exception:  # a user's agent that cannot be copied still plays; a rewind resets it
            return [None] * len(self.game.seats)

    def _catch_up_agents(self) -> None:
        """After a seek, bring the agents' memories to this frame by showing them what was played."""
        target = self.frame
        if self._agents_frame == target:
            return
        start, copies = self._agents.before(target)
        if target - start > _LONGEST_CATCH_UP:
            start, copies = target, [None] * len(copies)
        self.seek(start)
        self._lineup.restore_controllers(copies)
        while self.frame < target:
            self._ask_agents()
            self._repeat_frame()
        self._agents_frame = target

    def _reasonings(self) -> dict[int, Reasoning]:
        self._catch_up_agents()
        agents: enumerate[object] = enumerate(self._lineup.controllers)
        return {seat: self._explain(agent, seat) for seat, agent in agents if isinstance(agent, Explainer)}

    def _explain(self, agent: Explainer, seat: int) -> Reasoning:
        try:
            reasons = agent.explain(self.game.view(seat), 0)
            return dataclasses.replace(reasons, note=": ".join(filter(None, [name_of(agent), reasons.note])))
        except Exception as error:
            cause = str(error) if isinstance(error, DanmakuError) else f"{type(error).__name__}: {error}"
            raise ControllerError(f"{name_of(agent)} failed to explain: {cause}") from error
