"""Reading users' files within a size limit, and writing ours atomically."""

import os
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from danmaku_env.core.errors import DanmakuError


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            content = file.read(limit + 1)
    except OSError as error:
        raise DanmakuError(f"{path}: {error.strerror}") from error
    if len(content) > limit:
        raise DanmakuError(f"{path}: larger than the limit of {limit:,} bytes")
    return content


def read_text(path: str | os.PathLike[str], limit: int) -> str:
    try:
        return read_bytes(path, limit).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise DanmakuError(f"{path}: not UTF-8 text; save it as UTF-8") from error


def read_toml(path: str | os.PathLike[str], limit: int) -> dict[str, Any]:
    text = read_text(path, limit)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise DanmakuError(f"{path}: not valid TOML: {error}") from error


def check_writable(path: Path) -> None:
    """Refuse now what would fail only once all the work is done."""
    if path.is_dir():
        raise DanmakuError(f"{path}: is a folder, not a file")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise DanmakuError(f"{path}: cannot write in {folder}")


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a path to write to, with the same suffix. It takes the place of `path` if the block succeeds."""
    target = Path(path)
    draft = target.parent / f".{target.stem}.{os.getpid()}.draft{target.suffix}"
    target.parent.mkdir(parents=True, exist_ok=True)
    try:
        yield draft
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
