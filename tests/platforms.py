"""Marks for the tests that need what Windows, or Wine, lacks."""

import sys
import tempfile
from pathlib import Path

import pytest


def _has_symbolic_links():
    with tempfile.TemporaryDirectory() as folder:
        try:
            Path(folder, "link").symlink_to("target")
        except OSError:
            return False
        return Path(folder, "link").is_symlink()


def needs_posix(what):
    return pytest.mark.skipif(sys.platform == "win32", reason=f"Windows has no {what}")


needs_symbolic_links = pytest.mark.skipif(
    not _has_symbolic_links(), reason="symbolic links cannot be made here"
)
