"""A Barrage match, and the tables that direct it."""

from typing import Annotated, NamedTuple

from danmaku_env.bulletml.code import MAX_PARAMETERS, Code
from danmaku_env.bulletml.state import EMITTER_SLOTS, Machine
from danmaku_env.compiler.records import Aligned, Record, Rows
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.streams import Stream
from danmaku_env.shooter import rewards
from danmaku_env.shooter import state as shooter

EPISODE_FRAMES = 1200  # by which the pressure has reached its top
ATTACK_FRAMES = 210  # for which an emitter runs one generated program
REST_FRAMES = 30  # between two programs, in which it glides to its next place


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
    parameters: Annotated[Floats, MAX_PARAMETERS]


class Schedule(Record):
    """Where an emitter is in its round of gliding and firing."""

    due_frame: int  # when its glide or its generated attack ends
    rng: Stream
    attack: Attack
    firing: bool


class Field(Machine, shooter.Field):
    level: int
    enemies: Enemies
    last_entry_frame: int
    schedules: Annotated[Rows[Schedule], EMITTER_SLOTS]


class Match(shooter.Match):
    fields: Annotated[Rows[Field], 1]


class Report(rewards.Report):
    level: int
    dropped: int


class Plan(Record):
    """The keywords, as the director reads them."""

    start_level: int
    level_count: int
    test_split: bool
    file_count: int  # 0 for generated levels
    first_rank: float
    last_rank: float
    emitter_count: int  # at most
    entry_frames: Annotated[Ints, EMITTER_SLOTS]  # in a generated level, in rising order
    first_quota: float  # of bullets, with files
    last_quota: float
    has_sentry: bool  # as the first emitter
    fixed_place: bool  # for a preview: every attack starts at x, y
    x: float
    y: float


class RangeRow(Record):
    low: float
    high: float
    gain: float
    whole: bool
    signed: bool


class ParameterRanges(Record):
    count: int
    rows: Annotated[Rows[RangeRow], MAX_PARAMETERS]


class Family(Record):
    first_program: int
    programs: int


class Library(NamedTuple):
    """The sentry's program comes first, then those of the families or of the files."""

    plans: Rows[Plan]  # just one
    families: Rows[Family]
    ranges: Rows[ParameterRanges]  # by program
    code: Code
