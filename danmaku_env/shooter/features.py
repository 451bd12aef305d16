"""The public names of the `features` observation."""

from danmaku_env.shooter.observe.features import CLEARANCE, FEATURE_NAMES

__all__ = ["CLEARANCE", "FEATURE_NAMES"]
