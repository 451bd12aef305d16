"""BulletML as the interpreter takes it: flat tables, so that a new pattern compiles nothing."""

from enum import IntEnum
from typing import Annotated, NamedTuple

from danmaku_env.compiler.records import Narrow, Record, Rows
from danmaku_env.core.arrays import Ints

MAX_PARAMETERS = 9
MAX_TOPS = 16
MAX_PENDING_VALUES = 32  # within one expression
NO_ACTIONS = -1
LARGEST = 1e9  # every value is held within this, so that it fits a frame count and nothing overflows


class Symbol(IntEnum):
    NUMBER = 0
    PARAMETER = 1
    RANK = 2
    RAND = 3
    NEGATE = 4
    ADD = 5
    SUBTRACT = 6
    MULTIPLY = 7
    DIVIDE = 8


class Token(Record):
    """Expressions are in postfix order."""

    symbol: int
    number: float  # the value, or which parameter


class Mode(IntEnum):
    """The `type` of a direction, a speed or an acceleration."""

    ABSENT = 0
    AIM = 1
    ABSOLUTE = 2
    RELATIVE = 3
    SEQUENCE = 4


class Op(IntEnum):
    """Each comment lists the operands."""

    DIRECTION = 0  # degrees; for the next bullet
    SPEED = 1  # speed; for the next bullet
    FIRE = 2  # the parameters that the bullet's actions read
    WAIT = 3  # frames
    VANISH = 4
    CHANGE_DIRECTION = 5  # term, degrees
    CHANGE_SPEED = 6  # term, speed
    ACCELERATE = 7  # term, x, y
    REPEAT = 8  # times
    CALL = 9  # parameters
    TAIL_CALL = 10  # parameters; in place of the call that it ends, so that endless recursion needs no room
    AGAIN = 11  # the end of a repeat
    RETURN = 12
    NEXT_ACTION = 13  # between two actions of a bullet
    END = 14


class Command(Record):
    op: Narrow
    first_token: Narrow  # these tokens leave the operands, in order
    end_token: Narrow
    mode: Narrow
    y_mode: Narrow  # of an acceleration; `mode` is for x
    target: Narrow  # the command to go to, or a fired bullet's first
    parameters: Narrow  # how many the call that this ends was given
    tint: Narrow  # of a fired bullet: which of the file's labelled bullets it is, or 0


class Program(Record):
    """One BulletML document."""

    top_count: int
    tops: Annotated[Ints, MAX_TOPS]  # the first command of each action whose label begins with "top"


class Code(NamedTuple):
    programs: Rows[Program]
    commands: Rows[Command]
    tokens: Rows[Token]
