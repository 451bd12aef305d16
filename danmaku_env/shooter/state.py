"""The records that the shooters share. A game extends Field, Match and Rules with its own members."""

from typing import Annotated, Any, Protocol

from danmaku_env.compiler.jit import compiled
from danmaku_env.compiler.records import Aligned, Record, Rows
from danmaku_env.core.arrays import Bytes, Floats, Ints
from danmaku_env.core.streams import Stream
from danmaku_env.shooter.figures import Figures
from danmaku_env.shooter.kinds import Character, ItemKind, ParcelKind

MAX_ACTION_DELAY = 30
SCRATCH_SLOTS = 1088  # in working memory: more than any game has of bullets and lasers together


class Squares(Protocol):
    """A pool of moving squares. `side` and `kind` are columns, or one number where all slots are alike."""

    count: int
    x: Floats
    y: Floats
    vx: Floats  # px a frame
    vy: Floats
    side: Any
    kind: Any


class Player(Record):
    x: float
    y: float
    keys: int  # in effect in the last frame
    sent_keys: int  # the last that were sent, which differ under an action delay
    hold_frames: int  # for which the move that is sent cannot change
    life: int
    next_damage: int
    last_hit_frame: int
    safe_frames: int
    knockback_frames: int
    knockback_vx: float
    knockback_vy: float
    speed_factor: float
    zone_radius: float
    gauge: float
    charge: float
    held_frames: int  # for which the shot key has been down
    capped_frames: int  # for which the charge has stood at the gauge
    burst_frames: int
    reload_frames: int
    combo: int
    combo_frames: int  # until the spell points reset; the combo itself ends a little sooner
    spell_points: int
    bullet_points: float
    spirit_points: float
    ex_points: float
    card_level: int
    boss_level: int
    cards_sent: int


class Tally(Record):
    """Totals since the match began. These are the game's `statistics`."""

    hits: int
    hits_with_bomb: int  # taken while the gauge would have paid for one
    kills: int
    gauge_earned: float
    gauge_spent: float
    round_wins: int
    invulnerable_frames: int
    bullet_frames: int  # live bullets, summed over frames
    score: int
    volleys: int
    cancels: int
    c1: int
    c2: int
    c3: int
    c4: int
    bombs: int
    forced_releases: int
    ring_clears: int
    spirits_activated: int
    spirits_burst: int
    spirits_killed: int
    bosses_killed: int
    bosses_reversed: int
    bosses_outlasted: int
    visitors_killed: int
    slowed_frames: int
    dropped: int  # spawns that found their pool full
    items: Annotated[Ints, len(ItemKind)]
    sent: Annotated[Ints, len(ParcelKind)]


class Mark(Record):
    """The tally as the learner's step began, from which rewards are counted."""

    frame: int
    hits: int
    kills: int
    gauge_earned: float
    gauge_spent: float
    round_wins: int


class CpuState(Record):
    rng: Stream
    charge_level: int  # the next charge attack that it means to fire


class Field(Aligned):
    """One player's side of a match."""

    frame: int  # of this round
    character: int
    outcome: int  # an Outcome, for this side
    rank: int  # from 0 to 22
    fire_mode: int  # what an action set going that takes several steps
    player: Player
    mark: Mark
    tally: Tally
    sticky_rng: Stream  # apart from the rest, so that a replay of the applied keys needs none of it
    cpu_state: CpuState
    pending_keys: Annotated[Bytes, MAX_ACTION_DELAY]  # sent, and not yet in effect; the oldest first
    enemies: Any  # Squares, with an `id` column
    bullets: Any


class Match(Aligned):
    playing: bool
    seed: int
    frame: int  # over all rounds
    rounds_finished: int
    fields: Rows[Any]


class CharacterTraits(Record):
    speed_fast: float
    speed_slow: float
    charge_speed: float
    ex_cost: float
    ex_cost_per_rank: float
    zone_radius: float
    zone_ahead: float  # px from the player up to the zone's centre
    strong_count: int
    strong_spread: float  # radians from one strong shot to the next
    strong_speed: float
    strong_side: float
    strong_damage: int  # a frame


CHARACTER_TRAITS = {
    Character.ORB: (4.0, 2.0, 4.0, 140, 5.0, 96, 0, 4, 0.22, 8.0, 20, 6),
    Character.LASER: (5.0, 3.0, 3.3, 120, 3.0, 64, 96, 1, 0.0, 14.0, 40, 30),
    Character.KNIFE: (4.0, 2.25, 3.6, 90, 2.0, 80, 56, 5, 0.07, 12.0, 12, 8),
    Character.ICICLE: (4.5, 2.25, 2.9, 25, 0.5, 88, 24, 9, 0.35, 7.0, 14, 5),
    Character.GALE: (5.5, 3.5, 4.0, 100, 4.0, 72, 40, 2, 0.12, 16.0, 28, 14),
    Character.MIST: (3.5, 2.0, 2.8, 140, 5.0, 120, 0, 1, 0.0, 3.0, 88, 4),
}


class Weights(Record):
    alive: float
    win: float
    hit: float
    opponent_hit: float
    kill: float
    gauge: float


class Rules(Figures):
    """A game's configuration. It is a record, so that changing it compiles nothing."""

    seats: int
    max_frames: int
    rounds_to_win: int
    action_delay: int
    action_hold: int
    repeat_probability: float
    sticky_seats: int  # how many seats, from the first, repeat keys by chance
    weights: Weights
    characters: Annotated[Rows[CharacterTraits], len(Character)]


@compiled
def other_field(match: Match, seat: int) -> Any:
    """In a match with one field, that is the field itself."""
    return match.fields[len(match.fields) - 1 - seat]
