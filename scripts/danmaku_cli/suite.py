"""`danmaku suite`."""

from pathlib import Path
from typing import Annotated

import typer

from danmaku_cli import evaluating
from danmaku_env import DanmakuError

Agents = Annotated[
    list[str] | None, typer.Argument(metavar="AGENT", help="Any that bench takes.", show_default=False)
]
Patterns = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Also play these BulletML files, beside the score.")
]
Human = Annotated[
    bool, typer.Option("--human", help="Play the protocol human-v1: action_delay=6 and action_hold=4.")
]
MakeReferences = Annotated[
    Path | None,
    typer.Option(metavar="FILE.json", help="Play random and planner too, and write their values as shipped."),
]


def command(
    agents: Agents = None,
    group: evaluating.Group = None,
    patterns: Patterns = None,
    human: Human = False,
    out: evaluating.Out = None,
    overwrite: evaluating.Overwrite = False,
    csv: evaluating.Csv = None,
    markdown: evaluating.Markdown = None,
    chart: evaluating.Chart = None,
    jobs: evaluating.Jobs = None,
    cluster: evaluating.Cluster = None,
    timeout: evaluating.Timeout = 30.0,
    make_references: MakeReferences = None,
) -> int:
    """Score agents on unseen Barrage levels, where random is 0 and planner is 1."""
    from danmaku_agents import evaluation
    from danmaku_agents.evaluation.reports.report import check_report_path
    from danmaku_agents.evaluation.standard.run import save_references

    outputs = evaluating.Outputs(out, csv, markdown, chart, overwrite)
    if make_references is not None:
        check_report_path(make_references, (".json",), overwrite)
        if out is not None and out.resolve() == make_references.resolve():
            raise DanmakuError(f"--out and --make-references both name {out}")
    results = evaluation.suite(
        agents or (),
        groups=evaluating.parse_groups(group),
        patterns=patterns,
        human=human,
        workers=evaluation.Workers(jobs, cluster, timeout),
        out=out,
        overwrite=overwrite,
        progress=True,
        own_references=make_references is not None,
    )

    def write_references() -> None:
        if make_references is not None:
            save_references(results, make_references)

    outputs.publish(evaluation.SuiteReport(results), write_references)
    return evaluating.SOME_AGENT_FAILED if results.failures else 0
