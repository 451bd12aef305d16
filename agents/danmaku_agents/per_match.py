"""State that a Controller keeps for each match of its batch."""

import numpy as np

from danmaku_env.core.arrays import Array, Ints


def cleared(state: Array, matches: Ints) -> Array:
    """`state`, grown along its first axis to hold these matches, with their entries zeroed."""
    missing = int(matches.max(initial=-1)) + 1 - len(state)
    if missing > 0:
        grown = np.zeros((len(state) + missing, *state.shape[1:]), dtype=state.dtype)
        grown[: len(state)] = state
        state = grown
    state[matches] = 0
    return state
