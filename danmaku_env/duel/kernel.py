"""The compiled call that plays Survival, Versus and Blitz matches."""

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.prefetch import Queue, queue_front
from danmaku_env.duel.columns import Squares
from danmaku_env.duel.rules.match import step_match
from danmaku_env.duel.rules.rounds import start_match
from danmaku_env.duel.state import Match
from danmaku_env.shooter.rewards import write_report
from danmaku_env.shooter.stepping import Step, play_match, queue_motion, queue_next


@entry_point
def play(step: Step, first: int, end: int, tables: tuple[()]) -> None:
    rules = step.rulebook[0]
    for position in range(first, end):
        queue_next(_queue_columns, step, position)
        index = step.chosen[position]
        play_match(start_match, step_match, step, index, tables)
        for seat in range(step.reports.shape[1]):
            report, match = step.reports[index, seat], step.matches[index]
            write_report(report, match, rules, seat)
            report.bullets += match.fields[seat].lasers.count


@compiled
def _queue_columns(queue: Queue, match: Match, seats: int) -> None:
    for seat in range(seats):
        field = match.fields[seat]
        enemies = field.enemies
        _queue_squares(queue, enemies)
        queue_front(queue, enemies.turn, enemies.count)
        queue_front(queue, enemies.turn_from_frame, enemies.count)
        queue_front(queue, enemies.turn_until_frame, enemies.count)
        queue_front(queue, enemies.hit_points, enemies.count)
        queue_front(queue, enemies.kind, enemies.count)
        _queue_squares(queue, field.shots)
        _queue_squares(queue, field.bullets)


@compiled
def _queue_squares(queue: Queue, pool: Squares) -> None:
    queue_motion(queue, pool)
    queue_front(queue, pool.side, pool.count)
    queue_front(queue, pool.gone, pool.count)
