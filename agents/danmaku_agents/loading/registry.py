"""From an AGENT to a maker of Controllers, whose errors name the agent and the user's own line."""

import functools
import os
import reprlib
from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias, cast

from danmaku_agents.loading.catalogue import BASELINES
from danmaku_agents.loading.objects import is_made
from danmaku_agents.loading.source import Source
from danmaku_agents.loading.sources import BaselineSource, source_of
from danmaku_agents.loading.trained import Model
from danmaku_agents.loading.user_code import described, place_of
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_agents.policies.player import PolicyPlayer
from danmaku_env.core.arrays import Ints, KeyWords, Observation
from danmaku_env.core.controller import Controller, ControllerMaker, Reasoning, reasoning_of
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import describe

AnyAgent: TypeAlias = str | os.PathLike[str] | ControllerMaker | Controller | Model


class Agent:
    """A Controller under the name that the user typed. An error in a user's code gains its place there."""

    def __init__(self, name: str, inner: Controller, games: tuple[str, ...] = ()) -> None:
        self.name = name
        self.inner = inner
        self._games = games  # empty if it may play any

    @property
    def frame_skip(self) -> int:
        """It decides on one frame in so many. Only a policy holds its keys in between."""
        return self.inner.frame_skip if isinstance(self.inner, PolicyPlayer) else 1

    def reset(self, matches: Ints, seeds: Ints) -> None:
        try:
            self.inner.reset(matches, seeds)
        except Exception as error:
            _raise_located(error)

    def keys(self, view: Any) -> KeyWords:
        if self._games and view.game not in self._games:
            raise DanmakuError(f"it plays {', '.join(self._games)}, not {view.game}")
        try:
            return self.inner.keys(view)
        except Exception as error:
            _raise_located(error)

    def explain(self, view: Any, match: int) -> Reasoning:
        try:
            return reasoning_of(self.inner, view, match)
        except Exception as error:
            _raise_located(error)

    def observation(self, view: Any, match: int) -> tuple[str, Observation] | None:
        """What a policy sees. Other agents read the screen."""
        return self.inner.observation(view, match) if isinstance(self.inner, PolicyPlayer) else None


def _raise_located(error: Exception) -> NoReturn:
    if place_of(error):
        raise DanmakuError(described(error)) from error
    raise error


class _EitherFamily:
    """A baseline with a class for each family of games, made before the game is known. The view picks one."""

    def __init__(self, shooter: ControllerMaker, pursuit: ControllerMaker) -> None:
        self._shooter, self._pursuit = shooter(), pursuit()

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._shooter.reset(matches, seeds)
        self._pursuit.reset(matches, seeds)

    def keys(self, view: Any) -> KeyWords:
        return self._for(view).keys(view)

    def explain(self, view: Any, match: int) -> Reasoning:
        return reasoning_of(self._for(view), view, match)

    def _for(self, view: Any) -> Controller:
        return self._shooter if describe(view.game).is_shooter else self._pursuit


@dataclass(frozen=True)
class _AgentMaker:
    name: str
    make: ControllerMaker
    games: tuple[str, ...] = ()

    def __call__(self) -> Agent:
        try:
            made: object = self.make()
        except DanmakuError as error:
            _raise_located(error)
        except Exception as error:
            needs_arguments = isinstance(error, TypeError) and "missing" in str(error) and not place_of(error)
            hint = "; if it maps observations to actions, wrap it in FunctionPolicy" * needs_arguments
            raise DanmakuError(f"{self.name} could not be made: {described(error)}{hint}") from error
        if not isinstance(made, Controller):
            raise DanmakuError(
                f"{self.name} is not a Controller with reset() and keys(), nor a FunctionPolicy"
            )
        return Agent(self.name, made, self.games)


def controller(agent: AnyAgent, game: str | None = None) -> ControllerMaker:
    """A picklable maker of Controllers, fit for the `opponent` keyword.

    `agent` is a built-in name, a run folder, a policy file, a .zip, a .lua file or module:Class, with any
    :KEY=VALUE arguments; or a class, a FunctionPolicy or a stable-baselines3 model itself. Given a `game`, an
    agent that cannot play it is refused at once. Without one, it is made for its own game, or else Versus.
    """
    if isinstance(agent, _AgentMaker):
        return agent
    if is_made(agent):
        raise DanmakuError(f"an AGENT is a name, a path or a Controller's class, not {reprlib.repr(agent)}")
    source = source_of(agent)
    if game is None and isinstance(source, BaselineSource):
        games = tuple(BASELINES[source.target].classes)
        classes = list(dict.fromkeys(map(source.maker, games)))
        make = functools.partial(_EitherFamily, *classes) if len(classes) > 1 else classes[0]
        return _AgentMaker(source.name, make, games)
    return named_maker(source, game or own_game(source) or "versus")


def own_game(agent: AnyAgent | Source) -> str | None:
    """The game that an agent trained on, if it is a trained one and that is known."""
    training = source_of(agent).training()
    return training.game if training else None


def named_maker(source: Source, game: str) -> _AgentMaker:
    game = describe(game).name
    return _AgentMaker(source.name, source.maker(game), source.games(game))


def maker_of(agent: AnyAgent, game: str) -> ControllerMaker:
    """`controller`, for callers that can also use a Controller that is already made."""
    if is_made(agent):
        return lambda: cast(Controller, agent)
    if callable(agent) and not isinstance(agent, type | FunctionPolicy):
        return agent
    return controller(agent, game)
