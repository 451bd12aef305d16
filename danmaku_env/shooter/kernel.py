"""The compiled calls that change a batch of Survival or Versus matches."""

from typing import Any

from danmaku_env.compiler.jit import entry_point
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Ints
from danmaku_env.shooter.observe.clearance import Scratch
from danmaku_env.shooter.rewards import write_report
from danmaku_env.shooter.rules.match import step_match
from danmaku_env.shooter.rules.rounds import start_match
from danmaku_env.shooter.state.prefetch import prefetch_next
from danmaku_env.shooter.state.records import Match
from danmaku_env.shooter.state.rulebook import Rules
from danmaku_env.shooter.stepping import play_batch, start_batch


@entry_point
def start(matches: Rows[Match], rulebook: Rows[Rules], chosen: Ints, seeds: Ints) -> None:
    start_batch(start_match, (), matches, rulebook[0], chosen, seeds)


@entry_point
def play(
    matches: Rows[Match],
    rulebook: Rows[Rules],
    scratches: Rows[Scratch],
    codes: Ints,
    frames: int,
    new_step: bool,
    reports: Any,
) -> None:
    rules, scratch = rulebook[0], scratches[0]
    play_batch(
        step_match, write_report, prefetch_next, (), matches, rules, scratch, codes, frames, new_step, reports
    )
