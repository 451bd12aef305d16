"""The kinds of AGENT, and the one place that tells them apart."""

import importlib
import os
import pkgutil
import reprlib
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_agents.loading.catalogue import BASELINES, SHIPPED_POLICIES
from danmaku_agents.loading.objects import ObjectSource, is_sb3_model
from danmaku_agents.loading.source import Source
from danmaku_agents.loading.trained import PolicySource, ShippedSource, ZipSource, model_source
from danmaku_agents.loading.user_code import described, module_files, refuse_python_file, search_here_too
from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_agents.policies.loading import policy_of_run
from danmaku_env.core.controller import Controller, ControllerMaker
from danmaku_env.core.errors import DanmakuError, check_name, require_extra
from danmaku_env.games import describe, games_of

_CODE_SUFFIXES = (".py", ".safetensors", ".zip")


class NoSuchAgentError(DanmakuError):
    """The module or the name of a module:name is itself what is missing."""


class BaselineSource(Source):
    runs_user_code = False

    def maker(self, game: str) -> ControllerMaker:
        classes = BASELINES[self.target].classes
        if game not in classes:
            raise DanmakuError(f"{self.target} plays {', '.join(classes)}, not {game}")
        maker: ControllerMaker = pkgutil.resolve_name(classes[game])
        return maker

    def games(self, game: str) -> tuple[str, ...]:
        classes = BASELINES[self.target].classes
        return tuple(each for each in classes if classes[each] == classes.get(game))

    def training(self) -> None:
        return None


class ScriptSource(Source):
    plays_in_place = True

    def maker(self, game: str) -> ControllerMaker:
        from danmaku_agents.lua import script_maker

        return script_maker(self.path, game)

    def games(self, game: str) -> tuple[str, ...]:
        return games_of("shooter")

    def check(self, game: str) -> None:
        require_extra("lupa", "lua")
        if not (self.path.is_file() and describe(game).is_shooter):
            self.maker(game)

    def own_files(self) -> dict[str, Path]:
        """A script can open only what lies directly in its folder."""
        folder = self.path.parent.resolve()
        visible = (file for file in sorted(folder.iterdir()) if not file.name.startswith("."))
        return {file.name: file for file in visible if file.is_file() and file.resolve().parent == folder}

    def code_files(self) -> dict[str, Path]:
        return {name: path for name, path in self.own_files().items() if path.suffix.lower() == ".lua"}


class PythonSource(Source):
    """module:name, which is called with the arguments."""

    plays_in_place = True

    def maker(self, game: str) -> ControllerMaker:
        if self.folder is not None and str(self.folder) not in sys.path:
            sys.path.insert(0, str(self.folder))
            importlib.invalidate_caches()
        _import(self.target)
        return _PythonMaker(self.target, self.values)

    def check(self, game: str) -> None:
        pass

    def own_files(self) -> dict[str, Path]:
        return module_files(self.target.partition(":")[0].partition(".")[0])

    def code_files(self) -> dict[str, Path]:
        return {
            name: path for name, path in self.own_files().items() if path.suffix.lower() in _CODE_SUFFIXES
        }


class _PythonMaker:
    """A FunctionPolicy is loaded once, and then only copied."""

    def __init__(self, target: str, arguments: dict[str, Any]) -> None:
        self._target = target
        self._arguments = arguments
        self._policy: FunctionPolicy | None = None

    def __call__(self) -> Controller:
        if self._policy is None:
            maker = _import(self._target)
            if self._arguments and isinstance(maker, FunctionPolicy):
                raise DanmakuError(f"{self._target} takes no arguments; name a function that makes it")
            made = maker(**self._arguments)
            if not isinstance(made, FunctionPolicy):
                return made
            self._policy = made
        return self._policy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _PythonMaker, (self._target, self._arguments)


def _import(target: str) -> Callable[..., Controller]:
    search_here_too()
    try:
        maker: Callable[..., Controller] = pkgutil.resolve_name(target)
    except Exception as error:
        kind = NoSuchAgentError if _is_missing(target, error) else DanmakuError
        raise kind(f"cannot load {target}: {described(error)}") from error
    return maker


def _is_missing(target: str, error: Exception) -> bool:
    module, _, name = target.partition(":")
    if isinstance(error, ModuleNotFoundError):
        return f"{module}.".startswith(f"{error.name}.")
    return isinstance(error, AttributeError) and error.name in name.split(".")


def source_of(agent: object, name: str | None = None) -> Source:
    """For an AGENT as users type it, or a live object. `name` replaces the one that it would go by."""
    if isinstance(agent, str | os.PathLike):
        source = _typed(str(os.fspath(agent)))
    elif isinstance(loaded_from := getattr(agent, "source", agent), Source):
        source = loaded_from
    elif is_sb3_model(agent):
        source = model_source(name or type(agent).__name__, agent)
    elif callable(agent) or isinstance(agent, Controller):
        own_name = getattr(agent, "__name__", getattr(agent, "name", type(agent).__name__))
        source = ObjectSource(str(own_name), "", agent=agent)
    else:
        raise DanmakuError(
            "an AGENT is a name, a path, a stable-baselines3 model, a FunctionPolicy or a Controller's "
            f"class, not {reprlib.repr(agent)}"
        )
    return source if name is None else replace(source, name=name)


def _typed(agent: str) -> Source:
    spec = AgentSpec.parse(agent)
    target, path = spec.name, Path(spec.name)
    is_folder = bool(target) and path.is_dir()
    suffix = "" if is_folder else path.suffix.lower()
    if target in BASELINES or suffix == ".lua":
        if spec.arguments:
            raise DanmakuError(f"{target} takes no arguments")
        return (ScriptSource if suffix else BaselineSource)(agent, target)
    if target in SHIPPED_POLICIES:
        return ShippedSource(agent, target, spec.values())
    if suffix == ".zip":
        return ZipSource(agent, target, spec.values())
    if is_folder or suffix == ".safetensors":
        return PolicySource(agent, str(policy_of_run(path)) if is_folder else target, spec.values())
    refuse_python_file(target)
    module, _, attribute = target.partition(":")
    if all(word.isidentifier() for word in (*module.split("."), *attribute.split("."))):
        return PythonSource(agent, target, spec.values())
    if path.name != target or path.suffix or "=" in target:
        problem = "not a .lua, .safetensors or .zip file" if path.exists() else "no such file or folder"
        hint = "; an argument is written AGENT:KEY=VALUE" if "=" in path.name else ""
        raise DanmakuError(f"{target}: {problem}{hint}")
    return _typed(check_name("agent", target, [*BASELINES, *SHIPPED_POLICIES]))


def policy_file_of(agent: object) -> PolicyFile:
    """An agent's network and its way of playing, for export. One that is no such network is refused."""
    source = source_of(agent)
    policy = source.read()
    source.check(policy.design.game)
    return policy


def policy_of_agent(agent: object) -> PolicyFile | None:
    """The policy behind an AGENT, if it is a shipped one, a run folder or a policy file."""
    source = source_of(agent)
    return source.read() if isinstance(source, PolicySource) else None
