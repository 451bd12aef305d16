"""A Barrage match, and the tables that direct it."""

from typing import Annotated, NamedTuple

from danmaku_env.bulletml.code import MAX_PARAMETERS, Code
from danmaku_env.bulletml.state import EMITTER_SLOTS, Machine, Narrows, roomy
from danmaku_env.compiler.records import Aligned, Record, Rows
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.streams import Stream
from danmaku_env.shooter import rewards
from danmaku_env.shooter import state as shooter

EPISODE_FRAMES = 1200  # by which the pressure has reached its top
ATTACK_FRAMES = 210  # for which an emitter runs one generated program
REST_FRAMES = 30  # between two programs, in which it glides to its next place
MAX_FRAMES = 10**7

SCRIPT_EMITTERS = 12
SCRIPT_ATTACKS = EPISODE_FRAMES // (ATTACK_FRAMES + REST_FRAMES)  # for each emitter
FAMILY_SLOTS = 17
# A bullet's source is the sentry, then each family in turn, or the level's BulletML.
FILE_SOURCE = 1 + FAMILY_SLOTS

NO_PROGRAM = -1
SENTRY_PROGRAM = 0
OWN_PROGRAM = 1  # in a level that has its own BulletML


class Enemies(Aligned):
    """The emitters, as the player meets them: solid, and out of harm's way."""

    count: int
    x: Annotated[Floats, EMITTER_SLOTS]
    y: Annotated[Floats, EMITTER_SLOTS]
    vx: Annotated[Floats, EMITTER_SLOTS]
    vy: Annotated[Floats, EMITTER_SLOTS]
    side: Annotated[Floats, EMITTER_SLOTS]
    id: Annotated[Ints, EMITTER_SLOTS]
    kind: Annotated[Ints, EMITTER_SLOTS]


class Attack(Record):
    """One run of a program by one emitter."""

    program: int
    tint: int
    x: float
    y: float
    parameters: Annotated[Floats, MAX_PARAMETERS]  # at rank 0


class Schedule(Record):
    """Where an emitter is in its round of gliding and firing."""

    due_frame: int  # when its glide or its generated attack ends
    rng: Stream
    attack: Attack
    turn: int  # of its next attack in the script
    firing: bool
    held: bool  # at the field's edge


class Field(Machine, shooter.Field):
    level: int
    enemies: Enemies
    last_entry_frame: int
    attacks_begun: Annotated[Narrows, FILE_SOURCE + 1]  # by source
    schedules: Annotated[Rows[Schedule], EMITTER_SLOTS]


class Script(Record):
    """SCRIPT_ATTACKS rows for each emitter, of which the spare ones have NO_PROGRAM."""

    count: int  # 0 if attacks are drawn as the level goes on
    rows: Annotated[Rows[Attack], SCRIPT_EMITTERS * SCRIPT_ATTACKS]


class Plan(Record):
    """What the director follows: a Level, or the keywords."""

    first_rank: float
    last_rank: float
    # Where the programs start in the library's tables: at 0, unless the level has its own BulletML.
    first_program: int
    first_command: int
    first_token: int
    first_file: int  # lower programs are the generator's, which run for ATTACK_FRAMES
    emitter_count: int  # at most
    draws_files: bool  # every emitter but the sentry runs the level's file, and they enter by the quota
    holds_emitters: bool
    test_split: bool
    is_chosen: bool  # for this match, and not copied from the library
    is_next: bool  # the match has yet to start with it
    entry_frames: Annotated[Ints, EMITTER_SLOTS]  # in rising order
    first_quota: float  # of bullets
    last_quota: float
    start_level: int
    level_count: int
    family_count: int
    first_variants: Annotated[Ints, FAMILY_SLOTS]  # each family's first program
    variant_counts: Annotated[Ints, FAMILY_SLOTS]
    script: Script


class Match(shooter.Match):
    fields: Annotated[Rows[Field], 1]
    plans: Annotated[Rows[Plan], 1]
    level_id: int  # which LevelsInPlay writes before the match starts


class RoomyMatch(Match):
    fields: Annotated[Rows[roomy(Field)], 1]  # type: ignore[valid-type]


class Report(rewards.Report):
    level: int
    level_id: int
    dropped: int


class RangeRow(Record):
    low: float
    high: float
    gain: float
    whole: bool
    signed: bool


class ParameterRanges(Record):
    count: int
    source: int  # of the program
    rows: Annotated[Rows[RangeRow], MAX_PARAMETERS]


class Library(NamedTuple):
    """The sentry's program comes first, then those of the families, and then the files."""

    plans: Rows[Plan]  # just one, for a match whose level was not chosen
    ranges: Rows[ParameterRanges]  # by program
    code: Code
