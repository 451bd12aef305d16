"""Barrage: twenty seconds of BulletML to dodge, on generated levels or on files."""

from danmaku_env.barrage.attacks import Attack
from danmaku_env.barrage.generator.families import FAMILY_SETS
from danmaku_env.barrage.level import Level, save_level

__all__ = ["FAMILY_SETS", "Attack", "Level", "save_level"]
