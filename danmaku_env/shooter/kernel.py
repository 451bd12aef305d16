"""The compiled calls that change a batch of matches."""

from typing import Any

from danmaku_env.core.arrays import Ints
from danmaku_env.core.jit import compiled, entry_point
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.records import Rows
from danmaku_env.core.streams import uniform
from danmaku_env.shooter.controls import key_word
from danmaku_env.shooter.observe.clearance import Scratch
from danmaku_env.shooter.observe.features import write_features
from danmaku_env.shooter.opponents.cpu import cpu_keys, wake
from danmaku_env.shooter.rewards import begin_step, write_report
from danmaku_env.shooter.rules.match import step_match
from danmaku_env.shooter.rules.rounds import start_match
from danmaku_env.shooter.state.prefetch import prefetch
from danmaku_env.shooter.state.records import Match
from danmaku_env.shooter.state.rulebook import Rules


@entry_point
def start(matches: Rows[Match], rulebook: Rows[Rules], chosen: Ints, seeds: Ints) -> None:
    """`seeds` has a row for each chosen match, with each seat's seed. The first is also the match's."""
    for index in range(len(chosen)):
        match = matches[chosen[index]]
        start_match(match, rulebook[0], seeds[index, 0])
        for seat in range(2):
            wake(match.fields[seat].mind, seeds[index, seat])


@entry_point
def play(
    matches: Rows[Match],
    rulebook: Rows[Rules],
    scratches: Rows[Scratch],
    codes: Ints,
    frames: int,
    new_step: bool,
    reports: Any,
    features: Any,
) -> None:
    """Play `frames` frames on each seat's action code, then report and observe.

    `reports` and `features` are matches by seats, for as many seats as want them, which may be none.
    Rewards count from the last call that began a `new_step`.
    """
    rules, scratch = rulebook[0], scratches[0]
    for index in range(len(matches)):
        match = matches[index]
        if index + 1 < len(matches):
            for seat in range(rules.seats):
                prefetch(matches[index + 1].fields[seat])
        if new_step:
            begin_step(match, match.fields[0])
            begin_step(match, match.fields[1])
        for _ in range(frames):
            if not match.playing:
                break
            first = _keys(match, rules, 0, codes[index, 0], scratch)
            second = _keys(match, rules, 1, codes[index, 1], scratch) if rules.seats == 2 else 0
            step_match(match, rules, (first, second))
        for seat in range(reports.shape[1]):
            write_report(reports[index, seat], match, rules, seat)
        for seat in range(features.shape[1]):
            write_features(features[index, seat], match, rules, seat, scratch)


@compiled
def _keys(match: Match, rules: Rules, seat: int, code: int, scratch: Scratch) -> int:
    field = match.fields[seat]
    if code == BUILT_IN:
        return cpu_keys(field.mind, field, rules, scratch)
    if seat < rules.sticky_seats and uniform(field.sticky_luck, 0.0, 1.0) < rules.repeat_probability:
        return field.player.keys
    return int(key_word(code, field.player))
