"""Checking a file that will be written after the playing."""

import os
from pathlib import Path

from danmaku_env.core.errors import DanmakuError


def check_writable(path: Path) -> None:
    """Refuse now what would fail only after all the playing."""
    if path.is_dir():
        raise DanmakuError(f"{path}: is a folder, not a file")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise DanmakuError(f"{path}: cannot write in {folder}")
