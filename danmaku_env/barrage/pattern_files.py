"""The `patterns` keyword: a BulletML file, a folder of them, or their texts by name."""

import functools
import os
import reprlib
from collections.abc import Iterator, Mapping
from pathlib import Path

from danmaku_env.bulletml.assembler import assemble
from danmaku_env.bulletml.document import SIZE_LIMIT, parse_document
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import read_bytes

MAX_FILES = 1000
TOTAL_SIZE_LIMIT = 4 * 2**20  # bytes

PatternTexts = tuple[tuple[str, str], ...]  # names and texts, in the order of the names
_Source = tuple[str, str, bytes]  # a name, what messages call it, and the content


def load_pattern_texts(patterns: object) -> PatternTexts:
    where = "patterns" if isinstance(patterns, Mapping) else patterns
    sources, size = [], 0
    for source in _sources(patterns):
        sources.append(source)
        size += len(source[-1])
        if len(sources) > MAX_FILES or size > TOTAL_SIZE_LIMIT:
            raise DanmakuError(
                f"{where}: over the limit of {MAX_FILES:,} files or {TOTAL_SIZE_LIMIT:,} bytes"
            )
    if not sources:
        raise DanmakuError(f"{where}: holds no .xml file")
    return _checked(tuple(sorted(sources)))


@functools.lru_cache(maxsize=4)
def _checked(sources: tuple[_Source, ...]) -> PatternTexts:
    """Every file is assembled here, where a message can still give its path and line."""
    documents = {name: parse_document(place, content) for name, place, content in sources}
    assemble(documents.values())
    return tuple((name, document.as_text()) for name, document in documents.items())


def _sources(patterns: object) -> Iterator[_Source]:
    if isinstance(patterns, Mapping) and all(
        isinstance(each, str) for pair in patterns.items() for each in pair
    ):
        for name, text in patterns.items():
            yield name, name, text.encode(errors="replace")
    elif isinstance(patterns, str | os.PathLike) and os.fspath(patterns):
        path = Path(patterns)
        for file in _xml_files(path) if path.is_dir() else [path]:
            name = file.name if file == path else file.relative_to(path).as_posix()
            yield name, str(file), read_bytes(file, SIZE_LIMIT)
    else:
        raise DanmakuError(
            f"patterns must be a BulletML file or a folder of them, not {reprlib.repr(patterns)}"
        )


def _xml_files(folder: Path) -> Iterator[Path]:
    """Hidden files and folders are passed over: macOS and editors leave copies there."""

    def refuse(error: OSError) -> None:
        raise DanmakuError(f"{error.filename}: {error.strerror}") from error

    seen = set()
    for parent, folders, files in os.walk(folder, onerror=refuse, followlinks=True):
        here = Path(parent).resolve()
        folders[:] = [] if here in seen else sorted(name for name in folders if not name.startswith("."))
        if here not in seen:
            seen.add(here)
            yield from (
                Path(parent, name) for name in files if name.lower().endswith(".xml") and name[0] != "."
            )
