"""Copying records at the cost of what is live in them: of a pool's columns, only the first `count` slots."""

import functools
import itertools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.memory import copy_range, fill
from danmaku_env.compiler.records import Record, Rows, between_columns, dtype_of, pool_columns
from danmaku_env.core.arrays import Bools, Ints

_WORD = 8  # bytes. Records are copied as int64 words, so every column starts on a word.
_ALWAYS = -1


class Span(Record):
    """A stretch of a record: either a pool's column, or all that lies between two columns."""

    start: int  # in words
    count_at: int  # the word that holds the pool's count, or _ALWAYS
    slot_bytes: int  # or all of its bytes


def pack(records: Any, chosen: Ints) -> tuple[bytes, ...]:
    """The live part of each chosen record."""
    words, spans, ends = _words(records), _spans(records.dtype), np.zeros(len(chosen), np.int64)
    _pack.call(words, spans, chosen, np.empty(0, np.int64), ends)
    packed = np.empty(ends.max(initial=0), np.int64)
    _pack.call(words, spans, chosen, packed, ends)
    return tuple(packed[start:end].tobytes() for start, end in itertools.pairwise([0, *ends.tolist()]))


def unpack(records: Any, chosen: Ints, packs: Sequence[bytes]) -> None:
    _unpack.call(_words(records), _spans(records.dtype), chosen, np.frombuffer(b"".join(packs), np.int64))


def copy_records(records: Any, sources: Ints, targets: Ints) -> None:
    """Each target becomes what its source was before this call."""
    if not _copy.call(_words(records), _spans(records.dtype), sources, targets, np.zeros(len(records), bool)):
        unpack(records, targets, pack(records, sources))


def copier(target: Any, source: Any) -> Callable[[], None]:
    """A quick call that makes one array of records what another is then."""
    arguments = (_words(target), _words(source), _spans(source.dtype))
    return functools.partial(_copy_all.specialised(*arguments)[0], *arguments)


def _words(records: Any) -> Ints:
    return np.ndarray((len(records), records.itemsize // _WORD), np.int64, records)


@functools.cache
def _spans(dtype: np.dtype[Any]) -> Any:
    """The columns come last."""
    rows = [(start // _WORD, _ALWAYS, end - start) for start, end in between_columns(dtype)]
    for start, end, count_at, slot_bytes in sorted(pool_columns(dtype)):
        assert start % _WORD == end % _WORD == 0
        rows.append((start // _WORD, count_at // _WORD, slot_bytes))
    return np.array(rows, dtype_of(Span))


@compiled
def _live_words(record: Ints, span: Span) -> int:
    slots = 1 if span.count_at == _ALWAYS else int(record[span.count_at])
    return (slots * span.slot_bytes + _WORD - 1) // _WORD


@entry_point
def _pack(words: Ints, spans: Rows[Span], chosen: Ints, packed: Ints, ends: Ints) -> None:
    """With no room in `packed`, it only finds where each record would end."""
    end = 0
    for index in range(len(chosen)):
        record = words[chosen[index]]
        for each in range(len(spans)):
            length = _live_words(record, spans[each])
            if len(packed):
                copy_range(packed, end, record, spans[each].start, length)
            end += length
        ends[index] = end


@entry_point
def _unpack(words: Ints, spans: Rows[Span], chosen: Ints, packed: Ints) -> None:
    """The counts are in place before the columns that depend on them."""
    start = 0
    for index in range(len(chosen)):
        record = words[chosen[index]]
        for each in range(len(spans)):
            if spans[each].count_at != _ALWAYS:
                fill(record, spans[each].start, spans[each].start + _live_words(record, spans[each]), 0)
        for each in range(len(spans)):
            length = _live_words(record, spans[each])
            copy_range(record, spans[each].start, packed, start, length)
            start += length


@entry_point
def _copy(words: Ints, spans: Rows[Span], sources: Ints, targets: Ints, overwritten: Bools) -> bool:
    """False, with nothing copied, if a source would be overwritten before it is read."""
    for index in range(len(sources)):
        if overwritten[sources[index]]:
            return False
        overwritten[targets[index]] = targets[index] != sources[index]
    for index in range(len(sources)):
        if targets[index] != sources[index]:
            _copy_record(words[targets[index]], words[sources[index]], spans)
    return True


@entry_point
def _copy_all(targets: Ints, sources: Ints, spans: Rows[Span]) -> None:
    for index in range(len(sources)):
        _copy_record(targets[index], sources[index], spans)


@compiled
def _copy_record(target: Ints, source: Ints, spans: Rows[Span]) -> None:
    """The columns go first, while the target has its own counts. The source's zeros clear its surplus."""
    for each in range(len(spans) - 1, -1, -1):
        span = spans[each]
        length = max(_live_words(source, span), _live_words(target, span))
        copy_range(target, span.start, source, span.start, length)
