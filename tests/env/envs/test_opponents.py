"""Both seats in one batch, and lists of opponents."""

import gymnasium
import numpy as np
import pytest
from gymnasium.vector import AutoresetMode

import danmaku_agents
from danmaku_env import ControllerError, DanmakuError, Outcome, parallel_env
from danmaku_env.core.task import pick
from danmaku_env.recording import RecordEpisodes, Recording, verify
from danmaku_env.sb3 import make_vec_env
from tests.env.envs.helpers import BLITZ, PURSUIT, SHORT, SURVIVAL, VERSUS, assert_same, place, rightness

KEYS = np.random.default_rng(0).integers(256, size=(70, 4))


@pytest.mark.parametrize("mode", [AutoresetMode.NEXT_STEP, AutoresetMode.SAME_STEP])
@pytest.mark.parametrize(
    ("env_id", "form"),
    [
        (VERSUS, {"obs_type": "entities", "frame_stack": 2, "num_threads": 2}),
        (BLITZ, {}),
        (BLITZ, {"obs_type": place, "frame_stack": 2, "reward": {"right": rightness}}),
    ],
)
def test_two_envs_of_self_play_are_the_two_pettingzoo_agents(mode, env_id, form):
    keywords = SHORT[env_id] | form | {"repeat_action_probability": 0.1}
    envs = gymnasium.make_vec(env_id, 4, opponent="self", autoreset_mode=mode, **keywords)
    match = parallel_env(env_id, **keywords)
    observations, expected = envs.reset(seed=5)[0], match.reset(seed=7)[0]
    assert envs.game.num_matches == 2
    outcomes = set()
    for keys in KEYS:
        assert_same([pick(observations, 2), pick(observations, 3)], list(expected.values()))
        observations, rewards, terminated, truncated, info = envs.step(keys)
        if not match.agents:
            expected = match.reset()[0]
            continue
        expected, *results, infos = match.step({"player_0": keys[2], "player_1": keys[3]})
        assert [each[2:].tolist() for each in (rewards, terminated, truncated)] == [
            list(each.values()) for each in results
        ]
        if not match.agents and mode is AutoresetMode.SAME_STEP:
            assert_same(list(info["final_obs"][2:]), list(expected.values()))
            expected, info = match.reset()[0], info["final_info"]
        assert {name: info[name][3] for name in infos["player_1"]} == infos["player_1"]
        outcomes.add(frozenset(info["outcome"][2:].tolist()))
    assert {Outcome.WIN, Outcome.LOSS} in outcomes


def test_the_sb3_form_gives_both_seats_their_episodes():
    envs = make_vec_env(VERSUS, 4, 0, opponent="self", **SHORT[VERSUS])
    envs.reset()
    episodes = [[info["episode"] for info in envs.step(keys)[3][:2] if "episode" in info] for keys in KEYS]
    pairs = [(first["r"] + second["r"], first["l"] - second["l"]) for first, second in filter(None, episodes)]
    assert len(pairs) >= 2 and set(pairs) == {(0, 0)}


def test_a_match_is_reset_whole():
    envs = gymnasium.make_vec(VERSUS, 4, opponent="self")
    envs.reset(seed=0)
    envs.step(KEYS[0])
    with pytest.raises(DanmakuError, match="reset together"):
        envs.reset(options={"reset_mask": np.array([True, False, False, False])})
    envs.reset(seed=[None, None, None, 9], options={"reset_mask": np.array([False, False, True, True])})
    assert (envs.game.frames.tolist(), envs.game.seeds.tolist()) == ([1, 0], [0, 9])


@pytest.mark.parametrize(
    ("env_id", "opponents"), [(BLITZ, ["cpu", "random", "attacker"]), (PURSUIT, ["built-in", "random"])]
)
def test_each_episode_meets_the_listed_opponent_that_info_names(env_id, opponents):
    envs = gymnasium.make_vec(env_id, 4, opponent=opponents, **SHORT[env_id])
    singles = [gymnasium.make(env_id, opponent=each, **SHORT[env_id]) for each in opponents]
    observations, info = envs.reset(seed=0)
    met = set()
    for keys in np.tile(KEYS, (3, 1)):
        if info["frames"][0] == 0:
            met.add(info["opponent"][0])
            single = singles[info["opponent"][0]]
            observation = single.reset(seed=info["seed"][0])[0]
        assert_same(observations[0], observation)
        observations, *_, info = envs.step(keys)
        observation = single.step(keys[0])[0]
    assert met == set(range(len(opponents)))


def test_a_repeated_opponent_is_met_more_often():
    info = gymnasium.make_vec(PURSUIT, 600, opponent=["idle", "cpu", "idle"]).reset(seed=0)[1]
    assert 170 < np.count_nonzero(info["opponent"] == 1) < 230


def test_a_recording_names_the_opponent_that_was_drawn(tmp_path):
    opponents = ["cpu", "random"]
    with RecordEpisodes(gymnasium.make(VERSUS, opponent=opponents), tmp_path) as env:
        drawn = [opponents[env.reset(seed=seed) and env.step(0)[4]["opponent"]] for seed in range(6)]
    recordings = list(map(Recording.load, env.paths))
    assert [each.players_at(0)[1] for each in recordings] == drawn and set(drawn) == set(opponents)
    assert all(map(verify, recordings))


def test_an_agent_plays_both_seats_as_it_would_against_itself():
    envs = gymnasium.make_vec(VERSUS, 2, opponent="self")
    alone = gymnasium.make_vec(VERSUS, 1, opponent="random")
    for env in (envs, alone):
        agent = danmaku_agents.make("random", env)
        env.reset(seed=3)
        for _ in range(40):
            env.step(agent.predict()[0])
    assert envs.game.checksum() == alone.game.checksum()


class Broken:
    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        return np.full(len(view.playing), -1)


def test_a_failing_opponent_of_a_list_is_named_and_changes_nothing():
    envs = gymnasium.make_vec(VERSUS, 8, opponent=["cpu", Broken])
    envs.reset(seed=0)
    with pytest.raises(ControllerError, match=r"^Broken must return"):
        envs.step(np.zeros(8))
    assert not envs.game.frames.any()


@pytest.mark.parametrize(
    ("env_id", "num_envs", "opponent", "message"),
    [
        (VERSUS, 3, "self", "even number of envs, not 3"),
        (SURVIVAL, 2, "self", "two equal players"),
        (PURSUIT, 2, "self", "two equal players"),
        (VERSUS, 2, ["cpu", "self"], "cannot be in a list"),
        (VERSUS, 2, [], "number of opponents"),
        (VERSUS, 2, ["cpu", "atacker"], "did you mean 'attacker'"),
        (VERSUS, 2, [["cpu"]], "opponent must be"),
        (SURVIVAL, 2, ["cpu"], "for versus"),
    ],
)
def test_what_cannot_be_seated_is_refused(env_id, num_envs, opponent, message):
    with pytest.raises(DanmakuError, match=message):
        gymnasium.make_vec(env_id, num_envs, opponent=opponent)
