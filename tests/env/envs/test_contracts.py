"""What Gymnasium and stable-baselines3 demand, over every registered id."""

import copy
import dataclasses
import functools
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import AutoresetMode
from stable_baselines3.common.env_checker import check_env as check_sb3_env

from danmaku_agents import controller
from danmaku_env import DanmakuError, parallel_env
from danmaku_env.games import ENV_IDS, describe
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import (
    BLITZ,
    PURSUIT,
    SHORT,
    SURVIVAL,
    VERSUS,
    assert_same,
    place,
    play,
    rightness,
    with_opponent,
)
from tests.env.shooter.helpers import wandering_keys
from tests.platforms import needs_posix
from tests.processes import python

SHOOTER_FORMS = [{"obs_type": name} for name in ("entities", "grid", "pixels", "centred_pixels")] + [
    {"action_type": "factored"}
]
OWN = {"obs_type": place, "reward": {"right": rightness}, "frame_stack": 2}
FORMS = [(env_id, {}) for env_id in ENV_IDS.values()]
FORMS += [(env_id, {"action_type": "buttons"}) for env_id in ENV_IDS.values()]
FORMS += [(env_id, {"obs_type": place}) for env_id in (SURVIVAL, PURSUIT)]
FORMS += [
    (env_id, form)
    for env_id in ENV_IDS.values()
    if describe(env_id).is_shooter and env_id != BLITZ
    for form in SHOOTER_FORMS
]


@pytest.fixture(params=ENV_IDS.values())
def env_id(request):
    return request.param


@pytest.mark.parametrize(("env_id", "form"), FORMS, ids=lambda each: str(each).partition(" at 0x")[0])
def test_both_checkers_pass_without_a_warning(env_id, form):
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        check_env(gymnasium.make(env_id, **form).unwrapped, skip_render_check=bool(form))
        if form.get("obs_type") == "entities":  # it advises flattening any two-dimensional Box
            warnings.filterwarnings("ignore", "Your observation .* has an unconventional shape")
        check_sb3_env(gymnasium.make(env_id, **form))


@pytest.mark.parametrize("mode", AutoresetMode)
@pytest.mark.parametrize(
    ("env_id", "form"),
    [
        *((env_id, {}) for env_id in ENV_IDS.values()),
        (SURVIVAL, {"obs_type": "entities", "max_episode_steps": 20}),
        (VERSUS, {"opponent": controller("random"), "repeat_action_probability": 0.2}),
        (PURSUIT, {"opponent": controller("random"), "max_episode_steps": 20}),
        *((env_id, OWN) for env_id in (VERSUS, PURSUIT)),
    ],
    ids=[*ENV_IDS.values(), "entities", "versus-opponent", "pursuit-opponent", "versus-own", "pursuit-own"],
)
def test_the_native_vector_env_equals_sync(env_id, form, mode):
    keywords = SHORT[env_id] | form
    native = gymnasium.make_vec(env_id, 4, autoreset_mode=mode, **keywords)
    sync = gymnasium.make_vec(env_id, 4, "sync", {"autoreset_mode": mode}, **keywords)
    assert native.metadata["autoreset_mode"] is mode
    assert_same(native.reset(seed=7), sync.reset(seed=7))
    endings = np.zeros(2, dtype=int)
    for keys in np.random.default_rng(0).integers(256, size=(120, 4)):
        step = native.step(keys)
        assert_same(step, sync.step(keys))
        endings += step[2].sum(), step[3].sum()
        if mode is AutoresetMode.DISABLED and (ended := step[2] | step[3]).any():
            options = {"reset_mask": ended}
            assert_same(native.reset(options=options), sync.reset(options=dict(options)))
            assert "reset_mask" in options
    assert endings.sum() >= 8
    assert endings.all() or form


def test_the_sb3_env_ends_episodes_as_the_single_env_does(env_id):
    vector = make_vec_env(env_id, 2, **SHORT[env_id])
    single = gymnasium.make(env_id, **SHORT[env_id])
    observation, _ = single.reset(seed=vector.seed(0)[1])
    assert_same(vector.reset()[1], observation)
    time_outs = set()
    for keys in np.random.default_rng(0).integers(256, size=(400, 2)):
        observations, rewards, dones, infos = vector.step(keys)
        observation, reward, terminated, truncated, info = single.step(keys[1])
        assert (rewards[1], dones[1]) == (np.float32(reward), terminated or truncated)
        assert info.items() <= infos[1].items()
        if dones[1]:
            assert_same(infos[1]["terminal_observation"], observation)
            assert infos[1]["TimeLimit.truncated"] == truncated
            time_outs.add(truncated)
            observation, _ = single.reset()
        assert_same(observations[1], observation)
    assert time_outs == {False, True}


def test_sb3_runs_share_no_seeds_with_each_other_or_with_evaluation(env_id):
    env = make_vec_env(env_id, 8)
    seeds = [seed for run in range(3) for seed in env.seed(run)]
    assert len(set(seeds)) == 24
    assert min(seeds) > 10**12
    with pytest.raises(AttributeError):
        env.get_attr("missing")


@pytest.mark.parametrize("vector", [False, True])
def test_nothing_returned_changes_later(env_id, vector):
    env = (
        gymnasium.make_vec(env_id, 2, **SHORT[env_id]) if vector else gymnasium.make(env_id, **SHORT[env_id])
    )
    results = [env.reset(seed=0)]
    copies = copy.deepcopy(results)
    for keys in wandering_keys(0, 60, (2,) if vector else ()):
        results.append(env.step(keys))
        copies.append(copy.deepcopy(results[-1]))
    assert_same(results, copies)


