"""`danmaku suite`."""

from pathlib import Path
from typing import Annotated

import typer

from danmaku_cli import evaluating
from danmaku_env import DanmakuError
from danmaku_env.core.errors import check_name

Agents = Annotated[
    list[str] | None, typer.Argument(metavar="AGENT", help="Any that bench takes.", show_default=False)
]
Patterns = Annotated[
    Path | None, typer.Option(metavar="FOLDER", help="Also play these BulletML files, beside the score.")
]
Human = Annotated[
    bool, typer.Option("--human", help="Play the protocol human-v1: action_delay=6 and action_hold=4.")
]
Duel = Annotated[
    bool, typer.Option("--duel", help="Play the protocol duel-v1: Blitz against a ladder, and late Survival.")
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
    duel: Duel = False,
    baseline: evaluating.Baseline = None,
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
    """Score agents on unseen Barrage levels, or in duels, where random is 0 and planner is 1."""
    from danmaku_agents import evaluation
    from danmaku_agents.evaluation.references import save_references
    from danmaku_agents.evaluation.reports.report import check_report_path

    outputs = evaluating.Outputs(out, csv, markdown, chart, overwrite)
    groups = evaluating.parse_groups(group)
    if baseline is not None:
        check_name("--baseline", baseline, [*(agents or ()), *groups])
    if make_references is not None:
        check_report_path(make_references, (".json",), overwrite)
        if out is not None and out.resolve() == make_references.resolve():
            raise DanmakuError(f"--out and --make-references both name {out}")
    results = evaluation.suite(
        agents or (),
        groups=groups,
        patterns=patterns,
        human=human,
        duel=duel,
        workers=evaluation.Workers(jobs, cluster, timeout),
        out=out,
        overwrite=overwrite,
        progress=True,
        own_references=make_references is not None,
    )

    def write_references() -> None:
        if make_references is not None:
            save_references(results, make_references)

    outputs.publish(evaluation.SuiteReport(results, baseline), write_references)
    return evaluating.SOME_AGENT_FAILED if results.failures else 0
