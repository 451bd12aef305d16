"""What kills and cancels earn: gauge, combo, spell points and the points that buy attacks."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.sending import send_boss, spend_points
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import BOSS_SPELL_POINTS, FULL_GAUGE

MAX_SPELL_POINTS = 999_990

# Each award is (base, gain for each kill already in the combo, cap).
_FAIRY_SPELL_POINTS = (10, 30, 3_000)
_SPIRIT_SPELL_POINTS = (1_000, 200, 11_000)
_CANCEL_SPELL_POINTS = (0, 10, 1_000)
_KILL_BULLET_POINTS = (30, 3, 60)
_FAIRY_SPIRIT_POINTS = (4, 1, 28)
_FAIRY_EX_POINTS = 4
_SPIRIT_EX_POINTS = 10
_CANCEL_POINTS = 2  # as bullet points, and as spirit points


@compiled
def _award(terms: tuple[int, int, int], combo: int) -> int:
    base, gain, cap = terms
    return min(base + gain * combo, cap)


@compiled
def score_kill(field: Field, rules: Rules, spirit: bool, place: tuple[float, float]) -> None:
    player = field.player
    combo = player.combo
    field.tally.kills += 1
    earn_gauge(field, rules.kill_gauge * (1.0 + min(combo, rules.gauge_combo) / rules.gauge_combo))
    player.bullet_points += _award(_KILL_BULLET_POINTS, combo) * rules.bullet_point_factor
    player.spirit_points += 0 if spirit else _award(_FAIRY_SPIRIT_POINTS, combo)
    player.ex_points += _SPIRIT_EX_POINTS if spirit else _FAIRY_EX_POINTS
    player.combo += 1
    points = _award(_SPIRIT_SPELL_POINTS if spirit else _FAIRY_SPELL_POINTS, combo)
    earn_spell_points(field, rules, _ranked(field, points), rules.kill_combo_frames)
    spend_points(field, rules, place)


@compiled
def score_cancel(field: Field, rules: Rules, place: tuple[float, float]) -> None:
    player = field.player
    field.tally.cancels += 1
    earn_gauge(field, rules.cancel_gauge)
    player.bullet_points += _CANCEL_POINTS * rules.bullet_point_factor
    player.spirit_points += _CANCEL_POINTS
    points = _award(_CANCEL_SPELL_POINTS, player.combo)
    earn_spell_points(field, rules, _ranked(field, points), rules.cancel_combo_frames)
    spend_points(field, rules, place)


@compiled
def _ranked(field: Field, points: int) -> int:
    return points * (10 + field.rank) // 10


@compiled
def earn_gauge(field: Field, amount: float) -> None:
    gauge = min(field.player.gauge + amount, FULL_GAUGE)
    field.tally.gauge_earned += gauge - field.player.gauge
    field.player.gauge = gauge


@compiled
def earn_spell_points(field: Field, rules: Rules, points: int, combo_frames: int) -> None:
    """Add spell points and keep the combo alive. Passing a threshold sends a boss."""
    player = field.player
    before = player.spell_points
    player.spell_points = min(before + points, MAX_SPELL_POINTS)
    player.combo_frames = max(player.combo_frames, combo_frames + rules.spell_point_frames)
    field.tally.score += points
    for threshold in BOSS_SPELL_POINTS:
        if before < threshold <= player.spell_points:
            send_boss(field, rules)


@compiled
def age_combo(field: Field, rules: Rules) -> None:
    player = field.player
    if player.combo_frames > 0:
        player.combo_frames -= 1
        if player.combo_frames <= rules.spell_point_frames:
            player.combo = 0
        if player.combo_frames == 0:
            player.spell_points = 0
