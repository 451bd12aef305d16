"""`danmaku suite`."""

from pathlib import Path
from typing import Annotated

import typer

from danmaku_cli import evaluating
from danmaku_cli.options import option
from danmaku_env import DanmakuError
from danmaku_env.core.errors import check_name

Agents = Annotated[
    list[str] | None, typer.Argument(metavar="AGENT", help="Any that bench takes.", show_default=False)
]
Patterns = Annotated[Path | None, option("FOLDER", "Also play these BulletML files, beside the score.")]
Human = Annotated[
    bool, typer.Option("--human", help="Play the protocol human-v1: action_delay=6 and action_hold=4.")
]
Duel = Annotated[
    bool, typer.Option("--duel", help="Play the protocol duel-v1: Blitz against a ladder, and late Survival.")
]
MakeReferences = Annotated[
    Path | None, option("FILE.json", "Play random and planner too, and write their values as shipped.")
]


@evaluating.with_shared_options
def command(
    shared: evaluating.Shared,
    agents: Agents = None,
    patterns: Patterns = None,
    human: Human = False,
    duel: Duel = False,
    baseline: evaluating.Baseline = None,
    make_references: MakeReferences = None,
) -> int:
    """Score agents on unseen Barrage levels, or in duels, where random is 0 and planner is 1."""
    from danmaku_agents import evaluation
    from danmaku_agents.evaluation.reports.report import check_report_path
    from danmaku_agents.evaluation.result_file import save_references

    arguments = shared.arguments()
    if baseline is not None:
        check_name("--baseline", baseline, [*(agents or ()), *arguments["groups"]])
    if make_references is not None:
        check_report_path(make_references, (".json",), shared.overwrite)
        if shared.out is not None and shared.out.resolve() == make_references.resolve():
            raise DanmakuError(f"--out and --make-references both name {shared.out}")
    makes = make_references is not None
    results = evaluation.suite(
        agents or (), patterns=patterns, human=human, duel=duel, own_references=makes, **arguments
    )

    def write_references() -> None:
        if make_references is not None:
            save_references(results, make_references)

    return shared.publish(evaluation.SuiteReport(results, baseline), write_references)
