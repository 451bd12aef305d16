"""Live objects as agents: a Controller, its class, or a FunctionPolicy. They reach workers as pickles."""

import copy
import functools
import io
import pickle
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import cloudpickle

from danmaku_agents.loading.source import Packed, Source
from danmaku_agents.loading.user_code import is_users
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_agents.policies.provenance import Training, track_of
from danmaku_env.core.controller import Controller, ControllerMaker
from danmaku_env.core.errors import DanmakuError

_PICKLE = "agent.pkl"


def is_made(agent: object) -> bool:
    """Whether it is a Controller and no maker. A class has the same methods, and a FunctionPolicy is both."""
    return isinstance(agent, Controller) and not isinstance(agent, type | FunctionPolicy)


def is_sb3_model(agent: object) -> bool:
    """Without importing torch, which whoever has a model has done."""
    module = sys.modules.get("stable_baselines3.common.base_class")
    return module is not None and isinstance(agent, module.BaseAlgorithm)


@dataclass(frozen=True)
class ObjectSource(Source):
    agent: Any = field(default=None, repr=False)  # None in a copy, which is a pickle

    def load(self) -> Any:
        return self.agent if self.folder is None else pickle.loads(self.path.read_bytes())

    def maker(self, game: str) -> ControllerMaker:
        agent = self.load()
        return functools.partial(copy.deepcopy, agent) if is_made(agent) else agent

    def training(self) -> Training:
        is_policy = isinstance(self.agent, FunctionPolicy)
        return Training(track=track_of(self.agent.obs_type) if is_policy else None)

    def packed(self, limit: int | None = None) -> Packed:
        return Packed(replace(self, target=_PICKLE, agent=None), {_PICKLE: _pickled(self.name, self.agent)})


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """A model travels without its buffers and its logger. Of its env, only a VecNormalize is kept."""
        if not is_sb3_model(value):
            return super().reducer_override(value)
        left_out = dict.fromkeys(("_logger", "rollout_buffer", "replay_buffer"))
        return object.__new__, (type(value),), vars(value) | left_out | {"env": value.get_vec_normalize_env()}


def _pickled(name: str, agent: object) -> bytes:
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
        _Pickler(content := io.BytesIO()).dump(agent)
        return content.getvalue()
    except Exception as error:
        raise DanmakuError(
            f"{name} cannot be sent to worker processes ({type(error).__name__}: {error}); give a function "
            "that makes it, or play it in this process with play_episodes()"
        ) from error
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
