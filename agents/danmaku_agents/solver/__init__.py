"""A search with the real simulator for keys that clear a Barrage level."""

from danmaku_agents.solver.post_mortem import PostMortem
from danmaku_agents.solver.solution import Solution
from danmaku_agents.solver.solving import solve

__all__ = ["PostMortem", "Solution", "solve"]