def test_unseeded_envs_differ(env_id):
    envs = [gymnasium.make_vec(env_id, 2) for _ in range(2)]
    for env in envs:
        env.reset()
    assert len({seed for env in envs for seed in env.game.seeds.tolist()}) == 4


def test_a_seed_gives_one_game_at_any_batch_size_and_thread_count(env_id):
    keys, last = wandering_keys(0, 80), []
    for envs, threads in ((1, 1), (5, 2), (7, 3)):
        env = gymnasium.make_vec(env_id, envs, num_threads=threads, **SHORT[env_id])
        env.reset(seed=100 - envs + 1)
        last.append(
            [(step[0][-1], step[1][-1]) for step in play(env, np.repeat(keys[:, None], envs, axis=1))]
        )
    assert_same(last[0], last[1])
    assert_same(last[0], last[2])


@pytest.mark.parametrize(
    "duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))], ids=["copy", "pickle"]
)
@pytest.mark.parametrize("vector", [False, True])
def test_a_copy_goes_on_identically_and_independently(env_id, duplicate, vector):
    keywords = {"render_mode": "rgb_array"} | with_opponent(env_id)
    env = gymnasium.make_vec(env_id, 2, **keywords) if vector else gymnasium.make(env_id, **keywords)
    keys = wandering_keys(0, 400, (2,) if vector else ())
    env.reset(seed=1)
    play(env, keys[:5])
    env.render()
    twin = duplicate(env)
    assert_same(play(env, keys), play(twin, keys))
    assert_same(env.reset(), twin.reset())


def test_restore_goes_back_to_a_snapshot(env_id):
    keywords = SHORT[env_id] | with_opponent(env_id)
    env, other = (gymnasium.make_vec(env_id, 3, **keywords) for _ in range(2))
    keys = wandering_keys(0, 60, (3,))
    env.reset(seed=1)
    observation = play(env, keys[:24])[-1][0]
    snapshot = env.snapshot()
    expected = play(env, keys)
    for restored in (env, other):
        assert_same(restored.restore(snapshot), observation)
        assert_same(play(restored, keys), expected)


def test_restore_asks_for_a_snapshot_in_every_form():
    envs = gymnasium.make(SURVIVAL).unwrapped, gymnasium.make_vec(PURSUIT, 2, frame_stack=2), parallel_env()
    for_sb3 = functools.partial(make_vec_env(SURVIVAL).env_method, "restore")
    observation = envs[0].reset()[0]
    for restore in (*(env.restore for env in envs), for_sb3):
        for wrong in (None, observation, envs[0].game.snapshot()):
            with pytest.raises(DanmakuError, match="needs a snapshot"):
                restore(wrong)


def test_a_snapshot_or_pickle_of_another_version_or_size_is_refused(env_id, monkeypatch):
    env = gymnasium.make(env_id).unwrapped
    env.reset(seed=0)
    with pytest.raises(DanmakuError, match="batch size is 1, not 2"):
        gymnasium.make_vec(env_id, 2).restore(env.snapshot())
    with pytest.raises(DanmakuError, match=r"from danmaku-env 0\.1"):
        env.game.restore(dataclasses.replace(env.game.snapshot(), version="0.1"))
    pickled = pickle.dumps(env)
    monkeypatch.setattr("danmaku_env.core.game.__version__", "99")
    with pytest.raises(DanmakuError, match="cannot be loaded by 99"):
        pickle.loads(pickled)


@pytest.mark.parametrize("action", [256, -1, 1.5, float("nan"), [1, 2, 3], "up", None, 2**70])
def test_a_bad_action_changes_nothing(env_id, action):
    single, vector = gymnasium.make(env_id).unwrapped, gymnasium.make_vec(env_id, 2)
    for env, bad in ((single, action), (vector, [0, action])):
        env.reset(seed=0)
        before = env.game.snapshot()
        with pytest.raises(DanmakuError, match="action"):
            env.step(bad)
        assert env.game.snapshot() == before


def test_misuse_gets_a_clear_error(env_id):
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make(env_id).unwrapped.step(0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        gymnasium.make_vec(env_id, 2).step([0, 0])
    with pytest.raises(DanmakuError, match="did you mean 'reward'"):
        gymnasium.make(env_id, rewards={})
    with pytest.raises(DanmakuError, match="2 seeds"):
        gymnasium.make_vec(env_id, 2).reset(seed=[1])
    with pytest.raises(DanmakuError, match="GB of memory"):
        gymnasium.make_vec(env_id, 10**12)


def test_keys_and_buttons_give_the_same_game_for_all_words(env_id):
    keys, buttons = (gymnasium.make_vec(env_id, 256, action_type=name) for name in ("keys", "buttons"))
    assert_same(keys.reset(seed=0), buttons.reset(seed=0))
    for dtype in (np.int8, np.float32, bool):
        words = np.random.default_rng(0).permutation(256)
        assert_same(keys.step(words), buttons.step((words[:, None] >> np.arange(8) & 1).astype(dtype)))


@pytest.mark.parametrize("start_method", [pytest.param("fork", marks=needs_posix("fork")), "spawn"])
def test_worker_processes_play_the_same_games_without_pygame(start_method):
    assert python("-m", "tests.env.envs.in_workers", start_method).stdout.split() == list(ENV_IDS.values())
