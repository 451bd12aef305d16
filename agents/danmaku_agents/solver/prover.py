"""Searches that share a budget of processor time, and count only paths that need no dropped bullets."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np

from danmaku_agents.solver.search import Goal, Search
from danmaku_agents.solver.simulation import Simulation
from danmaku_env.core.arrays import Array


class Prover:
    def __init__(self, simulation: Simulation, seconds: float, seed: int, show: "Show") -> None:
        self.simulation, self.seconds, self.spent = simulation, seconds, 0.0
        self._rng, self._show = np.random.default_rng(seed), show
        self._compiled: set[str] = set()

    @property
    def has_time(self) -> bool:
        return self.spent < self.seconds

    def search(self, goal: Goal, keys: Array, failures: float) -> Search:
        """Beginning with these keys. It gives up after so many failures at one place."""
        with self._timing("start"):
            search = Search(self.simulation, goal, keys, self._rng)
        while search.can_go_on and search.failures < failures and self.has_time:
            with self._timing("try"):
                search.try_again()
            self._show(search, self)
        if search.is_through and not search.cleared and not self.simulation.is_roomy:
            self.simulation.make_room()
            self._compiled.discard("start")
            return self.search(goal, search.best_keys, failures)
        return search

    @contextmanager
    def _timing(self, work: str) -> Iterator[None]:
        """The first of each kind is free, since it may have to compile."""
        start = time.thread_time()
        yield
        self.spent += (time.thread_time() - start) * (work in self._compiled)
        self._compiled.add(work)


Show = Callable[[Search, Prover], None]


@contextmanager
def progress_bar(wanted: bool) -> Iterator[Show]:
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress

    console = Console(stderr=True)
    columns = ("{task.description}", BarColumn(), MofNCompleteColumn(), "frames, {task.fields[time]}")
    bar = Progress(*columns, console=console, transient=True, disable=not (wanted and console.is_terminal))
    line = bar.add_task("Searching", total=None, time="")

    def show(search: Search, prover: Prover) -> None:
        margin, last_frame = search.goal.margin, search.goal.last_frame
        aim = f"Trying for a gap of {margin:.1f} px" if margin else "Searching"
        used = f"{prover.spent:.0f} of {prover.seconds:g} s"
        bar.update(line, description=aim, completed=search.furthest, total=last_frame, time=used)

    with bar:
        yield show
