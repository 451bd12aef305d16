"""From an AGENT to a maker of Controllers, whose errors name the agent and the user's own line."""

import os
import reprlib
from collections.abc import Mapping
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

    def __init__(self, name: str, players: Mapping[str, Controller]) -> None:
        """`players` is by game. Only a baseline that is made before its game is known has several."""
        self.name = name
        self._players = players
        self._distinct = list({id(each): each for each in players.values()}.values())
        self.inner = self._distinct[0]

    @property
    def frame_skip(self) -> int:
        """It decides on one frame in so many. Only a policy holds its keys in between."""
        return self.inner.frame_skip if isinstance(self.inner, PolicyPlayer) else 1

    def reset(self, matches: Ints, seeds: Ints) -> None:
        try:
            for player in self._distinct:
                player.reset(matches, seeds)
        except Exception as error:
            _raise_located(error)

    def keys(self, view: Any) -> KeyWords:
        if view.game not in self._players:
            raise DanmakuError(f"it plays {', '.join(self._players)}, not {view.game}")
        try:
            return self._players[view.game].keys(view)
        except Exception as error:
            _raise_located(error)

    def explain(self, view: Any, match: int) -> Reasoning:
        try:
            return reasoning_of(self._players[view.game], view, match)
        except Exception as error:
            _raise_located(error)

    def observation(self, view: Any, match: int) -> tuple[str, Observation] | None:
        """What a policy sees. Other agents read the screen."""
        return self.inner.observation(view, match) if isinstance(self.inner, PolicyPlayer) else None


def _raise_located(error: Exception) -> NoReturn:
    if place_of(error):
        raise DanmakuError(described(error)) from error
    raise error


@dataclass(frozen=True)
class _AgentMaker:
    name: str
    makers: Mapping[tuple[str, ...], ControllerMaker]  # by the games that each is for

    def __call__(self) -> Agent:
        made = {games: self._made(maker) for games, maker in self.makers.items()}
        return Agent(self.name, {game: player for games, player in made.items() for game in games})

    def _made(self, maker: ControllerMaker) -> Controller:
        try:
            made: object = maker()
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
        return made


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
        games = BASELINES[source.target].classes
        return _AgentMaker(source.name, {source.games(each): source.maker(each) for each in games})
    return named_maker(source, game or own_game(source) or "versus")


def own_game(agent: AnyAgent | Source) -> str | None:
    """The game that an agent trained on, if it is a trained one and that is known."""
    training = source_of(agent).training()
    return training.game if training else None


def named_maker(source: Source, game: str) -> _AgentMaker:
    game = describe(game).name
    return _AgentMaker(source.name, {source.games(game): source.maker(game)})


def maker_of(agent: AnyAgent, game: str) -> ControllerMaker:
    """`controller`, for callers that can also use a Controller that is already made."""
    if is_made(agent):
        return lambda: cast(Controller, agent)
    if callable(agent) and not isinstance(agent, type | FunctionPolicy):
        return agent
    return controller(agent, game)
