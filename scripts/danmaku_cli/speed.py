"""`danmaku speed`."""

import shutil
from typing import Annotated

import typer

_GROUPS = "main, envs, observations, batches, threads, training, lua, window or jobs"


def command(
    only: Annotated[
        list[str] | None, typer.Option(metavar="GROUP", help=f"{_GROUPS}. Repeatable. Default: all but jobs.")
    ] = None,
    rounds: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="Timings of each row.")] = 5,
) -> None:
    """Measure throughput beside other environments."""
    from danmaku_agents.speed.groups import DEFAULT_GROUPS
    from danmaku_agents.speed.report import measure

    table, notes = measure(only or DEFAULT_GROUPS, rounds)
    print(table.text(shutil.get_terminal_size((160, 24)).columns), "", *notes, sep="\n")
