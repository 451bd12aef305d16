"""Agents for danmaku-env: hand-coded baselines, Lua scripts, trained policies, training and evaluation."""

from danmaku_agents.bound_agent import BoundAgent, make
from danmaku_agents.loading.registry import controller
from danmaku_agents.policies.function import FunctionPolicy
from danmaku_agents.training import train

__all__ = ["BoundAgent", "FunctionPolicy", "controller", "make", "train"]
