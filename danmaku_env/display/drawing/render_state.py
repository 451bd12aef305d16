"""All that one picture is drawn from."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from danmaku_env.core.controller import Reasoning
from danmaku_env.core.game import Game, Outcome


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
    reasonings: Mapping[int, Reasoning] = field(default_factory=dict)  # by seat
    hit_boxes: bool = False

    @staticmethod
    def of(game: Game, players: Sequence[str], match: int = 0) -> "RenderState":
        outcome, keys = Outcome(game.outcomes()[match]), game.applied_keys[match].tolist()
        return RenderState(game.view(0), match, int(game.seeds[match]), outcome, players, keys)
