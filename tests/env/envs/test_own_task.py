"""A user's own observation and reward terms, and action masks."""

import copy
import json
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from sb3_contrib.common.maskable.utils import get_action_masks, is_masking_supported
from stable_baselines3.common.vec_env import VecNormalize

from danmaku_env import ENV_IDS, DanmakuError, parallel_env
from danmaku_env.envs.usage import note_in
from danmaku_env.recording import RecordEpisodes, Recording, verify
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import BARRAGE, BLITZ, SHORT, SURVIVAL, assert_same, place, play, rightness

KEYS = np.random.default_rng(0).integers(256, size=(40, 2))
OWN = {"obs_type": place, "reward": {"right": rightness}}


@pytest.mark.parametrize("env_id", ENV_IDS.values())
def test_functions_see_the_game_after_each_step_and_leave_it_as_it_was(env_id):
    own, plain = (gymnasium.make(env_id, **SHORT[env_id], **each) for each in (OWN, {}))
    observation, info = own.reset(seed=0)
    assert info == plain.reset(seed=0)[1] | {"reward_right": 0} and observation in own.observation_space
    ended = False
    for keys in KEYS[:, 0]:
        observation, reward, *endings, info = own.step(keys)
        _, plain_reward, *plain_endings, plain_info = plain.step(keys)
        view = plain.unwrapped.game.view()
        earned = 0 if ended else rightness(view)[0]
        assert_same(observation, place(view)[0].astype(np.float32))
        assert (reward, endings, info) == (
            plain_reward + earned,
            plain_endings,
            plain_info | {"reward_right": earned},
        )
        ended = any(endings)
    assert ended


@pytest.mark.parametrize("obs_type", ["entities", "pixels"])
def test_a_function_may_give_a_dict_or_a_picture(obs_type):
    own, plain = (
        make_vec_env(SURVIVAL, 2, 0, obs_type=each, frame_stack=2, **SHORT[SURVIVAL])
        for each in (lambda view: view.observe(obs_type), obs_type)
    )
    assert_same(own.reset(), plain.reset())
    assert_same([step[0] for step in play(own, KEYS)], [step[0] for step in play(plain, KEYS)])


@pytest.mark.parametrize(
    ("function", "builds_on"),
    [
        (lambda view: np.column_stack([view.observe(), view.frames]), "features"),
        (lambda view: np.column_stack([view.frames, view.observe()]), None),
        (lambda view: view.observe("entities") | {"more": place(view)}, "entities"),
        (lambda view: view.observe("entities") | {"player": place(view)}, None),
    ],
)
def test_the_spaces_tell_a_network_what_a_function_builds_on(function, builds_on):
    env = make_vec_env(BARRAGE, obs_type=function)
    for space in (env.observation_space, env.action_space):
        assert json.loads(json.dumps(note_in(vars(space))))["builds_on"] == builds_on


def test_an_episodes_last_observation_and_reward_come_before_the_reset():
    keywords = {"obs_type": place, "reward": {"late": lambda view: view.frames, "alive": 0}, "max_frames": 3}
    env = make_vec_env(BARRAGE, 2, monitor_kwargs={"info_keywords": ["reward_late"]}, **keywords)
    env.reset()
    observations, rewards, _, [info, _] = play(env, KEYS[:3])[-1]
    assert (observations[0, 2], info["terminal_observation"][2], rewards[0]) == (0, 3, 3)
    assert (info["episode"]["r"], info["episode"]["reward_late"], env.reset_infos[0]["reward_late"]) == (
        6,
        3,
        0,
    )


def test_a_step_that_only_resets_earns_nothing():
    envs = gymnasium.make_vec(BARRAGE, 2, max_frames=1, reward={"kill": lambda view: 1 / view.frames})
    envs.reset(seed=0)
    with np.errstate(divide="ignore"):
        assert [step[4]["reward_kill"][0] for step in play(envs, KEYS[:3])] == [1, 0, 1]


def test_each_seat_is_rewarded_from_its_own_view():
    env = parallel_env(BLITZ, reward={"seat": lambda view: view.frames * view.seat})
    env.reset(seed=0)
    assert env.step(dict.fromkeys(env.agents, 0))[1] == {"player_0": 0, "player_1": 1}


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
def test_snapshots_copies_and_pickles_go_on_with_the_functions(mode):
    envs = gymnasium.make_vec(BARRAGE, 2, frame_stack=3, autoreset_mode=mode, **OWN, **SHORT[BARRAGE])
    envs.reset(seed=0)
    observations = play(envs, KEYS[:4])[-1][0]
    snapshot, twins = pickle.dumps(envs.snapshot()), [copy.deepcopy(envs), pickle.loads(pickle.dumps(envs))]
    expected = play(envs, KEYS)
    assert_same(envs.restore(pickle.loads(snapshot)), observations)
    for twin in (envs, *twins):
        assert_same(play(twin, KEYS), expected)


