"""The loops that start and step a batch of any shooter game. A game's entry points pass in its own rules.

`data` is a tuple of whatever else those functions take, after their usual arguments.
"""

from collections.abc import Callable
from typing import Any

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.arrays import Ints
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.streams import uniform
from danmaku_env.shooter.controls import key_word
from danmaku_env.shooter.observe.clearance import Scratch
from danmaku_env.shooter.opponents.cpu import cpu_keys, wake
from danmaku_env.shooter.rewards import begin_step
from danmaku_env.shooter.state.records import Field
from danmaku_env.shooter.state.rulebook import Rules


@compiled
def start_batch(
    start_match: Callable[..., None], data: Any, matches: Any, rules: Rules, chosen: Ints, seeds: Ints
) -> None:
    """`seeds` has a row for each chosen match, with each field's seed. The first is also the match's."""
    for index in range(len(chosen)):
        match = matches[chosen[index]]
        start_match(match, rules, seeds[index, 0], *data)
        for seat in range(len(match.fields)):
            wake(match.fields[seat].mind, seeds[index, seat])


@compiled
def play_batch(
    step_match: Callable[..., None],
    write_report: Callable[..., None],
    prefetch_next: Callable[..., None],
    data: Any,
    matches: Any,
    rules: Rules,
    scratch: Scratch,
    codes: Ints,
    frames: int,
    new_step: bool,
    reports: Any,
) -> None:
    """Play `frames` frames on each seat's action code, then report, in as many matches as have `codes`.

    `reports` is matches by seats, for as many seats as want them, which may be none.
    Rewards count from the last call that began a `new_step`.
    """
    for index in range(len(codes)):
        match = matches[index]
        prefetch_next(matches, index, rules.seats)
        if new_step:
            for seat in range(len(match.fields)):
                begin_step(match, match.fields[seat])
        for _ in range(frames):
            if not match.playing:
                break
            first = _keys(match.fields[0], rules, 0, codes[index, 0], scratch)
            second = _keys(match.fields[-1], rules, 1, codes[index, 1], scratch) if rules.seats == 2 else 0
            step_match(match, rules, (first, second), *data)
        for seat in range(reports.shape[1]):
            write_report(reports[index, seat], match, rules, seat)


@compiled
def _keys(field: Field, rules: Rules, seat: int, code: int, scratch: Scratch) -> int:
    if code == BUILT_IN:
        return cpu_keys(field.mind, field, rules, scratch)
    if seat < rules.sticky_seats and uniform(field.sticky_luck, 0.0, 1.0) < rules.repeat_probability:
        return field.player.keys
    return int(key_word(code, field.player))
