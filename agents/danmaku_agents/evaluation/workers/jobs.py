"""The work that is sent to worker processes, and the messages that come back."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

import numpy as np

from danmaku_agents.evaluation.play import BATCH_SIZE, Episode
from danmaku_agents.evaluation.settings import Pairing
from danmaku_agents.evaluation.workers.agent_files import Source

_Key = TypeVar("_Key")

_MOST_SEEDS = 4 * BATCH_SIZE  # bounds what a lost cluster worker takes with it
_FEWEST_SEEDS = BATCH_SIZE // 2  # in smaller batches, Python's share of each frame dominates


@dataclass(frozen=True)
class Job:
    env: str
    keywords: dict[str, Any]
    players: tuple[Source, ...]  # by seat
    seeds: tuple[int, ...]
    timeout: float  # seconds for one call into a user's agent
    warm_up: bool = False  # only load the players and play a few frames
    record_to: str | None = None  # where the recording of the job's one seed goes
    task: str = ""  # which part of a suite it is for
    keep_loaded: bool = False  # the same agents come again and again, as in a league


@dataclass(frozen=True)
class Played:
    task: str
    pairing: Pairing
    episode: Episode
    cartpole_seconds: float  # one CartPole-v1 step, timed in the same process


@dataclass(frozen=True)
class Failed:
    agent: str
    reason: str
    misnamed: bool = False  # there is no such agent, which is bad input and not a result


@dataclass(frozen=True)
class Opened:
    """A file that a user's agent opened. It is reported before any episode that it could have changed."""

    agent: str
    path: str
    digest: str | None  # None for a file that the agent writes


Message: TypeAlias = Played | Failed | Opened
Listener: TypeAlias = Callable[[Message], None]


def share_out(missing: Mapping[_Key, Sequence[int]], workers: int) -> list[tuple[_Key, list[int]]]:
    """Cut each pairing's seeds into the fewest parts that keep the workers busy."""
    shares = []
    # The built-in agents are listed from cheap to slow, and starting with the slow ones ends soonest.
    for pairing, seeds in reversed(list(missing.items())):
        parts = max(
            math.ceil(len(seeds) / _MOST_SEEDS / workers) * workers if len(seeds) > _MOST_SEEDS else 1,
            min(workers, len(seeds) // _FEWEST_SEEDS),
            math.ceil(workers / len(missing)),
        )
        shares += [(pairing, part.tolist()) for part in np.array_split(seeds, min(parts, len(seeds)))]
    return shares
