"""`danmaku speed`."""

import shutil
from typing import Annotated

import typer

_SUITES = "main, envs, observations, batches, threads, training, lua, window or jobs"


def command(
    only: Annotated[
        list[str] | None, typer.Option(metavar="SUITE", help=f"{_SUITES}. Repeatable. Default: all but jobs.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Timings of each row.")] = 5,
    soak: Annotated[
        int | None,
        typer.Option(min=1, metavar="FRAMES", help="Instead, play this many frames and look for faults."),
    ] = None,
) -> int:
    """Measure throughput beside other environments."""
    if soak is not None:
        return _soak(soak)
    from danmaku_agents.speed.report import measure
    from danmaku_agents.speed.suites import DEFAULT_SUITES

    table, notes = measure(only or DEFAULT_SUITES, rounds)
    print(table.text(shutil.get_terminal_size((160, 24)).columns), "", *notes, sep="\n")
    return 0


def _soak(frames: int) -> int:
    from danmaku_agents.speed.soak import soak

    stints = []
    for stint in soak(frames):
        stints.append(stint)
        counts = f"{stint.frames:,} frames, {stint.episodes:,} episodes, {stint.faults} faults"
        print(
            f"{' '.join(stint.setting):<25} {counts}, peak memory {stint.peak_megabytes:.0f} MB", flush=True
        )
    faults = sum(stint.faults for stint in stints)
    print(f"{sum(stint.frames for stint in stints):,} frames in all, with {faults} faults.")
    return int(faults > 0)
