"""The `patterns` keyword: a BulletML file, a folder of them, or their texts by name."""

import contextlib
import functools
import logging
import os
import reprlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from danmaku_env.barrage.attacks import BULLETML, Attack, script_of
from danmaku_env.barrage.library import PatternTexts, library_of, own_code
from danmaku_env.barrage.plans import level_head, unpacked
from danmaku_env.barrage.rules import run_level, start_level
from danmaku_env.barrage.state import EPISODE_FRAMES, SCRIPT_ATTACKS, Field, Library, Plan
from danmaku_env.bulletml.assembler import assemble
from danmaku_env.bulletml.document import SIZE_LIMIT, as_content, is_bulletml, parse_document
from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import Rows, new_records
from danmaku_env.core.errors import DanmakuError, printable
from danmaku_env.core.files import read_bytes

MAX_FILES = 1000
TOTAL_SIZE_LIMIT = 4 * 2**20  # bytes
_NAMED = 10  # of a folder's other files


def load_patterns(patterns: object, strict: bool = True) -> tuple[PatternTexts, dict[str, str]]:
    """The files that can be played, by name, and the names of the others with the reason for each."""
    is_given = isinstance(patterns, Mapping)
    where = "patterns" if is_given else str(patterns)
    sources, size = [], 0
    for source in _sources(patterns):
        sources.append(source)
        size += len(source[-1] or b"")
        if len(sources) > MAX_FILES or size > TOTAL_SIZE_LIMIT:
            raise DanmakuError(
                f"{where}: over the limit of {MAX_FILES:,} files or {TOTAL_SIZE_LIMIT:,} bytes"
            )
    texts, problems, left_out = [], [], {}
    for name, place, content in sorted(sources):
        try:
            content = read_bytes(place, SIZE_LIMIT) if content is None else content
            texts.append((name, playable_text(place, content, strict, warn=not is_given)))
        except DanmakuError as error:
            problems.append(str(error))
            left_out[name] = problems[-1].removeprefix(printable(place.replace("\n", " "))).lstrip(",: ")
    if not texts:
        others = f"{where}: none of its {len(problems)} files can be played. " if len(problems) > 1 else ""
        raise DanmakuError(
            others + problems[0] if problems else f"{where}: holds no .xml file, and no .bulletml file"
        )
    for problem in problems:
        _name_once(problem)
    return tuple(texts), left_out


@functools.cache
def _name_once(problem: str) -> None:
    logging.getLogger(__name__).warning("Left out %s", problem)


@functools.lru_cache(maxsize=MAX_FILES)
def playable_text(place: str, content: bytes, strict: bool = True, warn: bool = False) -> str:
    """Unless it is `strict`, a file passes even if it fires nothing or defines a label twice."""
    if len(content) > SIZE_LIMIT:
        raise DanmakuError(f"{place}: larger than the limit of {SIZE_LIMIT:,} bytes")
    document = parse_document(place, content)
    if strict:
        document.check_labels(warn)
    assemble([document])  # here, where a message can still give the line
    text = document.as_text()
    library = library_of()._replace(code=own_code(text))
    if strict and not any(_fires(new_records(Field, 1), _alone(rank), library) for rank in (0, 1)):
        raise DanmakuError(f"{place}: it fires no bullet into the field in {EPISODE_FRAMES:,} frames")
    return text


def _alone(rank: float) -> Any:
    head = level_head(0.0, rank=rank, entry_frames=(0,), has_bulletml=True, script_rows=SCRIPT_ATTACKS)
    return unpacked(head + script_of([[Attack(BULLETML)]], has_bulletml=True))


@entry_point
def _fires(fields: Rows[Field], plans: Rows[Plan], library: Library) -> bool:
    """Whether a bullet outlives the frame of its birth."""
    field = fields[0]
    start_level(field, plans[0], library, 0)
    for _ in range(EPISODE_FRAMES):
        births = field.births
        run_level(field, plans[0], library)
        if field.bullets.count > field.births - births:
            return True
    return False


def _sources(patterns: object) -> Iterator[tuple[str, str, bytes | None]]:
    """Each one's name, what messages call it, and its content if that can be read."""
    if isinstance(patterns, Mapping) and all(
        isinstance(each, str) for pair in patterns.items() for each in pair
    ):
        for name, text in patterns.items():
            yield name, name, as_content(text)
    elif not (isinstance(patterns, str | os.PathLike) and os.fspath(patterns)):
        raise DanmakuError(
            f"patterns must be a BulletML file or a folder of them, not {reprlib.repr(patterns)}"
        )
    elif str(patterns).lstrip().startswith("<"):
        raise DanmakuError("patterns takes a path; give BulletML text by name, as {'mine': text}")
    elif not os.path.isdir(patterns):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        yield Path(patterns).name, str(patterns), read_bytes(patterns, SIZE_LIMIT)
    else:
        for file in _bulletml_files(Path(patterns)):
            content = None
            with contextlib.suppress(DanmakuError):  # its reason is given with those of the others
                content = read_bytes(file, SIZE_LIMIT)
            yield file.relative_to(patterns).as_posix(), str(file), content


def _bulletml_files(folder: Path) -> Iterator[Path]:
    """Hidden files and folders are left out too: macOS and editors leave copies there."""

    def refuse(error: OSError) -> None:
        raise DanmakuError(f"{error.filename}: {error.strerror}") from error

    seen, others = set(), []
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        if (here := Path(parent).resolve()) in seen:
            folders.clear()
            continue
        seen.add(here)
        wanted = {name for name in [*folders, *filter(is_bulletml, files)] if not name.startswith(".")}
        others += [Path(parent, name).relative_to(folder).as_posix() for name in {*folders, *files} - wanted]
        folders[:] = sorted(wanted.intersection(folders))
        yield from (Path(parent, name) for name in files if name in wanted)
    if others:
        more = f" and {len(others) - _NAMED:,} more" * (len(others) > _NAMED)
        names = ", ".join(sorted(others)[:_NAMED]) + more
        _name_once(printable(f"what is hidden or no .xml or .bulletml file in {folder}: {names}"))
