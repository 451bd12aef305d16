"""The work that is sent to worker processes, and the messages that come back."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TypeAlias, TypeVar

import numpy as np

from danmaku_agents.evaluation.play import BATCH_SIZE, Episode
from danmaku_agents.evaluation.settings import Matchup, Settings
from danmaku_agents.loading.source import Packed

_Key = TypeVar("_Key")

_MOST_SEEDS = 4 * BATCH_SIZE  # bounds what a lost cluster worker takes with it
_FEWEST_SEEDS = BATCH_SIZE // 2  # in smaller batches, Python's share of each frame dominates


@dataclass(frozen=True)
class Job:
    """Its seeds share a seat. Without any, the players only load and try a few frames."""

    task: str
    settings: Settings
    players: tuple[Packed, ...]  # the agent, and any opponent
    seeds: tuple[int, ...]
    batch_size: int
    timeout: float  # seconds for one call into a user's agent
    record_to: str | None = None  # where the recording of the first seed goes

    @property
    def matchup(self) -> Matchup:
        return Matchup(self.task, *(player.source.name for player in self.players))

    @property
    def users(self) -> list[str]:
        """The players that run a user's code."""
        return [player.source.name for player in self.players if player.source.runs_user_code]


@dataclass(frozen=True)
class Loaded:
    agent: str
    frame_skip: int  # it decides on one frame in so many


@dataclass(frozen=True)
class Failed:
    task: str
    agent: str
    reason: str
    misnamed: bool = False  # there is no such agent, which is bad input and not a result


Message: TypeAlias = Loaded | Episode | Failed


def share_out(missing: Mapping[_Key, Sequence[int]], workers: int) -> list[tuple[_Key, list[int]]]:
    """Cut each matchup's seeds into the fewest parts that keep the workers busy."""
    shares = []
    for matchup, seeds in missing.items():
        parts = max(
            math.ceil(len(seeds) / _MOST_SEEDS / workers) * workers if len(seeds) > _MOST_SEEDS else 1,
            min(workers, len(seeds) // _FEWEST_SEEDS),
            math.ceil(workers / len(missing)),
        )
        shares += [(matchup, part.tolist()) for part in np.array_split(seeds, min(parts, len(seeds)))]
    return shares
