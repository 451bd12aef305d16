"""The compiled call that plays Barrage matches."""

from danmaku_env.barrage.rules import start_match, step_match, write_report
from danmaku_env.barrage.state import Field, Library
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.memory import fetch_front, fetch_head
from danmaku_env.shooter.stepping import Step, fetch_motion, later_match, play_match


@entry_point
def play(step: Step, first: int, end: int, tables: tuple[Library]) -> None:
    for position in range(first, end):
        later = later_match(step, position + 2)
        fetch_head(later)
        _fetch_counts(later.fields[0])
        _fetch_columns(later_match(step, position + 1).fields[0])
        index = step.chosen[position]
        play_match(start_match, step_match, step, index, tables)
        if step.reports.shape[1]:
            write_report(step.reports[index, 0], step.matches[index], step.rulebook[0], 0)


@compiled
def _fetch_counts(field: Field) -> None:
    fetch_head(field)
    fetch_head(field.enemies)
    fetch_head(field.bullets)
    fetch_head(field.runners)
    fetch_head(field.motions)
    fetch_head(field.cells)


@compiled
def _fetch_columns(field: Field) -> None:
    runners, motions = field.runners, field.motions
    fetch_front(field.emitters, field.emitter_count)
    fetch_front(field.schedules, field.emitter_count)
    fetch_front(runners.wake_frame, runners.count)
    fetch_front(runners.bullet, runners.count)
    fetch_front(motions.end_frame, motions.count)
    fetch_front(motions.goal, motions.count)
    fetch_front(motions.rate, motions.count)
    fetch_motion(field.bullets)
    fetch_motion(field.enemies)
    fetch_front(field.enemies.side, field.enemies.count)
