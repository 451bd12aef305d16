"""From an AGENT, as users type it, to a maker of Controllers."""

import functools
import importlib
import os
import pkgutil
import re
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from danmaku_agents.catalogue import BASELINES, SHIPPED_POLICIES
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.core.controller import Controller, ControllerMaker, Reasoning, reasoning_of
from danmaku_env.core.errors import DanmakuError, check_name
from danmaku_env.games import ENV_IDS

_CLASS_PATH = re.compile(r"[\w.]+:[\w.]+")
_POLICY_SUFFIXES = (".safetensors", ".zip")
_SHIPPED = Path(__file__).parent / "policies" / "shipped"


class Agent:
    """A Controller under the name that the user typed."""

    def __init__(self, name: str, inner: Controller) -> None:
        self.name = name
        self.inner = inner

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self.inner.reset(matches, seeds)

    def keys(self, view: Any) -> KeyWords:
        return self.inner.keys(view)

    def explain(self, view: Any, match: int) -> Reasoning:
        return reasoning_of(self.inner, view, match)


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

    def __call__(self) -> Agent:
        try:
            made: object = self.make()
        except DanmakuError:
            raise
        except Exception as error:
            raise DanmakuError(f"{self.name} could not be made: {type(error).__name__}: {error}") from error
        if not isinstance(made, Controller):
            raise DanmakuError(f"{self.name} is not a Controller: it needs reset() and keys()")
        return Agent(self.name, made)


def controller(agent: str | os.PathLike[str], game: str | None = None) -> ControllerMaker:
    """A picklable maker of Controllers, fit for the `opponent` keyword.

    `agent` is a built-in name, a run folder, a policy file, a .lua file or module:Class. Given a `game`,
    an agent that cannot play it is refused at once. Without one, policies and scripts are made for Versus.
    """
    name = os.fspath(agent)
    if game is None and name in BASELINES:
        classes = list(dict.fromkeys(BASELINES[name].classes.values()))
        return _AgentMaker(
            name, functools.partial(_EitherGame if len(classes) > 1 else _instantiate, *classes)
        )
    return _AgentMaker(name, _resolve(name, check_name("game", game or "versus", ENV_IDS)))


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
        raise DanmakuError(f"cannot load {class_path}: {type(error).__name__}: {error}") from error
    return maker
