"""The compiled call that plays Barrage matches."""

from danmaku_env.barrage.rules import start_match, step_match, write_report
from danmaku_env.barrage.state import Library, Match
from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.prefetch import Queue, queue_front, queue_head
from danmaku_env.shooter.stepping import Step, play_match, queue_motion, queue_next


@entry_point
def play(step: Step, first: int, end: int, tables: tuple[Library]) -> None:
    for position in range(first, end):
        queue_next(_queue_columns, step, position)
        index = step.chosen[position]
        play_match(start_match, step_match, step, index, tables)
        if step.reports.shape[1]:
            write_report(step.reports[index, 0], step.matches[index], step.rulebook[0], 0)


@compiled
def _queue_columns(queue: Queue, match: Match, seats: int) -> None:
    field = match.fields[0]
    runners, motions = field.runners, field.motions
    queue_head(queue, match.plans[0])
    queue_front(queue, field.emitters, field.emitter_count)
    queue_front(queue, field.schedules, field.emitter_count)
    queue_front(queue, field.enemies.x, 7 * len(field.enemies.x))  # with the six columns behind it
    queue_front(queue, runners.wake_frame, runners.count)
    queue_front(queue, runners.bullet, runners.count)
    queue_front(queue, field.bullets.runner, field.bullets.count)
    queue_front(queue, motions.end_frame, motions.count)
    queue_front(queue, motions.goal, motions.count)
    queue_front(queue, motions.rate, motions.count)
    queue_motion(queue, field.bullets)
