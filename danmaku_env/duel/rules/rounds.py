"""How matches and rounds begin and end."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import wipe
from danmaku_env.core.game import Outcome
from danmaku_env.core.streams import below, seed_stream
from danmaku_env.duel.rulebook import RANDOM_CHARACTER, Rules
from danmaku_env.duel.rules.clocks import skip_clocks
from danmaku_env.duel.rules.director import start_director
from danmaku_env.duel.rules.visitor import skip_visits
from danmaku_env.duel.state import Field, Match
from danmaku_env.shooter.kinds import START_Y, Character

# The purposes of the random streams. The second seat adds 1 to those that are its own.
_FAIRIES, _OWN, _STICKY, _START = 0, 2, 4, 8
_CHARACTERS = len(Character)


@compiled
def start_match(match: Match, rules: Rules, seed: int) -> None:
    earliest, latest = match.earliest_start_frame, match.latest_start_frame
    wipe(match)
    match.earliest_start_frame, match.latest_start_frame = earliest, latest
    match.playing, match.seed = True, seed
    for seat in range(2):
        field = match.fields[seat]
        seed_stream(field.fairy_rng, seed, _FAIRIES)
        seed_stream(field.rng, seed, _OWN + seat)
        seed_stream(field.sticky_rng, seed, _STICKY + seat)
        drawn, chosen = below(field.rng, _CHARACTERS), rules.chosen_characters[seat]
        field.character = drawn if chosen == RANDOM_CHARACTER else chosen
        field.next_id, field.rank, field.speed_scale = -seat, rules.start_rank, 1.0
        _start_round(field, rules, rules.start_gauge)
    seed_stream(match.director.rng, seed, _START)
    skip_clocks(match.fields[0], rules, earliest + below(match.director.rng, latest - earliest + 1))
    match.fields[0].hit_log.round_frame = -match.fields[0].frame
    skip_visits(match.fields[0], rules)
    start_director(match, rules)


@compiled
def _start_round(field: Field, rules: Rules, gauge: float) -> None:
    player = field.player
    player.y, player.speed_factor, player.gauge = START_Y, 1.0, gauge
    player.life, player.next_damage = rules.life, rules.least_damage
    player.card_level = player.boss_level = rules.start_card_level
    field.chain.next_frame, field.next_visit_frame = rules.first_fairy_frame, rules.first_visit_frame


@compiled
def _next_round(field: Field, rules: Rules) -> None:
    player = field.player
    gauge, keyboard = player.gauge, (player.keys, player.sent_keys, player.hold_frames)
    field.hit_log.round_frame += field.frame
    field.frame = field.spirits = field.visits = 0
    field.rank = max(field.rank - rules.round_rank_drop, rules.start_rank)
    wipe(player)
    wipe(field.ring)
    wipe(field.chain)
    wipe(field.boss)
    wipe(field.visitor)
    wipe(field.items)
    wipe(field.blasts)
    wipe(field.casts)
    wipe(field.shots)
    wipe(field.lasers)
    wipe(field.ex_attacks)
    wipe(field.sent)
    wipe(field.enemies)
    wipe(field.bullets)
    player.keys, player.sent_keys, player.hold_frames = keyboard
    _start_round(field, rules, gauge)


@compiled
def judge(match: Match, rules: Rules) -> None:
    """End the round if a player has fallen, and the match if that decides it or time is up."""
    first, second = match.fields[0], match.fields[1]
    if first.player.life == 0 or second.player.life == 0:
        _end_round(match, rules)
    if match.playing and match.frame >= rules.max_frames:
        match.playing = False
        first.outcome = second.outcome = Outcome.TIMEOUT.value


@compiled
def _end_round(match: Match, rules: Rules) -> None:
    """A drawn round counts for both players."""
    first, second = match.fields[0], match.fields[1]
    match.rounds_finished += 1
    first.tally.round_wins += int(second.player.life == 0)
    second.tally.round_wins += int(first.player.life == 0)
    first_won = first.tally.round_wins >= rules.rounds_to_win
    second_won = second.tally.round_wins >= rules.rounds_to_win
    if first_won or second_won:
        match.playing = False
        first.outcome, second.outcome = _outcome(first_won, second_won), _outcome(second_won, first_won)
    else:
        for seat in range(2):
            _next_round(match.fields[seat], rules)


@compiled
def _outcome(won: bool, other_won: bool) -> int:
    if won and other_won:
        return Outcome.DRAW.value
    return Outcome.WIN.value if won else Outcome.LOSS.value
