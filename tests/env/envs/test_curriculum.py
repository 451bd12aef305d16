"""Keywords that change from each env's next episode."""

import copy

import gymnasium
import numpy as np
import pytest

from danmaku_env import DanmakuError
from danmaku_env.recording import RecordEpisodes, Recording, verify
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import BARRAGE, BLITZ, PURSUIT, SHORT, SURVIVAL, VERSUS, Holder, assert_same, play

KEYS = np.random.default_rng(0).integers(256, size=(45, 3))
CHANGES = [
    (SURVIVAL, "start_frame", 0, (4000, 9000)),
    (SURVIVAL, "start_frame", 5000, 0),
    (BARRAGE, "levels", None, range(5, 9)),
    (BARRAGE, "levels", [3], None),
    (BARRAGE, "levels", [3], lambda count: [4] * count),
    (VERSUS, "opponent", "cpu", "random"),
    (VERSUS, "opponent", "random", "cpu"),
    (BLITZ, "opponent", ["random", "cpu"], ["tapper", "cpu", "random"]),
    (PURSUIT, "opponent", "built-in", "random"),
]


@pytest.mark.parametrize(("env_id", "name", "old", "new"), CHANGES)
def test_the_running_episode_ends_as_it_began_and_the_next_has_the_new_value(env_id, name, old, new):
    env, before, after = (gymnasium.make(env_id, **SHORT[env_id], **{name: each}) for each in (old, old, new))
    for each in (env, before):
        each.reset(seed=0)
        each.step(0)
    snapshot = env.unwrapped.snapshot()
    env.set_wrapper_attr(name, new)
    env.step(0)
    env.unwrapped.restore(snapshot)
    assert env.get_wrapper_attr(name) == new
    assert_same(play(env, KEYS[:, 0]), play(before, KEYS[:, 0]))
    for twin in (copy.deepcopy(env), env):
        assert_same(twin.reset(seed=1), after.reset(seed=1))
        assert_same(play(twin, KEYS[:, 0]), play(after, KEYS[:, 0]))


@pytest.mark.parametrize(("env_id", "name", "old", "new"), CHANGES[::2] + CHANGES[7:8])
def test_each_env_of_a_batch_may_have_its_own_value(env_id, name, old, new):
    native, sync = (
        gymnasium.make_vec(env_id, 3, mode, **SHORT[env_id], **{name: old}) for mode in (None, "sync")
    )
    for envs in (native, sync):
        envs.reset(seed=0)
        envs.set_attr(name, [new, old, new])
    assert native.get_attr(name) == (new, old, new)
    assert_same(play(native, KEYS), play(sync, KEYS))


def test_envs_that_are_given_one_opponent_share_it():
    made = []
    env = make_vec_env(VERSUS, 3)
    assert (
        env.env_method("set_wrapper_attr", "opponent", lambda: made.append(1) or Holder(0x40)) == [True] * 3
    )
    env.reset()
    env.step(KEYS[0])
    assert len(made) == 1 and env.game.applied_keys[:, 1].tolist() == [0x40] * 3


def test_the_sb3_env_takes_a_value_for_some_envs_and_before_its_first_reset():
    env = make_vec_env(BARRAGE, 3, max_frames=2)
    env.set_attr("levels", [7])
    env.reset()
    env.set_attr("levels", [9], indices=[1])
    assert env.get_attr("levels") == [[7], [9], [7]]
    levels = [[info["level"] for info in step[3]] for step in play(env, KEYS[:3])]
    assert levels == [[7, 7, 7], [7, 7, 7], [7, 9, 7]]


@pytest.mark.parametrize(("env_id", "name", "old", "new"), [CHANGES[0], CHANGES[2], CHANGES[5]])
def test_a_recording_holds_the_value_that_its_episode_had(env_id, name, old, new, tmp_path):
    with RecordEpisodes(gymnasium.make(env_id, frame_skip=40), tmp_path) as env:
        for value in (new, old):
            env.reset()
            env.set_wrapper_attr(name, value)
            play(env, KEYS[:5, 0])
    assert [verify(Recording.load(path)).frames[0] > 40 for path in env.paths] == [True, True]


@pytest.mark.parametrize(
    ("env_id", "name", "good", "bad", "message"),
    [
        (SURVIVAL, "start_frame", 9000, -1, "start_frame must be"),
        (BARRAGE, "levels", [4], 200, "200"),
        (VERSUS, "opponent", "random", "atacker", "did you mean 'attacker'"),
        (VERSUS, "opponent", "random", "self", "set later"),
    ],
)
def test_a_bad_value_changes_no_env(env_id, name, good, bad, message):
    envs, untouched = (gymnasium.make_vec(env_id, 3, **SHORT[env_id]) for _ in range(2))
    with pytest.raises(DanmakuError, match=message):
        envs.set_attr(name, [good, good, bad])
    assert envs.get_attr(name) == untouched.get_attr(name)
    assert_same(envs.reset(seed=0), untouched.reset(seed=0))
    assert_same(play(envs, KEYS[:9]), play(untouched, KEYS[:9]))


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec, make_vec_env])
def test_no_form_takes_a_bare_number_of_levels(make):
    with pytest.raises(DanmakuError, match=r"levels.*200"):
        make(BARRAGE, levels=200)


@pytest.mark.parametrize(
    ("env_id", "name"), [(BARRAGE, "start_frame"), (SURVIVAL, "opponent"), (BLITZ, "levels")]
)
def test_another_games_keyword_is_not_taken_in_silence(env_id, name):
    for set_attr in (gymnasium.make(env_id).unwrapped.set_wrapper_attr, make_vec_env(env_id).set_attr):
        with pytest.raises(DanmakuError, match=f"has no {name}"):
            set_attr(name, None)
