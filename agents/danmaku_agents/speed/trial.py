"""One row of the benchmark, and how it is timed."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from time import perf_counter
from typing import Any


@dataclass(frozen=True)
class Lap:
    rate: float  # steps a second, over all envs
    bullets: float | None = None  # live on the player's field, on average


@dataclass(frozen=True)
class Trial:
    name: str
    run: Callable[[], Lap]
    envs: int | None = 1  # None where the number is not ours to choose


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
