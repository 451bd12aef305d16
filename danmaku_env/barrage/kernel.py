"""The compiled calls that change a batch of Barrage matches."""

from typing import Any

from danmaku_env.barrage.prefetch import prefetch_next
from danmaku_env.barrage.rules import start_match, step_match, write_report
from danmaku_env.barrage.state import Library, Match
from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Ints
from danmaku_env.shooter.observe.clearance import Scratch
from danmaku_env.shooter.state.rulebook import Rules
from danmaku_env.shooter.stepping import play_batch, start_batch


@entry_point
def start(matches: Rows[Match], rulebook: Rows[Rules], chosen: Ints, seeds: Ints, library: Library) -> None:
    start_batch(start_match, (library,), matches, rulebook[0], chosen, seeds)


@entry_point
def play(
    matches: Rows[Match],
    rulebook: Rows[Rules],
    scratches: Rows[Scratch],
    codes: Ints,
    frames: int,
    new_step: bool,
    reports: Any,
    library: Library,
) -> None:
    rules, scratch = rulebook[0], scratches[0]
    play_batch(
        step_match,
        write_report,
        prefetch_next,
        (library,),
        matches,
        rules,
        scratch,
        codes,
        frames,
        new_step,
        reports,
    )
