"""Cloning by index, with all that an env holds besides its game."""

import copy

import gymnasium
import numpy as np
import pytest

from danmaku_env import ENV_IDS, DanmakuError, parallel_env
from danmaku_env.core.task import pick
from danmaku_env.recording import RecordEpisodes, Recording, verify
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import BARRAGE, SHORT, SURVIVAL, VERSUS, Holder, assert_same, play

KEYS = np.random.default_rng(0).integers(256, size=(40, 4))


def row(step, env):
    observations, *results, info = step
    return pick(observations, env), [each[env] for each in results], {name: info[name][env] for name in info}


@pytest.mark.parametrize("frame_stack", [1, 3])
@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_a_clone_goes_on_as_its_source_does_and_spares_the_rest(env_id, frame_stack):
    keywords = SHORT[env_id] | {"frame_stack": frame_stack}
    envs, untouched = (gymnasium.make_vec(env_id, 4, **keywords) for _ in range(2))
    for each in (envs, untouched):
        each.reset(seed=0)
        play(each, KEYS[:4])
    envs.clone([0, 1], [1, 2])
    sources, compared = [0, 0, 1, 3], {0, 1, 2, 3}
    for keys in KEYS:
        step, expected = envs.step(keys[sources]), untouched.step(keys)
        assert_same([row(step, env) for env in compared], [row(expected, sources[env]) for env in compared])
        compared -= {env for env in (1, 2) if step[2][env] or step[3][env]}
    assert compared == {0, 3}


def seeds_after(envs):
    """Of each env's next two episodes, which take one step each."""
    seeds = [envs.step([0] * 4) and envs.game.seeds.tolist() for _ in range(4)]
    return [list(dict.fromkeys(own))[-2:] for own in zip(*seeds, strict=True)]


@pytest.mark.parametrize("make", [gymnasium.make_vec, make_vec_env])
@pytest.mark.parametrize(
    "spread",
    [
        lambda envs: envs.clone(0, [1, 2, 3]),
        lambda envs: envs.restore(envs.snapshot(0), [1, 2, 3]),
        lambda envs: envs.restore(envs.snapshot([0, 0, 0, 0])),
    ],
)
def test_after_a_copied_episode_each_env_goes_on_with_its_own_seeds(make, spread):
    envs = make(BARRAGE, 4, max_frames=1)
    envs.reset()
    untouched = copy.deepcopy(envs)
    spread(envs)
    assert len(set(envs.game.seeds)) == 1
    assert seeds_after(envs) == seeds_after(untouched)


def test_separate_envs_part_after_one_snapshot_and_its_source_repeats_itself():
    envs, untouched = (gymnasium.make_vec(BARRAGE, 4, "sync", max_frames=1) for _ in range(2))
    envs.reset(seed=0), untouched.reset(seed=0)
    snapshot = envs.envs[0].snapshot()
    envs.envs[0].reset()
    envs.call("restore", snapshot)
    assert_same(*([each.step([0] * 4)[4]["seed"] for _ in range(4)][1:] for each in (envs, untouched)))


def test_copies_in_an_env_that_was_never_reset_part_too():
    source, envs = (gymnasium.make_vec(BARRAGE, 4, max_frames=1) for _ in range(2))
    source.reset(seed=0)
    envs.restore(source.snapshot([0, 0, 0, 0]))
    assert len({seed for own in seeds_after(envs) for seed in own}) == 8


@pytest.mark.parametrize(
    ("theirs", "own"),
    [("idle", "random"), (["idle", "cpu"], ["random", "cpu"]), (lambda: Holder(0x40), lambda: Holder(0x80))],
)
def test_an_env_keeps_its_opponent_after_a_snapshot_with_another(theirs, own):
    source, env, untouched = (gymnasium.make_vec(VERSUS, 4, opponent=each) for each in (theirs, own, own))
    source.reset(seed=0)
    env.restore(source.snapshot())
    play(env, KEYS[:3])
    assert_same(env.reset(seed=1), untouched.reset(seed=1))
    assert_same(play(env, KEYS), play(untouched, KEYS))


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_a_snapshot_goes_between_a_single_env_and_a_batch(env_id):
    single = gymnasium.make(env_id, frame_stack=2, **SHORT[env_id]).unwrapped
    envs = gymnasium.make_vec(env_id, 4, frame_stack=2, **SHORT[env_id])
    single.reset(seed=9), envs.reset(seed=0)
    observation = play(single, KEYS[:2, 0])[-1][0]
    assert_same(envs.restore(single.snapshot(), [1, 3])[3], observation)
    observations = envs.step(KEYS[0])[0]
    assert_same(single.step(KEYS[0, 1])[0], observations[1])
    assert_same(single.restore(envs.snapshot([3, 2])[1]), observations[2])
    assert_same(single.step(KEYS[1, 2])[0], envs.step(KEYS[1])[0][2])


