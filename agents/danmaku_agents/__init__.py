"""Agents for danmaku-env: hand-coded baselines, Lua scripts, trained policies, training and evaluation."""

import pkgutil
from typing import TYPE_CHECKING

from danmaku_agents.bound_agent import BoundAgent, make
from danmaku_agents.exporting import export
from danmaku_agents.loaded_policy import load_policy
from danmaku_agents.loading.registry import controller
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_agents.training import train

__all__ = [
    "BoundAgent",
    "FunctionPolicy",
    "bench",
    "controller",
    "export",
    "league",
    "load_policy",
    "make",
    "solve",
    "suite",
    "train",
]

if TYPE_CHECKING:
    from danmaku_agents.evaluation import bench, league, suite
    from danmaku_agents.solver import solve
else:

    def __getattr__(name: str) -> object:
        """These are slow to import, and most programs never use them."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return pkgutil.resolve_name(f"{__name__}.{'solver' if name == 'solve' else 'evaluation'}:{name}")
