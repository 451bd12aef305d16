"""The 8-bit key word, and the 17 moves that it can express."""

import math

import numpy as np

SHOT = 0x01
BOMB = 0x02
SLOW = 0x04
UP = 0x10
DOWN = 0x20
LEFT = 0x40
RIGHT = 0x80
KEY_WORDS = 256

# In place of a key word: let the game's own player (the shooter's cpu, Pursuit's prey) take this seat.
BUILT_IN = -1

DIRECTIONS = (0, RIGHT, LEFT, DOWN, UP, RIGHT | DOWN, LEFT | DOWN, RIGHT | UP, LEFT | UP)

# Still, eight fast moves, eight slow ones. The first 5 and the first 9 are the smaller move sets.
MOVE_KEYS = np.array([*DIRECTIONS, *(direction | SLOW for direction in DIRECTIONS[1:])], dtype=np.uint8)

_words = np.arange(KEY_WORDS)
_across = np.sign(_words & RIGHT) - np.sign(_words & LEFT)
_down = np.sign(_words & DOWN) - np.sign(_words & UP)
_length = np.where((_across != 0) & (_down != 0), math.sqrt(2.0), 1.0)

# The unit vector of each key word. A move is this times the speed.
HEADING_X = _across / _length
HEADING_Y = _down / _length
