"""The interpreter's state. A game's field extends `Machine`, so that it is part of the match."""

import math
from typing import Annotated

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
    """Live bullets are at the front, and zeros behind them."""

    count: int
    x: Annotated[Floats, BULLET_SLOTS]
    y: Annotated[Floats, BULLET_SLOTS]
    vx: Annotated[Floats, BULLET_SLOTS]  # px a frame
    vy: Annotated[Floats, BULLET_SLOTS]
    side: Annotated[Floats, BULLET_SLOTS]
    id: Annotated[Narrows, BULLET_SLOTS]  # rises in order of birth
    runner: Annotated[Shorts, BULLET_SLOTS]  # NONE for a bullet that just flies on
    kind: Annotated[Bytes, BULLET_SLOTS]
    tint: Annotated[Bytes, BULLET_SLOTS]


class Runner(Record):
    """An action at work: a bullet's, or one of an emitter's top actions."""

    command: Narrow  # the next one, or NONE after the last
    clock: Narrow  # the frame for which it is due
    bullet: Narrow  # the slot, or NONE for a top action
    emitter: Narrow  # where it began, for a bullet too
    stack: Narrow  # the top cell
    scope: Narrow  # the cell of $1, with the other parameters below it
    last_direction: float  # what `sequence` goes on from, or UNSET
    last_speed: float


class Motions(Aligned):
    """Each quantity of each runner, where `entry_of` says. A free slot's values and end frames are 0."""

    value: Annotated[Floats, QUANTITIES * RUNNER_SLOTS]
    goal: Annotated[Floats, QUANTITIES * RUNNER_SLOTS]
    rate: Annotated[Floats, QUANTITIES * RUNNER_SLOTS]  # a frame
    end_frame: Annotated[Narrows, QUANTITIES * RUNNER_SLOTS]  # the last in which it changes


class Emitter(Record):
    x: float
    y: float
    vx: float  # px a frame
    vy: float
    motion: Annotated[Floats, QUANTITIES]
    running: int  # top actions
    vanished: bool
    tint: int


class Machine(Aligned):
    # The host sets these.
    pattern_rank: float  # what $rank gives
    fixed_rand: float  # what $rand gives, or UNSET to draw from `luck`
    scale: float  # px for each of BulletML's units
    target_x: float
    target_y: float
    clear_radius: float  # px around the target in which no bullet is born
    bullet_side: float
    bullet_kind: int
    luck: Stream

    frame: int
    births: int
    dropped: int  # bullets with no room, actions cut short, and divisions by zero
    fuel: int  # commands and tokens left to this frame
    runner_count: int
    finished_runners: int  # among `runner_count`, until they are packed away
    cells_used: int
    free_cell: int
    emitter_count: int
    operands: Annotated[Floats, MAX_PARAMETERS + MAX_PENDING_VALUES]
    emitters: Annotated[Rows[Emitter], EMITTER_SLOTS]
    wake_frames: Annotated[Narrows, RUNNER_SLOTS]  # apart, so that a waiting runner's memory is left alone
    runners: Annotated[Rows[Runner], RUNNER_SLOTS]  # in order of birth
    motions: Motions
    # The runners' stacks are linked lists in one pool, since most need a cell or two and a few need hundreds.
    cell_values: Annotated[Floats, CELL_SLOTS]  # a parameter, a repeat's rounds left, or a caller's place
    cells_below: Annotated[Shorts, CELL_SLOTS]  # 0 ends a list; cell 0 is never used
    bullets: Bullets
