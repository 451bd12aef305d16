"""All that one picture is drawn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias

from danmaku_env.core.arrays import Observation
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.game import Game, Outcome
from danmaku_env.games import describe

PEOPLE = ("human", "human 2")

Table: TypeAlias = Sequence[tuple[str, str, str]]  # the first row is the heading


class Emitter(NamedTuple):
    level: float  # or BulletML's rank
    x: float
    y: float


@dataclass(frozen=True)
class RenderState:
    view: Any  # from the first seat: a ShooterView or a PursuitView
    match: int
    seed: int
    outcome: Outcome  # of the first seat
    players: Sequence[str]  # who controls each seat
    keys: Sequence[int]  # what each seat pressed last, or BUILT_IN
    emitter: Emitter | None = None  # when one pattern is shown alone; its name stands as the player's
    hit_boxes: bool = False
    legends: Mapping[str, str] = field(default_factory=dict)  # what this keyboard has in place of US letters
    # These are by seat.
    hits: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)  # the latest of each hit log
    reasonings: Mapping[int, Reasoning] = field(default_factory=dict)
    observations: Mapping[int, tuple[str, Observation]] = field(default_factory=dict)  # each with its type
    credits: Mapping[int, str] = field(default_factory=dict)  # all who played, once the episode has ended
    comparisons: Mapping[int, Table] = field(default_factory=dict)

    @staticmethod
    def of(game: Game, players: Sequence[str], match: int = 0) -> "RenderState":
        outcome, keys = Outcome(game.outcomes()[match]), game.applied_keys[match].tolist()
        views: list[Any] = [game.view(seat) for seat in range(len(game.seats))]
        logs = [view.hit_log(match) for view in views] if describe(game.name).is_shooter else []
        hits = {seat: log[-1] for seat, log in enumerate(logs) if log}
        return RenderState(views[0], match, int(game.seeds[match]), outcome, players, keys, hits=hits)
