"""Trained policies as Controllers. Those on `features` run in NumPy; the others need the train extra."""

from danmaku_agents.policies.loading import policy_maker

__all__ = ["policy_maker"]
