"""A Barrage match, and the tables that direct it.

The field has the names of a Survival field, so that views, observations and agents read both alike.
"""

from typing import Annotated, NamedTuple

from danmaku_env.bulletml.code import MAX_PARAMETERS, Code
from danmaku_env.bulletml.state import EMITTER_SLOTS, Machine
from danmaku_env.compiler.records import Aligned, Record, Rows
from danmaku_env.core.arrays import Floats, Ints
from danmaku_env.core.streams import Stream
from danmaku_env.shooter import rewards
from danmaku_env.shooter.state import records as shooter

EPISODE_FRAMES = 1200  # by which the pressure has reached its top
PHRASE_FRAMES = 210  # for which an emitter runs one generated program
REST_FRAMES = 30  # between two programs, in which it glides to its next place

_UNUSED = 1  # rows; a pool cannot have none
_VECTOR = 8  # the least length of a column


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
    grade: Annotated[Ints, EMITTER_SLOTS]
    hit_points: Annotated[Ints, EMITTER_SLOTS]


class NoShots(Aligned):
    count: int
    x: Annotated[Floats, _VECTOR]
    y: Annotated[Floats, _VECTOR]
    vx: Annotated[Floats, _VECTOR]
    vy: Annotated[Floats, _VECTOR]
    side: Annotated[Floats, _VECTOR]
    kind: Annotated[Ints, _VECTOR]


class NoAttacks(Record):
    count: int
    rows: Annotated[Rows[shooter.Attack], _UNUSED]


class NoItems(Record):
    count: int
    rows: Annotated[Rows[shooter.Item], _UNUSED]


class NoBlasts(Record):
    count: int
    rows: Annotated[Rows[shooter.Blast], _UNUSED]


class NoParcels(Record):
    count: int
    rows: Annotated[Rows[shooter.Parcel], _UNUSED]


class Phrase(Record):
    """One run of a program by one emitter."""

    program: int
    tint: int
    x: float
    y: float
    parameters: Annotated[Floats, MAX_PARAMETERS]


class Cue(Record):
    """Where an emitter is in its round of gliding and firing."""

    due_frame: int  # when its glide or its generated phrase ends
    luck: Stream
    phrase: Phrase
    firing: bool


class _Survivor(Aligned):
    character: int
    outcome: int
    rank: int  # from 0 to 22, as in Survival
    level: int
    player: shooter.Player
    mark: shooter.Mark
    tally: shooter.Tally
    ring: shooter.Ring
    boss: shooter.Guest
    sticky_luck: Stream
    mind: shooter.Mind
    shots: NoShots
    lasers: NoAttacks
    ex_attacks: NoAttacks
    items: NoItems
    blasts: NoBlasts
    sent: NoParcels
    enemies: Enemies


class Field(Machine, _Survivor):
    last_entry_frame: int
    cues: Annotated[Rows[Cue], EMITTER_SLOTS]


class Match(Aligned):
    playing: bool
    seed: int
    frame: int
    rounds_finished: int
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
    fixed_place: bool  # for a preview: every phrase starts at x, y
    x: float
    y: float


class KnobRow(Record):
    low: float
    high: float
    gain: float
    whole: bool
    signed: bool


class Knobs(Record):
    count: int
    rows: Annotated[Rows[KnobRow], MAX_PARAMETERS]


class Family(Record):
    first_program: int
    programs: int


class Library(NamedTuple):
    """The sentry's program comes first, then those of the families or of the files."""

    plans: Rows[Plan]  # just one
    families: Rows[Family]
    knobs: Rows[Knobs]  # by program
    code: Code
