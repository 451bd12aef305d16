"""Barrage: twenty seconds of BulletML to dodge, on generated levels or on files."""

from danmaku_env.barrage.generator.families import FAMILY_SETS
from danmaku_env.barrage.level_file import save_level

__all__ = ["FAMILY_SETS", "save_level"]
