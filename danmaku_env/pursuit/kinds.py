"""Pursuit's public names: the seats, the kinds of prey and the row that describes a unit."""

from enum import IntEnum

from danmaku_env.compiler.records import Record

HUNTER, PREY, SWEEPER = range(3)
SEATS = ("hunter", "prey", "sweeper")
NOBODY = -1  # in place of a unit or a seat


class Behaviour(IntEnum):
    """What the game's own prey do."""

    STILL = 0
    WANDER = 1
    FLEE = 2
    GUARD = 3


class Unit(Record):
    seat: int  # HUNTER, PREY or SWEEPER
    x: int  # the column, from 0
    y: int  # the row, from 0 at the top
    alive: bool  # False once it is caught or out of hit points
    hit_points: int
    full_hit_points: int
    # Left in the unit's turn. For a unit that waits, what its next turn brings: 0 if it will rest.
    move_points: int
    full_move_points: int
    attack_range: int  # Manhattan; 0 if it does not strike
    can_strike: bool  # it has a range, and has not struck in this turn
