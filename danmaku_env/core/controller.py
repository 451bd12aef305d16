"""Controllers: whatever presses keys, be it a keyboard, a baseline, a policy, a script or a recording."""

import reprlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol, TypeAlias, runtime_checkable

from danmaku_env.core.arrays import Array, Bools, Floats, Ints, KeyWords, Observation
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.own_functions import ObsType


class View(Protocol):
    """What is on screen from one seat, as batch-first arrays. Each game's view adds its own objects."""

    @property
    def game(self) -> str:
        """The game's name, such as `survival`."""

    @property
    def seat(self) -> int: ...

    @property
    def frames(self) -> Ints:
        """Frames played in each match so far. In Pursuit, each move that a Controller makes is one."""

    @property
    def playing(self) -> Bools:
        """False where the match has ended. Its key word is ignored, so a slow agent may skip it."""

    @property
    def statistics(self) -> dict[str, Array]:
        """This seat's totals since each match began, as `Game.statistics` gives them."""

    def observe(self, obs_type: ObsType = "features") -> Observation:
        """What an env would show a learner in this seat. It takes a name, or a function of a view."""


@runtime_checkable
class Controller(Protocol):
    def reset(self, matches: Ints, seeds: Ints) -> None:
        """These matches of the batch start anew. The first call names every match."""

    def keys(self, view: Any) -> KeyWords:
        """One key word per match, asked every frame. `view` is a ShooterView or a PursuitView."""


ControllerMaker: TypeAlias = Callable[[], Controller]


@dataclass(frozen=True)
class Reasoning:
    """What an agent weighed in one match. Positions are the game's: pixels, or Pursuit's column and row."""

    note: str = ""  # what the numbers mean, or the agent's state, in a few words
    risks: Mapping[int, float] = field(default_factory=dict)  # by the move's key word; lower is better
    probabilities: Mapping[int, float] = field(default_factory=dict)  # by the move's key word
    cells: Floats | None = None  # rows by columns over the whole field or map; higher is better, NaN is none
    path: Floats | None = None  # points by (x, y)
    forces: Mapping[str, tuple[float, float]] = field(default_factory=dict)  # arrows from the unit
    value: float | None = None  # the return that a policy expects from here


@runtime_checkable
class Explainer(Protocol):
    """A Controller that can show its reasoning. Asking changes nothing in its play."""

    def explain(self, view: Any, match: int) -> Reasoning: ...


def name_of(controller: object) -> str:
    """A Controller's `name` attribute if it has one, else its class's name."""
    return str(getattr(controller, "name", type(controller).__name__))


def reasoning_of(controller: Controller, view: Any, match: int) -> Reasoning:
    """Empty for a Controller that does not explain itself."""
    return controller.explain(view, match) if isinstance(controller, Explainer) else Reasoning()


def controller_from(keyword: str, maker: object) -> Controller | None:
    """What an env keyword such as `opponent` asks for. None is the game's own player."""
    if maker is None or (isinstance(maker, str) and maker == "cpu"):
        return None
    made = maker() if callable(maker) else None
    if not isinstance(made, Controller):
        raise DanmakuError(
            f'{keyword} must be "cpu" or a callable that makes a Controller, '
            f"such as danmaku_agents.controller(AGENT), not {reprlib.repr(maker)}"
        )
    return made
