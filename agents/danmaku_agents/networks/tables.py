"""The move network's fixed numbers."""

import numpy as np

from danmaku_env.core.arrays import Singles
from danmaku_env.core.keys import HEADING_X, HEADING_Y, MOVE_KEYS, SLOW
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT, PLAYER_MAX_X, PLAYER_MAX_Y

MOVES = len(MOVE_KEYS)
HORIZONS = (CLEARANCE.stop - CLEARANCE.start) // MOVES
OPPONENT = FEATURE_NAMES.index("opponent.x")  # the first of its features
# For each move, where its speed is among the player's features.
SPEEDS = np.where(
    MOVE_KEYS & SLOW, *(FEATURE_NAMES.index(f"player.speed_{name}") for name in ("slow", "fast"))
)
# Of the keys vector, which human limits add: the way to the landing place (2), the frames of hold left, the
# delay, and the last word sent (heading, slow, shot, bomb). Without limits they read as 0.
KEYS_READ = 9
DELAY, LAST_SENT = 3, slice(4, 7)
KEYS_SCALE = 144.0  # px

# These have the shape (rows, moves or 1, 1), to stand beside a batch.
HEADINGS = np.array([HEADING_X[MOVE_KEYS], HEADING_Y[MOVE_KEYS]], np.float32)[..., None]
_IS_DIAGONAL = HEADINGS.prod(axis=0)[:, 0] != 0
KINDS = np.array([MOVE_KEYS == 0, MOVE_KEYS & SLOW > 0, _IS_DIAGONAL], np.float32)[..., None]
AS_SENT = np.concatenate([HEADINGS, KINDS[1:2]])
HALF_FIELD = np.array([HALF_WIDTH, HEIGHT / 2], np.float32)[:, None, None]
WALLS = np.array([PLAYER_MAX_X, PLAYER_MAX_Y - HEIGHT / 2], np.float32)[:, None, None]  # px from the middle


def _neighbours() -> Singles:
    """Moves by moves: the mean over the others, weighted by how alike their velocities are."""
    velocities = (HEADINGS * (4 - 2 * KINDS[1]))[..., 0].T.astype(np.float64)
    weights = np.exp(-np.linalg.norm(velocities[:, None] - velocities, axis=-1)) * (1 - np.eye(MOVES))
    return np.asarray(np.rint(256 * weights / weights.sum(axis=1, keepdims=True)) / 256, np.float32)


NEIGHBOURS = _neighbours()
