"""Agents for danmaku-env: hand-coded baselines, Lua scripts, trained policies, training and evaluation."""

from typing import TYPE_CHECKING

from danmaku_agents.bound_agent import BoundAgent, make
from danmaku_agents.loaded_policy import load_policy
from danmaku_agents.loading.registry import controller
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_agents.training import train

__all__ = [
    "BoundAgent",
    "FunctionPolicy",
    "bench",
    "controller",
    "league",
    "load_policy",
    "make",
    "suite",
    "train",
]

if TYPE_CHECKING:
    from danmaku_agents.evaluation import bench, league, suite
else:

    def __getattr__(name: str) -> object:
        """Evaluation is slow to import, and most programs never use it."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from danmaku_agents import evaluation

        return getattr(evaluation, name)
