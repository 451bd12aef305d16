"""A person's results since the window opened, beside those of agents on the same seeds."""

import itertools
import math
import time
from collections.abc import Callable, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from danmaku_env.core.game import Game, Outcome
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.drawing.render_state import PEOPLE, Table
from danmaku_env.games import describe


class Result(NamedTuple):
    outcome: Outcome
    seconds: float


class Comparison:
    """`seats` are the people's, the compared one first. `lineup_of` puts one of `agents` in that seat."""

    def __init__(
        self, game: str, seats: Sequence[int], agents: Sequence[str], lineup_of: Callable[[str], Lineup]
    ) -> None:
        self.seats = seats
        self.counted: list[tuple[int, Result]] = []  # the person's episodes, each with its seed
        self._description, self._agents, self._lineup_of = describe(game), agents, lineup_of
        self._results: dict[tuple[str, int], Result] = {}  # by agent and seed
        self._in_play: dict[tuple[str, int], Lineup] = {}  # the one episode that an agent has begun

    def count(self, game: Game) -> None:
        self.counted.append((int(game.seeds[0]), self._result(game)))

    def play_agents(self, seeds: Sequence[int] = (), seconds: float = math.inf) -> None:
        """Go on with their episodes of these seeds and of the counted ones, for so long at most."""
        deadline = time.monotonic() + seconds
        for seed, agent in itertools.product([*seeds, *dict(self.counted)], self._agents):
            if (agent, seed) in self._results:
                continue
            if (lineup := self._in_play.get((agent, seed))) is None:
                self._in_play = {(agent, seed): (lineup := self._lineup_of(agent))}
                lineup.reset(np.arange(1), np.array([seed]))
            while lineup.game.playing[0]:
                if time.monotonic() > deadline:
                    return
                lineup.game.advance(lineup.keys())
            self._results[agent, seed] = self._result(lineup.game)

    def table(self, game: Game) -> Table:
        """For an episode that has ended."""
        seed, means = int(game.seeds[0]), self.means()
        results = {PEOPLE[0]: self._result(game)} | {
            each: self._results.get((each, seed)) for each in self._agents
        }
        rows = [(name, self._text(result), means.get(name, "")) for name, result in results.items()]
        episode = "this level" if self._description.has_levels else "this seed"
        heading = ("", episode, self.heading() if self.counted else "")
        return [heading, *rows]

    def heading(self) -> str:
        return f"{'wins in' if self._description.can_win else 'mean of'} {len(self.counted)}"

    def means(self) -> dict[str, str]:
        """Over the counted episodes, for the person and for each agent that has played them all."""
        played = {PEOPLE[0]: [result for _, result in self.counted]}
        for agent in self._agents:
            played[agent] = [
                self._results[agent, seed] for seed, _ in self.counted if (agent, seed) in self._results
            ]
        return {name: self._mean(each) for name, each in played.items() if 0 < len(each) == len(self.counted)}

    def best(self) -> str:
        if not self.counted:
            return ""
        if self._description.can_win:
            return f"won {self.means()[PEOPLE[0]]} of {len(self.counted)}"
        return f"best {max(result.seconds for _, result in self.counted):.1f} s"

    def _mean(self, results: list[Result]) -> str:
        if self._description.can_win:
            return str(sum(result.outcome == Outcome.WIN for result in results))
        return f"{fmean(result.seconds for result in results):.1f} s"

    def _text(self, result: Result | None) -> str:
        if result is None:
            return "playing…"
        if self._description.can_win:
            return f"{result.outcome.label}, {result.seconds:.0f} s"
        return "cleared" if result.outcome == Outcome.TIMEOUT else f"{result.seconds:.1f} s"

    def _result(self, game: Game) -> Result:
        return Result(Outcome(game.outcomes(self.seats[0])[0]), int(game.frames[0]) / game.frames_per_second)
