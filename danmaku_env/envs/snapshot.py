"""What an env needs to go on from a moment."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

from danmaku_env.core.arrays import Array, Ints, Observation
from danmaku_env.core.game import Indices, Snapshot, check_indices
from danmaku_env.core.task import rows_of
from danmaku_env.envs.opponent_pool import Seating


@dataclass(frozen=True, eq=False)
class EnvSnapshot:
    """Of one or more matches. Indexing it, with a number or a list, gives a snapshot of some of them."""

    game: Snapshot
    layout: tuple[Any, ...]  # what two envs must share for a stack to go from one to the other
    # The arrays of these three have the match as their first axis.
    stacks: Observation | None = field(repr=False)
    origins: Ints = field(repr=False)  # each one's place in its env
    carried: dict[str, Array] = field(repr=False)
    # A Controller's memory can be copied only whole, so a part of a batch has None. By seat.
    seatings: dict[int, Seating | None] | None = field(default=None, repr=False)

    def __len__(self) -> int:
        return len(self.game)

    def __iter__(self) -> Iterator["EnvSnapshot"]:
        return map(self.__getitem__, range(len(self)))

    def __getitem__(self, index: Indices) -> "EnvSnapshot":
        chosen = check_indices("indices", index, len(self))
        game = self.game[chosen]
        return EnvSnapshot(
            game,
            self.layout,
            None if self.stacks is None else rows_of(self.stacks, chosen),
            self.origins[chosen],
            {name: values[chosen] for name, values in self.carried.items()},
            self.seatings if len(self) == len(game) == 1 else None,
        )
