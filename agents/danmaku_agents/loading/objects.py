"""Live objects as agents: a Controller, its class, or a FunctionPolicy. They reach workers as pickles."""

import contextlib
import copy
import functools
import pickle
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import cloudpickle

from danmaku_agents.loading.source import Packed, Source
from danmaku_agents.loading.user_code import is_users
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_env.core.controller import Controller, ControllerMaker
from danmaku_env.core.errors import DanmakuError

_PICKLE = "agent.pkl"


def is_made(agent: object) -> bool:
    """Whether it is a Controller and no maker. A class has the same methods, and a FunctionPolicy is both."""
    return isinstance(agent, Controller) and not isinstance(agent, type | FunctionPolicy)


@dataclass(frozen=True)
class ObjectSource(Source):
    agent: Any = field(default=None, repr=False)  # None in a copy, which is a pickle

    def maker(self, game: str) -> ControllerMaker:
        agent = self.agent if self.folder is None else pickle.loads(self.path.read_bytes())
        return functools.partial(copy.deepcopy, agent) if is_made(agent) else agent

    def games(self, game: str) -> tuple[str, ...]:
        return ()

    def own_files(self) -> dict[str, Path]:
        return {}

    def packed(self, limit: int | None = None) -> Packed:
        with pickling(self.name):
            return Packed(ObjectSource(self.name, _PICKLE), {_PICKLE: cloudpickle.dumps(self.agent)})


@contextlib.contextmanager
def pickling(name: str) -> Iterator[None]:
    """Users' modules are pickled as they are now. Imported anew, they would lose what has been learnt."""
    registered = cloudpickle.list_registry_pickle_by_value()
    modules = [
        module
        for key, module in list(sys.modules.items())
        if (file := str(getattr(module, "__dict__", {}).get("__file__"))).endswith(".py")
        and Path(file).is_absolute()
        and key == module.__name__
        and key not in registered
        and is_users(key, Path(file))
    ]
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        yield
    except Exception as error:
        raise DanmakuError(
            f"{name} cannot be sent to worker processes ({type(error).__name__}: {error}); give a function "
            "that makes it, or play it in this process with play_episodes()"
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
