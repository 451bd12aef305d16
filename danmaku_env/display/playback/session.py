"""An episode whose seats change hands, and which can be rewound. It draws nothing."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np

from danmaku_env.core.arrays import Ints, Observation
from danmaku_env.core.controller import Controller, Explainer, Reasoning, name_of
from danmaku_env.core.errors import ControllerError, DanmakuError
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.drawing.render_state import PEOPLE, RenderState
from danmaku_env.display.playback.checkpoints import Checkpoints
from danmaku_env.display.playback.comparison import Comparison
from danmaku_env.display.playback.show import Show
from danmaku_env.recording.format import MAX_FRAMES, Recording, credit
from danmaku_env.recording.recorder import Recorder, player_names

_LONGEST_CATCH_UP = 1200  # frames that agents go through again after a rewind; past it they are reset


class Session(Show):
    """Agents are asked in every frame, also while a person has their seat, so they can take it back at once.

    A rewind loses nothing by itself: the frames after it are dropped when the next one is played.
    `renew` may change the lineup's agents before each episode.
    """

    def __init__(self, lineup: Lineup, seed: int, renew: Callable[[Lineup], None] | None = None) -> None:
        self.game, self._lineup, self._renew = lineup.game, lineup, renew
        self.people = {}
        self.has_played = False  # a frame of its own, as opposed to a recording's
        self.comparison: Comparison | None = None
        self._earlier: list[Recording] = []
        self._start(seed)

    def _start(self, seed: int) -> None:
        if self._renew:
            self._renew(self._lineup)
        self._lineup.reset(np.arange(1), np.array([seed]))
        self.frame = 0
        self._recorder = Recorder(self._lineup)
        self._aid = ""  # the first help that a person had
        self._aid_at_end = ""  # as it was when the last frame was played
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
        elif self.explaining or self.observing:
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

    def note_aid(self, aid: str) -> None:
        self._aid = self._aid or aid

    def warm_up(self) -> None:
        """Have the agents load or compile now, and not as a person starts to play."""
        if self.game.playing[0]:
            self._catch_up_agents()
            self._ask_agents()

    def render_states(self) -> list[RenderState]:
        parts: dict[str, Any] = {}
        if self.game.playing[0] and (self.explaining or self.observing):
            self._catch_up_agents()
            parts["reasonings"] = self._from_agents(_reasoning) if self.explaining else {}
            parts["observations"] = self._observations() if self.observing else {}
        elif not self.game.playing[0]:
            players = (self._following or self._recorder).players
            parts["credits"] = {seat: credit(players, seat) for seat in range(len(self.game.seats))}
            if self.comparison:
                own = self.comparison.seats[0]
                parts["comparisons"] = {own: self.comparison.table(self.game)}
                parts["credits"][own] += self._aid_at_end and f"  ·  not counted: {self._aid_at_end}"
        return [dataclasses.replace(RenderState.of(self.game, self._names()), **parts)]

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
            self.note_aid("a rewind")
        if self.comparison and set(self.people) != set(self.comparison.seats):
            self.note_aid("a hand-over")
        if self.explaining or self.observing:
            self.note_aid("hints")
        self._catch_up_agents()
        keys = self._ask_agents()
        for seat in self.people:
            keys[0, seat] = words[seat]
        self._advance(keys)
        self._recorder.capture(self._names())
        self.has_played, self._aid_at_end = True, self._aid
        if self.comparison and not self.game.playing[0] and not self._aid:
            self.comparison.count(self.game)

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

    def _observations(self) -> dict[int, tuple[str, Observation]]:
        """Without a policy, the first seat shows what an env would give one."""
        return self._from_agents(_observation) or {
            0: ("features", np.asarray(self.game.view(0).observe())[0])
        }

    def _from_agents(self, ask: Callable[[Any, Any], Any]) -> dict[int, Any]:
        """By seat, where `ask(agent, view)` has an answer."""
        answers = {}
        for seat, agent in enumerate(self._lineup.controllers):
            try:
                answers[seat] = ask(agent, self.game.view(seat))
            except Exception as error:
                cause = str(error) if isinstance(error, DanmakuError) else f"{type(error).__name__}: {error}"
                raise ControllerError(f"{name_of(agent)} failed to explain: {cause}") from error
        return {seat: answer for seat, answer in answers.items() if answer}


def _reasoning(agent: object, view: Any) -> Reasoning | None:
    if not isinstance(agent, Explainer):
        return None
    reasons = agent.explain(view, 0)
    return dataclasses.replace(reasons, note=": ".join(filter(None, [name_of(agent), reasons.note])))


def _observation(agent: Any, view: Any) -> tuple[str, Observation] | None:
    return agent.observation(view, 0) if hasattr(agent, "observation") else None
