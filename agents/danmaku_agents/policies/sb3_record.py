from danmaku_agents.policies.provenance import PROGRESS, RUN

__all__ = ["PROGRESS", "RUN"]
