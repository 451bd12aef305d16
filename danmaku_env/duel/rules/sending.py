"""Putting attacks in transit to the other field."""

from danmaku_env.compiler.jit import compiled
from danmaku_env.core.streams import below, uniform
from danmaku_env.duel.pools import has_room
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.state import Field
from danmaku_env.shooter.kinds import PLAYER_MAX_X, ParcelKind

LANDING_DEPTH = 128.0  # px from the top in which attacks arrive
CASTER_MAX_X = 80.0
CASTER_MIN_Y = 64.0
_KEPT_FOR_CARDS = 8  # slots that a flood of pellets cannot take from cards and bosses
_LEAST_COST = 1.0


@compiled
def send(field: Field, rules: Rules, kind: int, detail: int, place: tuple[float, float]) -> None:
    parcels, rng = field.sent, field.rng
    cast = kind >= ParcelKind.CARD.value
    if not has_room(field, parcels.count, len(parcels.rows) - (0 if cast else _KEPT_FOR_CARDS)):
        return
    field.tally.sent[kind] += 1
    parcel = parcels.rows[parcels.count]
    parcels.count += 1
    parcel.kind, parcel.detail, parcel.departure_frame = kind, detail, field.frame
    parcel.from_x, parcel.from_y = place
    if cast:
        transit = rules.card_transit_frames
        parcel.x = uniform(rng, -CASTER_MAX_X, CASTER_MAX_X)
        parcel.y = uniform(rng, CASTER_MIN_Y, LANDING_DEPTH)
    else:
        transit = rules.least_transit_frames
        transit += below(rng, rules.most_transit_frames - transit + 1)
        parcel.x = uniform(rng, -PLAYER_MAX_X, PLAYER_MAX_X)
        parcel.y = uniform(rng, 0.0, LANDING_DEPTH)
    parcel.arrival_frame = field.frame + transit
    parcels.next_arrival_frame = min(parcels.next_arrival_frame, parcel.arrival_frame)


@compiled
def spend_points(field: Field, rules: Rules, place: tuple[float, float]) -> None:
    """Send every pellet, spirit and EX attack that the player's points pay for."""
    player, rank = field.player, field.rank
    traits = rules.characters[field.character]
    cost = rules.pellet_cost - rules.pellet_cost_per_rank * rank
    player.bullet_points = _buy(field, rules, ParcelKind.PELLET.value, player.bullet_points, cost, place)
    cost = rules.spirit_cost - rules.spirit_cost_per_rank * rank
    player.spirit_points = _buy(field, rules, ParcelKind.SPIRIT.value, player.spirit_points, cost, place)
    cost = (traits.ex_cost - traits.ex_cost_per_rank * rank) * rules.ex_cost_factor
    player.ex_points = _buy(field, rules, ParcelKind.EX.value, player.ex_points, cost, place)


@compiled
def _buy(
    field: Field, rules: Rules, kind: int, points: float, cost: float, place: tuple[float, float]
) -> float:
    """Gives the points that are left."""
    cost = max(cost, _LEAST_COST)
    while points >= cost:
        points -= cost
        send(field, rules, kind, 0, place)
    return points


@compiled
def return_pellet(field: Field, rules: Rules, returns: int, place: tuple[float, float]) -> None:
    heavy = returns >= 2 and uniform(field.rng, 0.0, 1.0) < rules.heavy_share
    send(field, rules, ParcelKind.HEAVY.value if heavy else ParcelKind.PELLET.value, returns, place)


@compiled
def send_card(field: Field, rules: Rules, charge_level: int) -> None:
    """C2 and C3 take alternate patterns of the character's deck, and move on through a longer one."""
    player, deck = field.player, rules.decks[field.character]
    pattern = deck.patterns[(2 * player.cards_sent + charge_level - 2) % deck.count]
    player.cards_sent += 1
    send(field, rules, ParcelKind.CARD.value, pattern, (player.x, player.y))


@compiled
def send_boss(field: Field, rules: Rules) -> None:
    """Send a boss, and dismiss the one on the sender's own field."""
    if field.boss.id != 0 and not field.boss.dismissed:
        field.boss.dismissed = True
        field.tally.bosses_reversed += 1
    send(field, rules, ParcelKind.BOSS.value, 0, (field.player.x, field.player.y))
