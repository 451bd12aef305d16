"""One frame of a match, as the list of its phases."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.keys import BOMB, SHOT, SLOW
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.rules.blasts import grow_blasts
from danmaku_env.duel.rules.boss import run_boss
from danmaku_env.duel.rules.bullets import advance_bullets
from danmaku_env.duel.rules.casts import run_casts
from danmaku_env.duel.rules.charge import fire_level, hold_charge, set_off_bomb
from danmaku_env.duel.rules.clocks import tick_clocks
from danmaku_env.duel.rules.delivery import deliver
from danmaku_env.duel.rules.director import direct
from danmaku_env.duel.rules.enemies import advance_enemies
from danmaku_env.duel.rules.ex_attacks import advance_ex_attacks
from danmaku_env.duel.rules.fairies import admit_fairies
from danmaku_env.duel.rules.hits import check_for_hit
from danmaku_env.duel.rules.items import advance_items
from danmaku_env.duel.rules.kills import settle_kills
from danmaku_env.duel.rules.lasers import age_lasers
from danmaku_env.duel.rules.rings import grow_ring
from danmaku_env.duel.rules.rounds import judge
from danmaku_env.duel.rules.scoring import age_combo
from danmaku_env.duel.rules.shots import advance_shots, fire_burst
from danmaku_env.duel.rules.spirits import hold_zone, stir_spirits
from danmaku_env.duel.rules.visitor import run_visitor
from danmaku_env.duel.state import Field, Match
from danmaku_env.shooter.kinds import BOMB_GAUGE
from danmaku_env.shooter.movement import move_player


@compiled
def step_match(match: Match, rules: Rules, keys: tuple[int, int]) -> None:
    match.frame += 1
    for seat in range(rules.seats):
        step_field(match.fields[seat], rules, keys[seat])
    if rules.seats == 1:
        direct(match, rules)
    for seat in range(rules.seats):
        deliver(match.fields[1 - seat], match.fields[seat], rules)
    judge(match, rules)


@compiled
def step_field(field: Field, rules: Rules, keys: int) -> None:
    tick_clocks(field, rules)
    age_combo(field, rules)
    obey_keys(field, rules, keys)
    # Everything moves,
    advance_enemies(field)
    advance_bullets(field, rules)
    advance_ex_attacks(field)
    age_lasers(field)
    advance_items(field, rules)
    # the player's weapons strike before the player can be struck,
    advance_shots(field, rules)
    grow_blasts(field, rules)
    grow_ring(field, rules)
    settle_kills(field, rules)
    check_for_hit(field, rules)
    # and what is new appears last, so that it is on screen for a frame before it can hit.
    stir_spirits(field, rules)
    admit_fairies(field, rules)
    run_boss(field, rules)
    run_visitor(field, rules)
    run_casts(field, rules)
    field.tally.bullet_frames += field.bullets.count + field.lasers.count


@compiled
def obey_keys(field: Field, rules: Rules, keys: int) -> None:
    player = field.player
    held = 0 if player.knockback_frames > 0 else keys
    pressed = held & ~player.keys
    player.keys = keys
    move_player(field, rules, held)
    hold_zone(field, rules, held & SLOW != 0)
    fire_burst(field, rules, pressed & SHOT != 0)
    if pressed & BOMB and player.gauge >= BOMB_GAUGE:
        level = set_off_bomb(field)
    else:
        level = hold_charge(field, rules, held & SHOT != 0)
    if level > 0:
        fire_level(field, rules, level)
