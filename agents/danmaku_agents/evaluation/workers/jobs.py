"""The work that is sent to worker processes, and the messages and the heartbeat that come back."""

import math
import mmap
import struct
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

import numpy as np

from danmaku_agents.evaluation.play import BATCH_SIZE, Episode
from danmaku_agents.evaluation.settings import Matchup, Settings
from danmaku_agents.loading.source import Packed
from danmaku_env.core.files import writing

_Key = TypeVar("_Key")

_BEAT = struct.Struct("qq")  # calls begun and ended, so odd inside one; the latest one's place in Job.players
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


class Heartbeat:
    """A few bytes shared with a worker process, which say whose code it is running. They outlive a crash."""

    def __init__(self, scratch: Path) -> None:
        with writing(scratch), (scratch / "heartbeat").open("a+b") as file:
            file.write(bytes(_BEAT.size - file.tell()))
            file.flush()
            self._shared = mmap.mmap(file.fileno(), _BEAT.size)
        self._beats = 0

    def call(self, player: int, function: Callable[..., Any], *arguments: Any) -> Any:
        """After an error the call stays under way, which lays the error at this player."""
        _BEAT.pack_into(self._shared, 0, self._beats + 1, player)
        answer = function(*arguments)
        self._beats += 2
        _BEAT.pack_into(self._shared, 0, self._beats, player)
        return answer

    def read(self) -> tuple[int, int, bool]:
        """A count that changes with every call, the player of the latest, and whether that is under way."""
        beats, player = _BEAT.unpack_from(self._shared)
        return beats, player, beats % 2 == 1

    def close(self) -> None:
        self._shared.close()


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
