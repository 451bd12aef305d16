"""The options that `bench`, `suite` and `league` have in common."""

import glob
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_env import DanmakuError

if TYPE_CHECKING:
    from danmaku_agents.evaluation.reports.report import Report

SOME_AGENT_FAILED = 1  # the exit status

Agents = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="AGENT",
        help="Built-in names, run folders, policy files, .lua files or module:Class. Default: all built-in.",
        show_default=False,
    ),
]
Group = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=AGENT,...", help="Runs of one method, such as 'ppo=runs/ppo-*'. Repeatable."),
]
Baseline = Annotated[
    str | None, typer.Option(metavar="NAME", help="Add paired differences from this agent or group.")
]
Jobs = Annotated[
    int | None, typer.Option(metavar="N", help="Processes. Default: one for each core, up to 8.")
]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Play on this Dask scheduler's workers.")
]
Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", help="A user's agent fails if one call into it takes longer.")
]
Out = Annotated[
    Path | None,
    typer.Option(metavar="FILE.json", help="Keep every episode here. The same command goes on from it."),
]
Overwrite = Annotated[bool, typer.Option("--overwrite", help="Start afresh, whatever the files hold.")]
Csv = Annotated[Path | None, typer.Option(metavar="FILE.csv", help="Also write the figures as CSV.")]
Markdown = Annotated[Path | None, typer.Option(metavar="FILE.md", help="Also write the tables as Markdown.")]
Chart = Annotated[
    Path | None, typer.Option(metavar="FILE.svg", help="Also draw them, as .svg, .png or .pdf.")
]


def parse_groups(assignments: list[str] | None) -> dict[str, list[str]]:
    groups: dict[str, list[str]] = {}
    for assignment in assignments or ():
        name, equals, text = (part.strip() for part in assignment.partition("="))
        if not (name and equals and text):
            raise DanmakuError(f"--group takes NAME=AGENT,AGENT,..., not {assignment!r}")
        for member in [text] if Path(text).exists() else filter(None, map(str.strip, text.split(","))):
            groups.setdefault(name, []).extend(_expanded(member))
    return groups


def _expanded(member: str) -> list[str]:
    # No shell expands a pattern that follows NAME=.
    spec = AgentSpec.parse(member)
    if "*" not in spec.name or Path(spec.name).exists():
        return [member]
    matches = sorted(glob.glob(spec.name))  # noqa: PTH207 (Path.glob takes no absolute pattern)
    if not matches:
        raise DanmakuError(f"--group: nothing matches {member}")
    return [str(replace(spec, name=match)) for match in matches]


@dataclass(frozen=True)
class Outputs:
    """The files that a command will write, checked before it plays."""

    out: Path | None
    csv: Path | None
    markdown: Path | None
    chart: Path | None
    overwrite: bool

    def __post_init__(self) -> None:
        from danmaku_agents.evaluation.reports.report import PICTURE_SUFFIXES, check_report_path

        suffixes = ((".json",), (".csv",), (".md",), PICTURE_SUFFIXES)
        for path, allowed in zip((self.out, self.csv, self.markdown, self.chart), suffixes, strict=True):
            if path is not None:
                check_report_path(path, allowed, self.overwrite or path is self.out)  # the run checks --out

    def publish(self, report: "Report", write_more: Callable[[], None] = lambda: None) -> None:
        """Files come first, so that a closed terminal costs none. If one fails, the figures still show."""
        try:
            for path in (self.csv, self.markdown, self.chart):
                if path is not None:
                    report.save(path)
            write_more()
        finally:
            print(report)
