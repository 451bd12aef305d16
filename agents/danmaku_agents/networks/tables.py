"""The move network's fixed numbers. Its torch and NumPy forms and the Lua export share them."""

import numpy as np

from danmaku_env.core.arrays import Singles
from danmaku_env.core.keys import HEADING_X, HEADING_Y, MOVE_KEYS, SLOW
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT, PLAYER_MAX_X, PLAYER_MAX_Y

MOVES = len(MOVE_KEYS)
HORIZONS = (CLEARANCE.stop - CLEARANCE.start) // MOVES
FAST, SLOWED = (FEATURE_NAMES.index(f"player.speed_{name}") for name in ("fast", "slow"))
# Of the keys vector, which human limits add: the way to the landing place (2), the frames of hold left, the
# delay, and the last word sent (heading, slow, shot, bomb). Without limits they read as 0.
KEYS_READ = 9
LAST_SENT = slice(4, 7)
KEYS_SCALE = 144.0  # px

# These have the shape (rows, moves or 1, 1), to stand beside a batch.
HEADINGS = np.array([HEADING_X[MOVE_KEYS], HEADING_Y[MOVE_KEYS]], np.float32)[..., None]
KINDS = np.array([MOVE_KEYS == 0, MOVE_KEYS & SLOW > 0, HEADINGS.prod(axis=0)[:, 0] != 0], np.float32)[
    ..., None
]
AS_SENT = np.concatenate([HEADINGS, KINDS[1:2]])
HALF_FIELD = np.array([HALF_WIDTH, HEIGHT / 2], np.float32)[:, None, None]
WALLS = np.array([PLAYER_MAX_X, PLAYER_MAX_Y - HEIGHT / 2], np.float32)[:, None, None]  # px from the middle

WALL_RANGE = 8.0  # px from a wall at which it reads as a half, and within which it slows a move
MOVE_INPUTS = 5 + len(KINDS)  # what a move knows of itself
MOVE_WIDTH = 16  # of the layers that the moves share
SCORE_GAIN = 4.0  # so that the few weights which all moves share learn faster than the rest
HEAD_GAIN = 0.25

# The rows that are read of each table of `entities`.
NEAREST = {"bullets": 24, "enemies": 2, "ex_attacks": 2}
OBJECT_UNIT = 16.0  # px
# From `entities` to units of 16 px and of 2 px a frame: x, y, vx, vy, and half the shorter side.
OBJECT_SCALE = np.array([28, 28, 4, 4, 4], np.float32)[:, None, None]
FAR = 100.0  # added to the distance of an empty row
# How fast a unit's weights of position, relative velocity and move learn, and its bias. A pixel decides a
# hit, so Adam's usual steps would blur it.
UNIT_GAINS = np.array([0.03, 1.0, 0.03, 0.1], np.float32)
RAMP, SHARPNESS = 1.25, 48.0


def _neighbours() -> Singles:
    """Moves by moves: the mean over the others, weighted by how alike their velocities are."""
    velocities = (HEADINGS * (4 - 2 * KINDS[1]))[..., 0].T.astype(np.float64)
    weights = np.exp(-np.linalg.norm(velocities[:, None] - velocities, axis=-1)) * (1 - np.eye(MOVES))
    return np.asarray(np.rint(256 * weights / weights.sum(axis=1, keepdims=True)) / 256, np.float32)


NEIGHBOURS = _neighbours()
