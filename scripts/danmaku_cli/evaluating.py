"""The options that `bench`, `suite` and `league` have in common."""

import glob
import inspect
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_cli.options import option
from danmaku_env import DanmakuError

if TYPE_CHECKING:
    from danmaku_agents.evaluation.reports.report import Report

_SOME_AGENT_FAILED = 1  # the exit status

Agents = Annotated[
    list[str] | None,
    typer.Argument(
        metavar="AGENT",
        help="Built-in names, run folders, policy files, .lua files or module:Class. Default: all built-in.",
        show_default=False,
    ),
]
Baseline = Annotated[str | None, option("NAME", "Add paired differences from this agent or group.")]
Details = Annotated[bool, typer.Option("--details", help="Also show the attacks used, and hits by source.")]


@dataclass(frozen=True)
class Shared:
    """The options of all three. The files that a command will write are checked before it plays."""

    group: Annotated[
        list[str] | None,
        option("NAME=AGENT,...", "Runs of one method, such as 'ppo=runs/ppo-*'. Repeatable."),
    ] = None
    out: Annotated[
        Path | None, option("FILE.json", "Keep every episode here. The same command goes on from it.")
    ] = None
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Start afresh, whatever the files hold.")] = (
        False
    )
    csv: Annotated[Path | None, option("FILE.csv", "Also write the figures as CSV.")] = None
    markdown: Annotated[Path | None, option("FILE.md", "Also write the tables as Markdown.")] = None
    chart: Annotated[Path | None, option("FILE.svg", "Also draw them, as .svg, .png or .pdf.")] = None
    jobs: Annotated[int | None, option("N", "Processes. Default: one for each core, up to 8.")] = None
    cluster: Annotated[str | None, option("ADDRESS", "Play on this Dask scheduler's workers.")] = None
    timeout: Annotated[float, option("SECONDS", "A user's agent fails if one call into it takes longer.")] = (
        30.0
    )

    def arguments(self) -> dict[str, Any]:
        """For the function of the command's name."""
        from danmaku_agents.evaluation import Workers
        from danmaku_agents.evaluation.reports.report import PICTURE_SUFFIXES, check_report_path

        suffixes = ((".json",), (".csv",), (".md",), PICTURE_SUFFIXES)
        for path, allowed in zip((self.out, self.csv, self.markdown, self.chart), suffixes, strict=True):
            if path is not None:
                check_report_path(path, allowed, self.overwrite or path is self.out)  # the run checks --out
        where = {"workers": Workers(self.jobs, self.cluster, self.timeout), "out": self.out}
        return where | {"groups": parse_groups(self.group), "overwrite": self.overwrite, "progress": True}

    def publish(self, report: "Report", write_more: Callable[[], None] = lambda: None) -> int:
        """Files come first, so that a closed terminal costs none. If one fails, the figures still show."""
        try:
            for path in filter(None, (self.csv, self.markdown, self.chart)):
                report.save(path)
            write_more()
        finally:
            print(report)
        return _SOME_AGENT_FAILED if report.results.failures else 0


def with_shared_options(command: Callable[..., int]) -> Callable[..., int]:
    """Typer sees an option for each field of Shared, and the command gets them as its first argument."""
    shared = inspect.signature(Shared).parameters
    parameters = [*list(inspect.signature(command).parameters.values())[1:], *shared.values()]

    def run(**given: Any) -> int:
        return command(Shared(**{name: given.pop(name) for name in shared.keys() & given.keys()}), **given)

    run.__doc__, run.__annotations__ = command.__doc__, {each.name: each.annotation for each in parameters}
    vars(run)["__signature__"] = inspect.Signature(parameters)
    return run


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
