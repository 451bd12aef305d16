"""From an AGENT, as users type it, to a maker of Controllers."""

import functools
import importlib
import os
import pkgutil
import re
import reprlib
import sys
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeAlias, cast

from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_agents.loading.catalogue import BASELINES, SHIPPED_POLICIES, policy_path
from danmaku_agents.loading.user_code import described, place_of, refuse_python_file
from danmaku_agents.policies import policy_maker
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import Controller, ControllerMaker, Reasoning, reasoning_of
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.games import describe, games_of

AnyAgent: TypeAlias = str | os.PathLike[str] | ControllerMaker | Controller

_CLASS_PATH = re.compile(r"[\w.]+:[\w.]+")
_POLICY_SUFFIXES = (".safetensors", ".zip")


class Agent:
    """A Controller under the name that the user typed. An error in a user's code gains its place there."""

    def __init__(self, name: str, inner: Controller, games: tuple[str, ...] = ()) -> None:
        self.name = name
        self.inner = inner
        self._games = games  # empty if it may play any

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


def _raise_located(error: Exception) -> NoReturn:
    if place_of(error):
        raise DanmakuError(described(error)) from error
    raise error


class _EitherFamily:
    """A baseline with a class for each family of games, made before the game is known. The view picks one."""

    def __init__(self, shooter: str, pursuit: str) -> None:
        self._shooter, self._pursuit = _instantiate(shooter), _instantiate(pursuit)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._shooter.reset(matches, seeds)
        self._pursuit.reset(matches, seeds)

    def keys(self, view: Any) -> KeyWords:
        return self._for(view).keys(view)

    def explain(self, view: Any, match: int) -> Reasoning:
        return reasoning_of(self._for(view), view, match)

    def _for(self, view: Any) -> Controller:
        return self._shooter if describe(view.game).is_shooter else self._pursuit


class _ClassMaker:
    """Calls module:name with its arguments. A FunctionPolicy is loaded once, and then only copied."""

    def __init__(self, class_path: str, arguments: dict[str, Any]) -> None:
        self._class_path = class_path
        self._arguments = arguments
        self._policy: FunctionPolicy | None = None

    def __call__(self) -> Controller:
        if self._policy is None:
            maker: Callable[..., Controller] = _load_class(self._class_path)
            if self._arguments and isinstance(maker, FunctionPolicy):
                raise DanmakuError(f"{self._class_path} takes no arguments; name a function that makes it")
            made = maker(**self._arguments)
            if not isinstance(made, FunctionPolicy):
                return made
            self._policy = made
        return self._policy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _ClassMaker, (self._class_path, self._arguments)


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
            raise DanmakuError(f"{self.name} could not be made: {described(error)}") from error
        if not isinstance(made, Controller):
            raise DanmakuError(
                f"{self.name} is not a Controller with reset() and keys(), nor a FunctionPolicy"
            )
        return Agent(self.name, made, self.games)


def controller(agent: str | os.PathLike[str] | ControllerMaker, game: str | None = None) -> ControllerMaker:
    """A picklable maker of Controllers, fit for the `opponent` keyword.

    `agent` is a built-in name, a run folder, a policy file, a .lua file or module:Class, with any
    :KEY=VALUE arguments; or a class or a FunctionPolicy itself. Given a `game`, an agent that cannot play it
    is refused at once. Without one, policies and scripts are made for Versus.
    """
    if not isinstance(agent, str | os.PathLike):
        if is_made(agent) or not callable(agent):
            raise DanmakuError(
                f"an AGENT is a name, a path or a Controller's class, not {reprlib.repr(agent)}"
            )
        if isinstance(agent, _AgentMaker):
            return agent
        return _AgentMaker(getattr(agent, "__name__", type(agent).__name__), agent)
    name = os.fspath(agent)
    if game is None and name in BASELINES:
        classes = list(dict.fromkeys(BASELINES[name].classes.values()))
        make = functools.partial(_EitherFamily if len(classes) > 1 else _instantiate, *classes)
        return _AgentMaker(name, make, tuple(BASELINES[name].classes))
    game, spec = describe(game or "versus").name, AgentSpec.parse(name)
    return _AgentMaker(name, _resolve(spec, game), _games_of(spec.name, game))


def is_made(agent: object) -> bool:
    """Whether it is a Controller and no maker. A class has the same methods, and a FunctionPolicy is both."""
    return isinstance(agent, Controller) and not isinstance(agent, type | FunctionPolicy)


def maker_of(agent: AnyAgent, game: str) -> ControllerMaker:
    """`controller`, for callers that can also use a Controller that is already made."""
    if is_made(agent):
        return lambda: cast(Controller, agent)
    if callable(agent) and not isinstance(agent, type | FunctionPolicy):
        return agent
    return controller(cast("str | ControllerMaker", agent), game)


def _games_of(name: str, game: str) -> tuple[str, ...]:
    """The games that an agent can play once it is made for this one."""
    if name in BASELINES:
        classes = BASELINES[name].classes
        return tuple(each for each in classes if classes[each] == classes[game])
    if _CLASS_PATH.fullmatch(name):
        return ()
    return games_of(describe(game).family)


def _resolve(spec: AgentSpec, game: str) -> ControllerMaker:
    name = spec.name
    path = policy_path(name)
    is_script = path.suffix.lower() == ".lua"
    if spec.arguments and (is_script or name in BASELINES or name in SHIPPED_POLICIES):
        raise DanmakuError(f"{name} takes no arguments")
    if name in BASELINES:
        classes = BASELINES[name].classes
        if game not in classes:
            raise DanmakuError(f"{name} plays {', '.join(classes)}, not {game}")
        return _load_class(classes[game])
    if is_script:
        from danmaku_agents.lua import script_maker

        return script_maker(path, game)
    if path.suffix.lower() in _POLICY_SUFFIXES or (name and path.is_dir()):
        return policy_maker(path, game, **spec.values())
    refuse_python_file(name)
    if _CLASS_PATH.fullmatch(name):
        _load_class(name)
        return _ClassMaker(name, spec.values())
    if path.name != name or path.suffix or "=" in name:
        problem = "not a .lua, .safetensors or .zip file" if path.exists() else "no such file or folder"
        hint = "; an argument is written AGENT:KEY=VALUE" if "=" in path.name else ""
        raise DanmakuError(f"{name}: {problem}{hint}")
    return _resolve(AgentSpec(check_name("agent", name, [*BASELINES, *SHIPPED_POLICIES])), game)


def _instantiate(class_path: str) -> Controller:
    return _load_class(class_path)()


def _load_class(class_path: str) -> ControllerMaker:
    # A console script does not look in the current folder, where a user's own agent usually is.
    if not class_path.startswith("danmaku_agents.") and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))
        importlib.invalidate_caches()
    try:
        maker: ControllerMaker = pkgutil.resolve_name(class_path)
    except Exception as error:
        raise DanmakuError(f"cannot load {class_path}: {described(error)}") from error
    return maker
