"""Sizing a batch, and running slices of it on threads."""

import ctypes
import functools
import itertools
import os
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from danmaku_env.core.errors import DanmakuError, check_integer

MAX_THREADS = 256
_CONTAINER_LIMIT = Path("/sys/fs/cgroup/memory.max")


def check_batch_size(num_matches: object, bytes_each: int) -> int:
    """Refuse a batch that cannot fit: the system would grant the memory and kill the process later."""
    count = check_integer("the number of envs", num_matches, 1, 2**62)
    memory = _memory_bytes()
    if count * bytes_each > memory:
        raise DanmakuError(
            f"{count:,} envs need {count * bytes_each / 1e9:,.1f} GB, "
            f"but this machine has {memory / 1e9:,.1f} GB of memory"
        )
    return count


def _memory_bytes() -> int:
    if sys.platform == "win32":
        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX: its size in bytes, then the physical memory
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return int(status[1])
    physical = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")
    limit = _CONTAINER_LIMIT.read_text().strip() if _CONTAINER_LIMIT.exists() else ""
    return min(physical, int(limit)) if limit.isdigit() else physical


class PerThread(threading.local):
    """Working memory, of which each thread makes its own."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self.value = make()


def run_in_slices(work: Callable[[int, slice], None], count: int, threads: int) -> None:
    """Call `work(thread, matches)` on even slices of a batch, the first of them on this thread."""
    threads = min(threads, count)
    if threads == 1:
        work(0, slice(None))
        return
    edges = [count * thread // threads for thread in range(threads + 1)]
    first, *others = itertools.starmap(slice, itertools.pairwise(edges))
    futures = [_pool(os.getpid()).submit(work, thread, part) for thread, part in enumerate(others, 1)]
    try:
        work(0, first)
    finally:
        for future in futures:
            future.exception()  # which waits, at a fraction of the cost of `concurrent.futures.wait`
    for future in futures:
        future.result()


@functools.cache
def _pool(process: int) -> ThreadPoolExecutor:
    """One pool per process, because threads do not survive a fork."""
    return ThreadPoolExecutor(MAX_THREADS, thread_name_prefix="danmaku")
