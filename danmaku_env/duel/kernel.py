"""The compiled call that plays Survival and Versus matches."""

from danmaku_env.compiler.jit import compiled, entry_point
from danmaku_env.compiler.memory import fetch_front, fetch_head
from danmaku_env.duel.rules.match import step_match
from danmaku_env.duel.rules.rounds import start_match
from danmaku_env.duel.state import Field
from danmaku_env.shooter.rewards import write_report
from danmaku_env.shooter.stepping import Step, fetch_motion, later_match, play_match


@entry_point
def play(step: Step, first: int, end: int, tables: tuple[()]) -> None:
    rules = step.rulebook[0]
    for position in range(first, end):
        soon, later = later_match(step, position + 1), later_match(step, position + 2)
        fetch_head(later)
        for seat in range(2):
            _fetch_counts(later.fields[seat])
        for seat in range(rules.seats):
            _fetch_columns(soon.fields[seat])
        index = step.chosen[position]
        play_match(start_match, step_match, step, index, tables)
        for seat in range(step.reports.shape[1]):
            report, match = step.reports[index, seat], step.matches[index]
            write_report(report, match, rules, seat)
            report.bullets += match.fields[seat].lasers.count


@compiled
def _fetch_counts(field: Field) -> None:
    fetch_head(field)
    fetch_head(field.items)
    fetch_head(field.blasts)
    fetch_head(field.casts)
    fetch_head(field.shots)
    fetch_head(field.lasers)
    fetch_head(field.ex_attacks)
    fetch_head(field.sent)
    fetch_head(field.enemies)
    fetch_head(field.bullets)


@compiled
def _fetch_columns(field: Field) -> None:
    bullets, enemies, shots = field.bullets, field.enemies, field.shots
    fetch_motion(bullets)
    fetch_front(bullets.side, bullets.count)
    fetch_front(bullets.gone, bullets.count)
    fetch_motion(enemies)
    fetch_front(enemies.side, enemies.count)
    fetch_front(enemies.turn, enemies.count)
    fetch_front(enemies.turn_from_frame, enemies.count)
    fetch_front(enemies.turn_until_frame, enemies.count)
    fetch_front(enemies.hit_points, enemies.count)
    fetch_front(enemies.kind, enemies.count)
    fetch_front(enemies.gone, enemies.count)
    fetch_motion(shots)
    fetch_front(shots.side, shots.count)
    fetch_front(shots.gone, shots.count)
