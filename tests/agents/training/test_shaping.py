import gymnasium as gym
import numpy as np
import pytest

from danmaku_agents.training.shaping import levels_spent, peril, straying
from danmaku_env.core.keys import LEFT, UP
from danmaku_env.shooter.features import CLEARANCE, FEATURE_NAMES


def blank(count):
    return np.zeros((count, len(FEATURE_NAMES)), dtype=np.float32)


def test_peril_is_that_of_the_best_move_and_none_while_safe():
    features = blank(3)
    by_move = np.zeros((3, 17, 4))
    by_move[:, :, 3] = 1
    by_move[1, 5] = [0.1, 0.5, 0.0, 0.0]
    features[:, CLEARANCE] = by_move.reshape(3, -1)
    features[2, FEATURE_NAMES.index("player.safe")] = 1
    assert peril(features).tolist() == [1, 0.25, 0]


def test_only_spending_counts_as_spent():
    before, after = blank(3), blank(3)
    gauge = FEATURE_NAMES.index("player.gauge")
    before[:, gauge], after[:, gauge] = [0.75, 0.25, 1.0], [0.25, 0.5, 0.25]
    assert levels_spent(before, after, ended=np.array([False, False, True])) == pytest.approx([2, 0, 0])


def test_straying_is_the_distance_from_the_starting_place():
    env = gym.make("Danmaku/Survival-v1")
    seen = [env.reset(seed=0)[0], *(env.step(keys)[0] for keys in [LEFT] * 5 + [UP] * 5)]
    speed = env.unwrapped.game.view().player.speed_fast[0]
    expected = [0, 5 * speed / 100, np.hypot(5 * speed, 5 * speed) / 100]
    assert straying(np.array(seen[::5])) == pytest.approx(expected, abs=1e-5)