def test_an_ended_env_is_revived_by_a_clone_and_a_clone_of_one_is_reset():
    envs = gymnasium.make_vec(BARRAGE, 3, max_episode_steps=2)
    envs.reset(seed=0)
    envs.step([0, 0, 0])
    envs.reset(options={"reset_mask": np.array([False, True, True])})
    envs.step([0, 0, 0])
    envs.clone([0, 1], [1, 0])
    info = envs.step([0, 0, 0])[4]
    assert info["frames"].tolist() == [2, 0, 2]
    single = gymnasium.make(BARRAGE)
    single.reset(seed=1), single.reset()
    assert info["seed"][1] == single.reset()[1]["seed"]


def test_a_clone_in_the_sb3_form_keeps_its_episodes_return():
    envs = make_vec_env(BARRAGE, 2, max_frames=3)
    envs.reset()
    play(envs, KEYS[:2, :2])
    envs.env_method("reset", indices=1)
    envs.unwrapped.clone(0, 1)
    assert [(info["episode"]["r"], info["episode"]["l"]) for info in envs.step([0, 0])[3]] == [(0.015, 3)] * 2


def test_a_clone_meets_its_sources_opponent_and_self_play_clones_matches():
    envs = gymnasium.make_vec(VERSUS, 4, opponent=["cpu", "idle", "tapper"])
    drawn = envs.reset(seed=0)[1]["opponent"]
    envs.clone([3, 2, 1, 0], [0, 1, 2, 3])
    assert envs.step(KEYS[0])[4]["opponent"].tolist() == drawn[::-1].tolist() != drawn.tolist()
    envs = gymnasium.make_vec(VERSUS, 4, opponent="self", frame_stack=2)
    envs.reset(seed=0)
    envs.step(KEYS[0])
    envs.clone(1, 0)
    observations = envs.step([1, 64, 1, 64])[0]
    assert_same(observations[:2], observations[2:])


@pytest.mark.parametrize(("sources", "targets"), [(0, 2), (-1, 0), ([0, 1], [1, 1]), (0.5, 1), ([0, 1], [0])])
def test_a_bad_index_changes_nothing(sources, targets):
    envs = gymnasium.make_vec(BARRAGE, 2, frame_stack=2)
    envs.reset(seed=0)
    with pytest.raises(DanmakuError):
        envs.clone(sources, targets)
    assert envs.game.seeds.tolist() == [0, 1]


@pytest.mark.parametrize("env_id", [SURVIVAL, VERSUS, BARRAGE])
def test_human_limits_hold_in_every_form_and_through_snapshots_and_recordings(env_id, tmp_path):
    keywords, right = {"action_delay": 3, "action_hold": 4, "max_frames": 12}, 0x80
    keys = np.array([right] + [0] * 11)
    single = RecordEpisodes(gymnasium.make(env_id, **keywords), tmp_path)
    first = single.reset(seed=0)[0]
    expected = np.array([step[0] for step in play(single, keys)])
    assert np.flatnonzero(np.diff([first[0], *expected[:, 0]])).tolist() == [3, 4, 5, 6]
    replayed = verify(Recording.load(single.paths[0]))
    assert_same(replayed.view().observe()[0], expected[-1])

    single.unwrapped.reset(seed=0)
    play(single.unwrapped, keys[:2])
    snapshot = single.unwrapped.snapshot()
    for envs in (gymnasium.make_vec(env_id, 2, **keywords), make_vec_env(env_id, 2, **keywords)):
        envs.reset()
        envs.restore(snapshot, 0)
        envs.clone(0, 1)
        assert_same(np.array([envs.step([key, key])[0][1] for key in keys[2:-1]]), expected[2:-1])
    with pytest.raises(DanmakuError, match="configuration"):
        gymnasium.make(env_id, max_frames=12).unwrapped.restore(snapshot)


def test_human_limits_bind_both_pettingzoo_agents():
    env = parallel_env(action_delay=2)
    env.reset(seed=0)
    steps = play(env, [dict.fromkeys(env.agents, 0x80)] * 3)
    assert [[each[0] > 0 for each in step[0].values()] for step in steps] == [[0, 0], [0, 0], [1, 1]]
    assert env.state() in env.state_space
