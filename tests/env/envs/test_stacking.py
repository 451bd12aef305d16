import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import FrameStackObservation
from stable_baselines3.common.preprocessing import is_image_space, is_image_space_channels_first

from danmaku_env import DanmakuError, parallel_env
from danmaku_env.core.stacking import FrameStack
from danmaku_env.games import ENV_IDS
from danmaku_env.recording import RecordEpisodes, Recording, verify
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import PURSUIT, SHORT, SURVIVAL, VERSUS, assert_same, play

KEYS = np.random.default_rng(0).integers(256, size=(32, 3))
FORMS = [(env_id, "features") for env_id in ENV_IDS.values()]
FORMS += [(SURVIVAL, obs_type) for obs_type in ("entities", "grid", "pixels", "centred_pixels")]


def wrap(env):
    return FrameStackObservation(env, 3)


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(("env_id", "obs_type"), FORMS)
def test_the_vector_env_equals_gymnasiums_wrapper(env_id, obs_type, mode):
    keywords = SHORT[env_id] | {"obs_type": obs_type}
    ours = gymnasium.make_vec(env_id, 3, autoreset_mode=mode, frame_stack=3, **keywords)
    theirs = gymnasium.make_vec(env_id, 3, "sync", {"autoreset_mode": mode}, [wrap], **keywords)
    assert ours.observation_space == theirs.observation_space
    assert_same(ours.reset(seed=7), theirs.reset(seed=7))
    endings = 0
    for number, keys in enumerate(KEYS):
        step = ours.step(keys)
        assert_same(step, theirs.step(keys))
        ended = step[2] | step[3]
        endings += ended.sum()
        # One early reset keeps the envs from all ending in the same step.
        mask = (ended & (mode is AutoresetMode.DISABLED)) | [number == 1, False, False]
        if mask.any():
            assert_same(ours.reset(options={"reset_mask": mask}), theirs.reset(options={"reset_mask": mask}))
    assert endings >= 3


@pytest.mark.parametrize(("env_id", "obs_type"), FORMS)
def test_the_single_and_sb3_envs_equal_it_too(env_id, obs_type):
    keywords = SHORT[env_id] | {"obs_type": obs_type}
    ours = gymnasium.make(env_id, frame_stack=3, **keywords)
    theirs = wrap(gymnasium.make(env_id, **keywords))
    vector = make_vec_env(env_id, 1, frame_stack=3, **keywords)

    def assert_values(got, wanted):
        assert got in vector.observation_space
        space = theirs.observation_space
        assert_same(gymnasium.spaces.flatten(space, got), gymnasium.spaces.flatten(space, wanted))

    seed = vector.seed(0)[0]
    assert_same(ours.reset(seed=seed), theirs.reset(seed=seed))
    vector.reset()
    for keys in KEYS[:, :1]:
        step = theirs.step(keys[0])
        assert_same(ours.step(keys[0]), step)
        observations, _, ended, infos = vector.step(keys)
        if ended[0]:
            assert_values(infos[0]["terminal_observation"], step[0])
            step = theirs.reset()
            assert_same(ours.reset(), step)
        assert_values(
            next(gymnasium.vector.utils.iterate(vector.vector_env.observation_space, observations)), step[0]
        )


@pytest.mark.parametrize(("obs_type", "shape"), [("pixels", (4, 84, 84)), ("grid", (28, 48, 48))])
def test_stable_baselines3_sees_stacked_pictures_as_one_image(obs_type, shape):
    space = make_vec_env(SURVIVAL, obs_type=obs_type, frame_stack=4).observation_space
    assert space.shape == shape and is_image_space(space) and is_image_space_channels_first(space)


def test_each_pettingzoo_agent_has_its_own_stack():
    stacked, plain = parallel_env(frame_stack=2), parallel_env()
    stacked.reset(seed=0)
    before = plain.reset(seed=0)[0]
    for keys in KEYS[:5]:
        actions = {"player_0": keys[0], "player_1": keys[1]}
        after = plain.step(actions)[0]
        assert_same(
            stacked.step(actions)[0], {agent: np.stack([before[agent], after[agent]]) for agent in after}
        )
        before = after


def test_snapshots_copies_and_pickles_hold_the_stack():
    env, other = (gymnasium.make_vec(VERSUS, 3, frame_stack=4, **SHORT[VERSUS]) for _ in range(2))
    env.reset(seed=0)
    observations = play(env, KEYS[:6])[-1][0]
    snapshot, twins = env.snapshot(), [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = play(env, KEYS)
    for restored in (env, other):
        assert_same(restored.restore(snapshot), observations)
    for twin in (env, other, *twins):
        assert_same(play(twin, KEYS), expected)


@pytest.mark.parametrize("other", [{"frame_stack": 1}, {"frame_stack": 3}, {"obs_type": "centred_pixels"}])
def test_a_snapshot_with_another_stack_is_refused(other):
    own = {"frame_stack": 2, "obs_type": "pixels"}
    env, source = (gymnasium.make(SURVIVAL, **each).unwrapped for each in (own, own | other))
    env.reset(seed=0), source.reset(seed=1)
    with pytest.raises(DanmakuError, match="frame_stack"):
        env.restore(source.snapshot())
    assert env.game.seeds[0] == 0


@pytest.mark.parametrize("size", [0, 65, 2.0, True, "4"])
def test_a_bad_size_is_refused(size):
    with pytest.raises(DanmakuError, match="frame_stack must be a whole number from 1 to 64"):
        gymnasium.make(PURSUIT, frame_stack=size)


def test_a_stacked_env_is_recorded(tmp_path):
    with RecordEpisodes(gymnasium.make(SURVIVAL, frame_stack=2, frame_skip=2), tmp_path) as env:
        env.reset(seed=0)
        play(env, KEYS[:5, 0])
    assert verify(Recording.load(env.paths[0])).frames[0] == 10


def test_matches_are_stacked_at_their_own_pace():
    stack, both, second = FrameStack(3), np.arange(2), np.array([1])
    stack.reset(both)
    stack.push(both, np.array([7, 1]))
    for value in (2, 3, 4):
        stack.push(second, np.array([value]))
    assert stack.read(both).tolist() == [[7, 7, 7], [2, 3, 4]]
    stack.reset(second)
    stack.push(both, np.array([8, 5]))
    assert stack.read(both).tolist() == [[7, 7, 8], [5, 5, 5]]
