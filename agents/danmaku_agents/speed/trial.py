"""Timing trials side by side."""

import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any


@dataclass(frozen=True)
class Lap:
    rate: float  # steps a second, over all envs
    bullets: float | None = None  # live on the player's field, on average


@dataclass
class Trial:
    name: str
    run: Callable[[], Lap]
    envs: int = 1
    threads: int = 1
    frame_skip: int = 1
    laps: list[Lap] = field(default_factory=list)
    baseline: "tuple[str, Trial] | None" = None  # another of our own trials, with a few words for it

    def beside(self, words: str, other: "Trial") -> "Trial":
        self.baseline = words, other
        return self

    @property
    def rate(self) -> float:
        return statistics.median(lap.rate for lap in self.laps)

    def ratio_to(self, other: "Trial") -> float:
        """The median over rounds, so that a change in the machine's pace cancels out."""
        return statistics.median(
            own.rate / their.rate for own, their in zip(self.laps, other.laps, strict=True)
        )


def resetting_step(env: Any) -> Callable[[int], None]:
    def step(action: int) -> None:
        _, _, terminated, truncated, _ = env.step(action)
        if terminated or truncated:
            env.reset()

    return step


def seconds_for(step: Callable[[Any], object], actions: Iterable[Any]) -> float:
    began = perf_counter()
    for action in actions:
        step(action)
    return perf_counter() - began


def run_in_turns(trials: Sequence[Trial], rounds: int, done: Callable[[], None]) -> None:
    """Every trial runs once a round. A first round, which loads compiled code, is not counted."""
    for number in range(rounds + 1):
        for trial in trials:
            lap = trial.run()
            if number > 0:
                trial.laps.append(lap)
            done()
