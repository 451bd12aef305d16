"""Survival's director. It sends from the second field, as an opponent would, at a rising pressure."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.streams import below, uniform
from danmaku_env.duel.pools import remove_row
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.sending import send
from danmaku_env.duel.state import Field, Match
from danmaku_env.shooter.kinds import MAX_LEVEL, ParcelKind

_SOURCE = (0.0, 0.0)
_JITTER = 0.3  # share by which a wait may be longer or shorter


@compiled
def start_director(match: Match, rules: Rules) -> None:
    """Attacks begin at once in a match that starts late."""
    director, frame = match.director, match.fields[0].frame
    start, pressure = max(rules.first_attack_frame, frame), _pressure(rules, frame)
    director.pellet_frame = director.card_frame = start
    director.spirit_frame = start + rules.director_spirit_frames / pressure
    director.ex_frame = start + rules.director_ex_frames / pressure
    director.boss_frame = start + rules.director_boss_frames / pressure
    _keep_pace(match, rules)


@compiled
def _keep_pace(match: Match, rules: Rules) -> None:
    field, sender = match.fields[0], match.fields[1]
    sender.frame = field.frame
    field.speed_scale = _growth(field.frame, rules.director_speed_frames)
    level = min(rules.start_card_level + field.frame // rules.director_level_frames, MAX_LEVEL)
    sender.player.card_level = sender.player.boss_level = level


@compiled
def direct(match: Match, rules: Rules) -> None:
    director, field, sender = match.director, match.fields[0], match.fields[1]
    frame = field.frame
    _keep_pace(match, rules)
    if frame >= director.pellet_frame:
        director.pellet_frame += _send(sender, rules, ParcelKind.PELLET.value, rules.director_pellet_frames)
    if frame >= director.spirit_frame:
        director.spirit_frame += _send(sender, rules, ParcelKind.SPIRIT.value, rules.director_spirit_frames)
    if frame >= director.ex_frame:
        director.ex_frame += _send(sender, rules, ParcelKind.EX.value, rules.director_ex_frames)
    if frame >= director.card_frame:
        director.card_frame += _send(sender, rules, ParcelKind.CARD.value, rules.director_card_frames)
    if frame >= director.boss_frame:
        director.boss_frame += _send(sender, rules, ParcelKind.BOSS.value, rules.director_boss_frames)
    while field.sent.count > 0:  # there is nobody to receive the player's attacks
        remove_row(field.sent, field.sent.count - 1)


@compiled
def _growth(frame: int, doubling_frame: int) -> float:
    """Slow at first, which tells weak agents apart, and then fast enough to end the best."""
    progress = frame / doubling_frame
    return 1.0 + progress * progress


@compiled
def _pressure(rules: Rules, frame: int) -> float:
    return rules.start_pressure * _growth(frame, rules.pressure_frames)


@compiled
def _send(sender: Field, rules: Rules, kind: int, usual_wait: int) -> float:
    """Send one attack. Gives the frames until the next of its kind."""
    detail = below(sender.rng, rules.pattern_count) if kind == ParcelKind.CARD.value else 0
    send(sender, rules, kind, detail, _SOURCE)
    return usual_wait / _pressure(rules, sender.frame) * uniform(sender.rng, 1.0 - _JITTER, 1.0 + _JITTER)
