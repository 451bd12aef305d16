"""The interpreter's state. A game's field extends `Machine`, so that it is part of the match."""

import functools
import math
from typing import Annotated, Any, get_args, get_type_hints

import numpy as np
from numpy.typing import NDArray

from danmaku_env.bulletml.code import MAX_PARAMETERS, MAX_PENDING_VALUES
from danmaku_env.compiler.records import Aligned, Narrow, Record, Rows
from danmaku_env.core.arrays import Bytes, Floats
from danmaku_env.core.streams import Stream

BULLET_SLOTS = 1024
RUNNER_SLOTS = 480
CELL_SLOTS = 1792
EMITTER_SLOTS = 16
TINTS = 8

NONE = -1  # in place of a slot or a command
NEVER = 2**31 - 1  # in place of a frame
UNSET = math.inf  # in place of a direction or a speed

# A motion has four quantities. The last two are the vector that `accel` changes.
DIRECTION, SPEED, DRIFT_X, DRIFT_Y = range(4)
QUANTITIES = 4

Narrows = NDArray[np.int32]
Shorts = NDArray[np.int16]


class Bullets(Aligned):
    count: int
    side: float  # of every bullet; the host sets these two
    kind: int
    x: Annotated[Floats, BULLET_SLOTS]
    y: Annotated[Floats, BULLET_SLOTS]
    vx: Annotated[Floats, BULLET_SLOTS]  # px a frame
    vy: Annotated[Floats, BULLET_SLOTS]
    id: Annotated[Narrows, BULLET_SLOTS]  # rises in order of birth
    runner: Annotated[Shorts, BULLET_SLOTS]  # NONE for a bullet that just flies on
    mark: Annotated[Bytes, BULLET_SLOTS]  # its tint, plus TINTS times the source that its emitter had


class Runner(Record):
    """An action at work: a bullet's, or one of an emitter's top actions."""

    command: Narrow  # the next one, or NONE after the last
    clock: Narrow  # the frame for which it is due
    stack: Narrow  # the top cell
    scope: Narrow  # the cell of $1, with the other parameters below it
    last_direction: float  # what `sequence` goes on from, or UNSET
    last_speed: float


class Runners(Aligned):
    """In order of birth. What every frame reads is in columns, so a waiting runner's row is left alone."""

    count: int
    finished: int  # among `count`, until they are packed away
    wake_frame: Annotated[Narrows, RUNNER_SLOTS]  # NEVER once it has finished
    bullet: Annotated[Shorts, RUNNER_SLOTS]  # the slot, or NONE for a top action
    emitter: Annotated[Bytes, RUNNER_SLOTS]  # where it began, for a bullet too
    rows: Annotated[Rows[Runner], RUNNER_SLOTS]


class Motions(Aligned):
    """Each quantity of each runner, where `entry_of` says. It goes evenly to its goal, and stays there."""

    count: int
    end_frame: Annotated[Narrows, QUANTITIES * RUNNER_SLOTS]  # the last in which it changes
    goal: Annotated[Floats, QUANTITIES * RUNNER_SLOTS]
    rate: Annotated[Floats, QUANTITIES * RUNNER_SLOTS]  # a frame


class Cells(Aligned):
    """The runners' stacks, as linked lists in one pool: most need a cell or two, and a few need hundreds."""

    count: int  # those that were ever used
    free: int  # the list of those that were given back
    value: Annotated[Floats, CELL_SLOTS]  # a parameter, a repeat's rounds left, or a caller's place
    below: Annotated[NDArray[np.uint16], CELL_SLOTS]  # 0 ends a list; cell 0 is never used


class Emitter(Record):
    x: float
    y: float
    vx: float  # px a frame
    vy: float
    motion: Annotated[Floats, QUANTITIES]
    running: int  # top actions
    vanished: bool
    has_fired: bool
    mark: int  # for its bullets; the host sets it


class Machine(Aligned):
    # The host sets these.
    pattern_rank: float  # what $rank gives
    fixed_rand: float  # what $rand gives, or UNSET to draw from `rng`
    scale: float  # px for each of BulletML's units
    target_x: float
    target_y: float
    clear_radius: float  # px around the target in which no bullet is born
    rng: Stream

    frame: int
    births: int
    dropped: int  # bullets with no room, actions cut short, and divisions by zero
    zero_divisions: int  # among those
    fuel: int  # commands and tokens left to this frame
    emitter_count: int
    operands: Annotated[Floats, MAX_PARAMETERS + MAX_PENDING_VALUES]
    emitters: Annotated[Rows[Emitter], EMITTER_SLOTS]
    runners: Runners
    motions: Motions
    cells: Cells
    bullets: Bullets


_ROOMY_SLOTS = {Bullets: 8192, Runners: 8192, Motions: QUANTITIES * 8192, Cells: 2**16}


@functools.cache
def roomy(record: Any) -> Any:
    """The record with larger pools, however deep they lie: for where it matters that nothing is dropped."""
    if not (isinstance(record, type) and issubclass(record, Aligned)):
        return record
    members = {name: roomy(hint) for name, hint in get_type_hints(record, include_extras=True).items()}
    if record in _ROOMY_SLOTS:
        columns = {name: get_args(hint)[0] for name, hint in members.items() if get_args(hint)}
        members |= {name: Annotated[kind, _ROOMY_SLOTS[record]] for name, kind in columns.items()}
    return type(f"Roomy{record.__name__}", (record,), {"__annotations__": members})
