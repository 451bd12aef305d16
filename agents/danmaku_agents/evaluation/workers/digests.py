"""Telling one version of a file or a folder from another."""

import functools
import hashlib
import os
from pathlib import Path
from typing import TypeAlias

MAX_FILES = 10_000
DIGEST_LENGTH = 16  # hex digits

Stamp: TypeAlias = tuple[tuple[Path, int, int, int], ...]  # each file's inode, size and time of writing


def files_of(path: Path) -> list[Path]:
    """The file itself, or those under a folder: one more than MAX_FILES at most, and none that is hidden."""
    if path.is_file():
        return [path]
    files: list[Path] = []
    for parent, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        files += [path for path in paths if path.is_file()]
        if len(files) > MAX_FILES:
            break
    return files[: MAX_FILES + 1]


def stamp_of(path: Path) -> Stamp:
    """Cheap, and changed by any write. Empty if nothing is there."""
    try:
        statuses = {file: file.stat() for file in files_of(path)}
    except OSError:
        return ()
    return tuple((file, each.st_ino, each.st_size, each.st_mtime_ns) for file, each in statuses.items())


def digest_of(path: Path) -> str:
    """Of the content alone, wherever it lies."""
    return _digest(path, stamp_of(path))


@functools.lru_cache(maxsize=MAX_FILES)
def _digest(path: Path, stamp: Stamp) -> str:
    return combined({file.relative_to(path).as_posix(): file for file, *_ in stamp})


def combined(files: dict[str, Path]) -> str:
    """A digest of these names, and of their files' content."""
    digest = hashlib.sha256()
    for name, path in files.items():
        with path.open("rb") as file:
            digest.update(os.fsencode(name))
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:DIGEST_LENGTH]


def file_key(path: str | Path) -> str:
    """How results name a file: from the current folder if it is in there, so that the folder can move."""
    absolute, here = Path(os.path.realpath(path)), Path.cwd()
    return (absolute.relative_to(here) if absolute.is_relative_to(here) else absolute).as_posix()
