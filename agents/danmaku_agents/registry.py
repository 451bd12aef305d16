"""From an AGENT, as users type it, to a maker of Controllers."""

import functools
import importlib
import os
import pkgutil
import re
import reprlib
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn, TypeAlias, cast

from danmaku_agents.catalogue import BASELINES, SHIPPED_POLICIES
from danmaku_agents.user_code import described, place_of, refuse_python_file
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import Controller, ControllerMaker, Reasoning, reasoning_of
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.games import ENV_IDS

AnyAgent: TypeAlias = str | os.PathLike[str] | ControllerMaker | Controller

_CLASS_PATH = re.compile(r"[\w.]+:[\w.]+")
_POLICY_SUFFIXES = (".safetensors", ".zip")
_SHIPPED = Path(__file__).parent / "policies" / "shipped"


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
            raise DanmakuError(f"it plays {' and '.join(self._games)}, not {view.game}")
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


class _EitherGame:
    """A baseline with a class for each game, made before the game is known. The view picks the class."""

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
        return self._pursuit if view.game == "pursuit" else self._shooter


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
            raise DanmakuError(f"{self.name} is not a Controller: it needs reset() and keys()")
        return Agent(self.name, made, self.games)


def controller(agent: str | os.PathLike[str] | ControllerMaker, game: str | None = None) -> ControllerMaker:
    """A picklable maker of Controllers, fit for the `opponent` keyword.

    `agent` is a built-in name, a run folder, a policy file, a .lua file, module:Class or a class itself.
    Given a `game`, an agent that cannot play it is refused at once. Without one, policies and scripts are
    made for Versus.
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
        make = functools.partial(_EitherGame if len(classes) > 1 else _instantiate, *classes)
        return _AgentMaker(name, make, tuple(BASELINES[name].classes))
    game = check_name("game", game or "versus", ENV_IDS)
    return _AgentMaker(name, _resolve(name, game), _games_of(name, game))


def is_made(agent: object) -> bool:
    """Whether it is a Controller already. A class has the same methods, so isinstance alone cannot tell."""
    return isinstance(agent, Controller) and not isinstance(agent, type)


def maker_of(agent: AnyAgent, game: str) -> ControllerMaker:
    """`controller`, for callers that can also use a Controller that is already made."""
    if is_made(agent):
        return lambda: cast(Controller, agent)
    if callable(agent) and not isinstance(agent, type):
        return agent
    return controller(cast("str | ControllerMaker", agent), game)


def _games_of(name: str, game: str) -> tuple[str, ...]:
    """The games that an agent can play once it is made for this one."""
    if name in BASELINES:
        classes = BASELINES[name].classes
        return tuple(each for each in classes if classes[each] == classes[game])
    if _CLASS_PATH.fullmatch(name):
        return ()
    return tuple(each for each in ENV_IDS if (each == "pursuit") == (game == "pursuit"))


def _resolve(name: str, game: str) -> ControllerMaker:
    path = _SHIPPED / f"{name}.safetensors" if name in SHIPPED_POLICIES else Path(name)
    if name in BASELINES:
        classes = BASELINES[name].classes
        if game not in classes:
            raise DanmakuError(f"{name} plays {' and '.join(classes)}, not {game}")
        return _load_class(classes[game])
    if path.suffix.lower() == ".lua":
        from danmaku_agents.lua import script_maker

        return script_maker(path, game)
    if path.suffix.lower() in _POLICY_SUFFIXES or (name and path.is_dir()):
        from danmaku_agents.policies import policy_maker

        return policy_maker(path, game)
    refuse_python_file(name)
    if _CLASS_PATH.fullmatch(name):
        _load_class(name)
        return functools.partial(_instantiate, name)
    if path.name != name or path.suffix:
        problem = "not a .lua, .safetensors or .zip file" if path.exists() else "no such file or folder"
        raise DanmakuError(f"{name}: {problem}")
    return _resolve(check_name("agent", name, [*BASELINES, *SHIPPED_POLICIES]), game)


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