def test_a_recording_needs_none_of_the_functions(tmp_path):
    with RecordEpisodes(gymnasium.make(SURVIVAL, frame_skip=2, **OWN), tmp_path) as env:
        env.reset(seed=0)
        last = play(env, KEYS[:5, 0])[-1][0]
    assert_same(verify(Recording.load(env.paths[0])).view().observe(place)[0], last)


def test_finding_the_space_asks_for_no_level_and_shares_no_memory():
    asked, kept = [], np.zeros((1, 3), np.float32)
    env = gymnasium.make(BARRAGE, obs_type=lambda view: kept, levels=lambda count: asked.append(count) or [1])
    assert not asked and not np.shares_memory(env.reset()[0], kept)


@pytest.mark.parametrize(
    ("keyword", "answer", "message"),
    [
        ("obs_type", lambda view: view.player.xx, "raised AttributeError: a view has no column 'xx'"),
        ("obs_type", lambda view: view.player.x, r"one row per match, shape \(2, ...\), not \(2,\)"),
        ("obs_type", lambda view: np.zeros((2, 1 + view.frames[0])), r"\(1,\).* at first and then \(\(2,\)"),
        ("obs_type", lambda view: np.where(view.frames, np.nan, 0)[:, None], "finite numbers, not nan"),
        ("obs_type", lambda view: None, "array of numbers, not None"),
        ("obs_type", lambda view: {"a": [[1], [1, 2]]}, "under 'a'"),
        ("reward", lambda view: 1 // 0, "'graze' raised ZeroDivisionError"),
        ("reward", lambda view: 1.0, r"one number per match, shape \(2,\), not \(\)"),
        ("reward", lambda view: [0, np.inf], r"finite numbers, not inf at \[1\]"),
    ],
)
def test_a_faulty_function_is_named(keyword, answer, message):
    def mine(view):
        return answer(view)

    with pytest.raises(DanmakuError, match=f"function mine.*{message}"):
        envs = gymnasium.make_vec(BARRAGE, 2, **{keyword: {"graze": mine} if keyword == "reward" else mine})
        envs.reset(seed=0)
        envs.step([0, 0])


def test_a_function_cannot_take_a_built_in_terms_name():
    with pytest.raises(DanmakuError, match="no built-in term has, not 'hit'"):
        gymnasium.make(BARRAGE, reward={"hit": rightness})


def test_masks_follow_each_envs_own_gauge_in_every_form():
    keywords = {"action_type": "attacks", "rules": {"start_gauge": 250}}
    rich, spent = [True] * 21 + [False, False, True], [True] * 19 + [False] * 5
    single = gymnasium.wrappers.TimeLimit(gymnasium.make(BLITZ, **keywords), 9)
    single.reset(seed=0)
    assert is_masking_supported(single) and get_action_masks(single).tolist() == rich
    sb3 = VecNormalize(make_vec_env(BLITZ, 4, opponent="self", **keywords))
    assert is_masking_supported(sb3)
    sb3.reset()
    sb3.step(np.array([[0, 0], [0, 6], [0, 6], [0, 0]]))
    assert get_action_masks(sb3).tolist() == sb3.action_masks().tolist() == [rich, spent, spent, rich]
    assert sb3.env_method("action_masks", indices=1)[0].tolist() == sb3.get_attr("action_masks")[1]().tolist()
    native, sync = (gymnasium.make_vec(BLITZ, 2, mode, **keywords) for mode in (None, "sync"))
    native.reset(seed=0), sync.reset(seed=0)
    assert_same(native.call("action_masks"), sync.call("action_masks"))


@pytest.mark.parametrize(("action_type", "size"), [("keys", 256), ("buttons", 16), ("factored", 15)])
def test_other_action_types_rule_nothing_out(action_type, size):
    env = gymnasium.make(SURVIVAL, action_type=action_type)
    env.reset(seed=0)
    assert env.unwrapped.action_masks().tolist() == [True] * size
