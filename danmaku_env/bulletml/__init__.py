"""BulletML 0.21: reading its files, and running them in compiled code."""

from danmaku_env.bulletml.tracing import trace

__all__ = ["trace"]
