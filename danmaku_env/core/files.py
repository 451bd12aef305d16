"""Reading users' files within a size limit, and writing ours atomically, one process at a time."""

import itertools
import os
import re
import reprlib
import shlex
import sys
import time
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from danmaku_env.core.errors import DanmakuError

# The formats that we read or write, and those that lie beside them in a project.
_KNOWN_SUFFIXES = (
    ".dmk .json .xml .toml .txt .lua .py .safetensors .zip .onnx .pkl .pickle .csv .md .svg .png .pdf "
    ".mp4 .gif .npy .npz .pt .pth .ckpt .h5 .ipynb .jsonl .tsv .yaml .yml .ini .cfg .html .rst .tex "
    ".sh .gz .tar .jpg .jpeg .webm .mkv .mov .avi .xlsx .docx .bulletml"
)
_LONGEST_NAME = 260  # that is shown whole
_RETRY_SECONDS = (0.02, 0.05, 0.1, 0.3, 0)  # the pause after each try: a scanner or an indexer soon lets go


class FileInUseError(DanmakuError):
    """Windows replaces no file that another program holds open. The new content waits beside it."""


def shell_quoted(word: str | os.PathLike[str]) -> str:
    """For a command that the user is told to type. Both cmd and PowerShell take double quotes."""
    text = os.fspath(word)
    if sys.platform != "win32":
        return shlex.quote(text)
    return text if re.fullmatch(r"[\w\\/:.=-]+", text) else f'"{text}"'


def read_bytes(path: str | os.PathLike[str], limit: int) -> bytes:
    try:
        with Path(path).open("rb") as file:
            content = file.read(limit + 1)
    except (OSError, ValueError) as error:  # the second for a name with a zero byte
        is_name = len(str(path)) <= _LONGEST_NAME and "\n" not in str(path)
        name = path if is_name else reprlib.repr(str(path))  # a file's content, given in place of its name
        raise DanmakuError(f"{name}: {getattr(error, 'strerror', error)}") from error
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


def check_output(file: str | os.PathLike[str], *suffixes: str, overwrite: bool = True) -> None:
    """Refuse now to write a format with these `suffixes` where that would fail, mislead or lose work.

    Whatever writes a kind of file that users also write by hand passes their choice of `overwrite`.
    """
    path = Path(file)
    if path.suffix.lower() in set(_KNOWN_SUFFIXES.split()) - set(suffixes):
        raise DanmakuError(f"{path}: {path.suffix} is another format's suffix; use {' or '.join(suffixes)}")
    if path.is_dir():
        raise DanmakuError(f"{path}: is a folder, not a file")
    if not overwrite and os.path.lexists(path):
        raise DanmakuError(
            f"{path} exists; choose another name, or replace it with --overwrite (overwrite=True in Python)"
        )
    # With a colon, Windows would write to a hidden stream of another file.
    if sys.platform == "win32" and re.search(r'[<>:"|?*\x00-\x1f]', str(path).removeprefix(path.anchor)):
        raise DanmakuError(f'{path}: on Windows a name has no control character, and none of <>:"|?*')
    folder = next((parent for parent in path.absolute().parents if parent.exists()), Path(path.anchor))
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise DanmakuError(f"{path}: cannot write in {folder}")


@contextmanager
def writing(path: str | os.PathLike[str], *temporary: Path) -> Iterator[None]:
    """Name `path` in the OSError of a failed write that names no file, or only a `temporary` one."""
    try:
        yield
    except Exception as error:
        cause = _system_error(error)
        if cause is None:
            raise
        is_anonymous = cause.filename is None or str(cause.filename) in map(str, temporary)
        raise OSError(cause.errno, cause.strerror, str(path) if is_anonymous else cause.filename) from error


def _system_error(error: BaseException | None) -> OSError | None:
    """Libraries such as torch and zipfile raise errors of their own as they clean up after a failed write."""
    if error is None or isinstance(error, DanmakuError):
        return None
    return error if isinstance(error, OSError) and error.errno else _system_error(error.__context__)


@contextmanager
def replacing(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a path to write to, with the same suffix. It takes the place of `path` if the block succeeds.

    If `path` is in use, this raises FileInUseError, and `catch_up` can finish the work later.
    """
    target = Path(path)
    draft = target.parent / f".{target.stem}.{os.getpid()}.draft{target.suffix}"
    with writing(path, draft, *target.parents):
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield draft
            _take_place(draft, target)
        finally:
            draft.unlink(missing_ok=True)


def catch_up(path: Path) -> None:
    """Put in place what `replacing` left waiting, if anything, or raise FileInUseError again."""
    if _waiting(path).exists():
        _take_place(_waiting(path), path)


def _waiting(target: Path) -> Path:
    return target.with_name(f"{target.stem}.danmaku-new{target.suffix}")


def _take_place(new: Path, target: Path) -> None:
    waiting = _waiting(target)
    for pause in _RETRY_SECONDS:
        try:
            new.replace(target)
        except PermissionError:
            time.sleep(pause)
        else:
            with suppress(OSError):
                waiting.unlink()  # if there is one, it is out of date
            return
    new.replace(waiting)
    raise FileInUseError(f"{target} is open in another program, so its new content is in {waiting}")


@contextmanager
def locked(path: str | os.PathLike[str], *, is_folder: bool = False) -> Iterator[None]:
    """Be the only writer of a file or a folder, which need not exist yet, or raise if another has it.

    The system frees the lock when its process dies. Its hidden file lies beside a file, or within a folder.
    """
    import filelock  # slow to import, and no env needs it

    target = Path(os.path.realpath(path))
    lock_file = target / ".danmaku.lock" if is_folder else target.with_name(f".{target.name}.lock")
    new_folders = list(itertools.takewhile(lambda folder: not folder.exists(), lock_file.parents))
    lock = filelock.FileLock(lock_file, blocking=False)
    with writing(path, lock_file, *lock_file.parents):
        lock_file.parent.mkdir(parents=True, exist_ok=True)
        try:
            lock.acquire()
        except filelock.Timeout:
            raise DanmakuError(f"{path} is in use by another run; wait for it, or write elsewhere") from None
    try:
        yield
    finally:
        # Removed while it is held, so that nobody can lock it in between. On Windows filelock removes it.
        with suppress(OSError):
            lock_file.unlink()
        lock.release()
        with suppress(OSError):
            for folder in new_folders:
                folder.rmdir()  # only if nothing was written there
