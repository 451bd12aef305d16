"""The cache of compiled code on disk. A file that is damaged or cannot be written costs a compile."""

import contextlib
import functools
import hashlib
import pickle
import sys
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_CHECK_BYTES = hashlib.sha256().digest_size

# Records, each with a digest of the sources of its overrides, which an entry point need not import.
OVERRIDE_SOURCES: set[tuple[Any, str]] = set()


@functools.cache
def announce_compiling() -> None:
    print("danmaku-env: compiling for this machine; this takes up to half a minute, once.", file=sys.stderr)


record_type = functools.cache(numba.from_dtype)


class CheckedCache(FunctionCache):  # type: ignore[misc]
    """Numba's cache, with a checksummed file for each signature in place of its index and numbered files.

    Two processes that compile different signatures at once can give both the same number.
    """

    def __init__(self, function: Callable[..., Any], name: str, digest: str) -> None:
        # Numba notices edits to the function's own file only, so its name carries a digest of all sources.
        self._function, self._name_with_digest = function, f"{name}__{digest}"
        function.__qualname__ = self._name_with_digest
        super().__init__(function)
        self._cache_file = _Files(Path(self.cache_path), self._impl.filename_base)
        stem = f"{Path(function.__code__.co_filename).stem}.{name}__"
        with contextlib.suppress(OSError):
            for file in Path(self.cache_path).glob(f"{stem}*.nb?"):
                if not file.name.startswith(f"{stem}{digest}-"):
                    file.unlink(missing_ok=True)

    def load_overload(self, signature: Any, context: Any) -> Any:
        found = super().load_overload(signature, context)
        if found is None:
            announce_compiling()
            # Symbols name a record type by a counter, so two processes could give two types one symbol.
            self._function.__qualname__ = f"{self._name_with_digest}_{_short_digest(signature)}"
        return found

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)


class _Files:
    def __init__(self, folder: Path, stem: str) -> None:
        self._folder, self._stem = folder, stem

    def _path(self, key: Any) -> Path:
        return self._folder / f"{self._stem}.{_short_digest((numba.__version__, key))}.nbc"

    def load(self, key: Any) -> Any:
        try:
            content = self._path(key).read_bytes()
        except OSError:
            return None
        check, payload = content[:_CHECK_BYTES], content[_CHECK_BYTES:]
        return pickle.loads(payload) if check == hashlib.sha256(payload).digest() else None

    def save(self, key: Any, compiled: Any) -> None:
        payload, partial = dumps(compiled), self._folder / f"{uuid.uuid4().hex}.partial"
        try:
            partial.write_bytes(hashlib.sha256(payload).digest() + payload)
            partial.replace(self._path(key))
        finally:
            partial.unlink(missing_ok=True)


def _short_digest(value: Any) -> str:
    """The text of a numba type spells out its whole layout."""
    text = _spelled_out(value)
    sources = sorted(digest for dtype, digest in OVERRIDE_SOURCES if str(record_type(dtype)) in text)
    return hashlib.sha256("".join([text, *sources]).encode()).hexdigest()[:12]


def _spelled_out(value: Any) -> str:
    return f"({','.join(map(_spelled_out, value))})" if isinstance(value, tuple | list) else str(value)
