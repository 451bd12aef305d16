"""A run at the terminal: the progress bar, Ctrl-C and the summary."""

import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rich.console import Console
from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

from danmaku_agents.printing import say
from danmaku_agents.training.learner import torch_threads
from danmaku_agents.training.run import Run
from danmaku_agents.training.run_folder import RunFolder
from danmaku_agents.training.settings import BUDGETS, Settings, reward_functions
from danmaku_env.core.errors import printable
from danmaku_env.core.files import shell_quoted


def train_at_console(
    settings: Settings, folder: RunFolder, resume: bool, callback: Any, verbose: bool
) -> Run:
    with torch_threads(settings.threads):
        run = Run(settings, folder, resume, callback)
        if run.progress.finished and (run.spent >= 1 or _has_finished(settings, folder)):
            say(f"{folder.path} has spent its budget; give a larger --minutes, --steps or --frames to go on.")
            return run
        was_interrupted = _train_with_bar(run, verbose)
    if was_interrupted and not run.progress.finished:
        again = f"danmaku train --out {shell_quoted(folder.path)} --resume"
        if reward_functions(settings.set):
            again = "the same call of train(), with resume=True"
        say(f"Stopped at {run.progress.steps:,} steps. Go on with: {again}", file=sys.stderr)
        raise KeyboardInterrupt
    if verbose:
        say(*_summary(run))
    return run


def _has_finished(settings: Settings, folder: RunFolder) -> bool:
    """This very budget, which in minutes may end a little early. The checkpoint may be of a smaller one."""
    stored = folder.stored_settings()
    is_same = all(stored.get(name) == getattr(settings, name) for name in BUDGETS)
    return is_same and folder.stored_progress().finished


def _train_with_bar(run: Run, verbose: bool) -> bool:
    """Say whether a signal asked it to stop."""
    console = Console(
        stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True, quiet=not verbose
    )
    columns = (BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), TextColumn("{task.description}"))
    settings, progress = run.settings, run.progress
    count = f"{settings.frames:,} frames" if settings.frames else f"{settings.steps or 0:,} steps"
    budget = count if settings.minutes is None else f"{settings.minutes:g} min"
    for note in run.notes:
        say(note, file=sys.stderr)
    console.print(printable(f"Training {settings.algorithm.upper()} for {budget} in {run.folder.path}"))
    reward = settings.as_table()["set"].get("reward") or {}
    terms = ", ".join(f"{term}={weight}" for term, weight in reward.items())
    console.print(printable(f"Task: {settings.task}. Reward: the env's own{f', but {terms}' * bool(terms)}."))
    shown = len(progress.validations)
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with bar, _stop_requests() as stop:
        task = bar.add_task("scoring the baselines", total=1.0)
        bar.update(task, completed=run.spent)

        def go_on() -> bool:
            nonlocal shown
            for each in progress.validations[shown:]:
                score = _score(run, each.score)
                console.print(f"{_clock(each.seconds):>7} {each.steps:>13,} steps  {score}")
            shown = len(progress.validations)
            bar.update(task, completed=run.spent, description=f"{progress.steps:,} steps")
            return not stop.is_set()

        run.train(go_on)
    return stop.is_set()


@contextmanager
def _stop_requests() -> Iterator[threading.Event]:
    """A first Ctrl-C or SIGTERM lets the update in hand end, so that the checkpoint is whole."""
    stop = threading.Event()
    on_main_thread = threading.current_thread() is threading.main_thread()
    before = {
        number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM) if on_main_thread
    }

    def restore() -> None:
        for number, handler in before.items():
            signal.signal(number, handler)

    def request_stop(*_: object) -> None:
        stop.set()
        restore()

    for number in before:
        signal.signal(number, request_stop)
    try:
        yield stop
    finally:
        restore()


def _summary(run: Run) -> list[str]:
    progress, folder = run.progress, run.folder
    lines = [
        f"Trained {progress.steps:,} steps in {_clock(progress.seconds)}. "
        f"The env took {progress.env_seconds / progress.seconds:.0%} of that time, "
        f"and validation {progress.validation_seconds / progress.seconds:.0%}.",
        f"Best on {run.settings.validation_episodes} validation seeds: "
        f"{_score(run, progress.best.score)}, at {progress.best.steps:,} steps.",
    ]
    if progress.baselines:
        unit = "%" if run.validation.measure.startswith("%") else ""
        scores = ", ".join(f"{name} {score:,.0f}{unit}" for name, score in progress.baselines.items())
        lines.append(f"Baselines on the same seeds: {scores}.")
    return [*lines, f"Policy: {folder.best}", f"Learning curve: {folder.curve}"]


def _score(run: Run, score: float) -> str:
    measure = run.validation.measure
    return f"{score:,.0f}{'' if measure.startswith('%') else ' '}{measure}"


def _clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
