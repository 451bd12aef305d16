import gymnasium
import numpy as np
import pytest

from danmaku_env import ENV_IDS
from danmaku_env.shooter.stepping import _CACHED_MATCHES
from tests.env.shooter.helpers import wandering_keys

FEW = 21  # which leaves the last group short


@pytest.mark.parametrize("obs_type", ["features", "entities"])
@pytest.mark.parametrize("name", ["blitz", "barrage"])
def test_a_batch_that_prefetches_plays_as_one_that_is_grouped(name, obs_type):
    sizes = (FEW, _CACHED_MATCHES + 1)
    envs = [gymnasium.make_vec(ENV_IDS[name], size, obs_type=obs_type, frame_skip=8) for size in sizes]
    for env in envs:
        env.reset(seed=0)
    for keys in wandering_keys(0, 40, sizes[1:]):
        few, many = (env.step(keys[: env.num_envs])[0] for env in envs)
        if obs_type == "entities":
            few, many = few["bullets"], many["bullets"]
        np.testing.assert_array_equal(few, many[:FEW])
