"""The one compiled call of a step: it plays each match, and observes it while it is in the cache.

It reaches the game's and the observation's entry points by address, so each of them is compiled only once.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

from danmaku_env.compiler.jit import call_at, compiled, entry_point
from danmaku_env.compiler.memory import fetch_and_add
from danmaku_env.compiler.prefetch import Queue, fetch_some, queue_front, queue_head
from danmaku_env.compiler.records import Rows
from danmaku_env.core.arrays import Ints
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.streams import uniform
from danmaku_env.shooter.controls import fire_mode_chosen, timed_charge, work_keys
from danmaku_env.shooter.cpu import cpu_keys, seed_cpu
from danmaku_env.shooter.limits import send_keys
from danmaku_env.shooter.observe.clearance import Scratch
from danmaku_env.shooter.rewards import begin_step
from danmaku_env.shooter.state import Field, Rules, Squares

NO_SEED = -1
# Up to so many matches stay in the outermost cache. Prefetching then costs more than it gains, and
# playing several before observing them spares the processor a change of code at every match.
_CACHED_MATCHES = 384


class Step(NamedTuple):
    matches: Any
    rulebook: Any  # one Rules record
    scratches: Rows[Scratch]  # this thread's
    chosen: Ints  # the matches to play
    seeds: Ints  # matches by fields. One that has seeds starts anew in place of playing, and uses them up.
    codes: Ints  # matches by two seats: an action code, or BUILT_IN
    frames: int
    is_new: bool  # rewards count from the last step that was
    reports: Any  # matches by seats, for as many seats as want them, which may be none


@entry_point
def play_and_observe(
    play: Any, fill: Any, step: Step, tables: Any, memory: Any, out: Any, taken: Ints, share: int
) -> None:
    """The arrays of `out` have a row for each report.

    Threads that count in one `taken` take `share` matches at a time, so a late or slow one just plays fewer.
    """
    seats, count = step.reports.shape[1], len(step.chosen)
    group = share if count <= _CACHED_MATCHES else 1
    first = fetch_and_add(taken, share)
    while first < count:
        for position in range(first, min(first + share, count)):
            if group == 1 or position == first:
                call_at(play, (step, position, min(position + group, count), tables))
            index = step.chosen[position]
            for seat in range(seats):
                one, row = step.matches[index : index + 1], index * seats + seat
                call_at(fill, (one, step.rulebook, seat, row, memory, *out))
        first = fetch_and_add(taken, share)


@compiled
def play_match(
    start_match: Callable[..., None], step_match: Callable[..., None], step: Step, index: int, tables: Any
) -> None:
    """A game's entry point passes in its own rules, and in `tables` whatever else they take."""
    match, rules, scratch = step.matches[index], step.rulebook[0], step.scratches[0]
    starts = step.seeds[index, 0] != NO_SEED
    if starts:
        start_match(match, rules, step.seeds[index, 0], *tables)
        for seat in range(len(match.fields)):
            seed_cpu(match.fields[seat].cpu_state, step.seeds[index, seat])
        step.seeds[index, 0] = NO_SEED
    if step.is_new:
        for seat in range(len(match.fields)):
            field = match.fields[seat]
            begin_step(match, field)
            if not starts:
                field.fire_mode = fire_mode_chosen(max(step.codes[index, seat], 0), field.fire_mode)
    for _ in range(0 if starts else step.frames):
        if not match.playing:
            break
        first = _keys(match.fields[0], rules, 0, step.codes[index, 0], scratch)
        second = _keys(match.fields[-1], rules, 1, step.codes[index, 1], scratch) if rules.seats == 2 else 0
        step_match(match, rules, (first, second), *tables)
        fetch_some(scratch.queue)


@compiled
def _keys(field: Field, rules: Rules, seat: int, code: int, scratch: Scratch) -> int:
    if code == BUILT_IN:
        return send_keys(field, rules, cpu_keys(field.cpu_state, field, rules, scratch))
    speed, pending = rules.characters[field.character].charge_speed, field.pending_keys[: rules.action_delay]
    charge = timed_charge(field.player.charge, speed, pending, 1)
    keys, field.fire_mode = work_keys(code, field.fire_mode, field.player, charge)
    if seat < rules.sticky_seats and uniform(field.sticky_rng, 0.0, 1.0) < rules.repeat_probability:
        keys = field.player.sent_keys
    return send_keys(field, rules, int(keys))


@compiled
def queue_next(queue_columns: Callable[..., None], step: Step, position: int) -> None:
    """Queue the next match's columns for prefetching, and the counts of the one after it.

    Observing works the queue off, so without reports there is none.
    """
    queue, last = step.scratches[0].queue, len(step.chosen) - 1
    queue.done = queue.end = 0
    if last < _CACHED_MATCHES or position == last or not step.reports.shape[1]:
        return
    later = step.matches[step.chosen[min(position + 2, last)]]
    queue_head(queue, later)
    for seat in range(len(later.fields)):
        queue_head(queue, later.fields[seat])
    fetch_some(queue)
    queue_columns(queue, step.matches[step.chosen[position + 1]], step.rulebook[0].seats)
    fetch_some(queue)


@compiled
def queue_motion(queue: Queue, pool: Squares) -> None:
    for column in (pool.x, pool.y, pool.vx, pool.vy):
        queue_front(queue, column, pool.count)
