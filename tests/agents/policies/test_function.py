import copy
import sys

import gymnasium as gym
import numpy as np
import pytest
import torch

from danmaku_agents import FunctionPolicy, controller, make
from danmaku_agents.evaluation import play_episodes
from danmaku_env import DanmakuError, Lineup, make_game
from danmaku_env.core.actions import Attack
from danmaku_env.games import ENV_IDS
from danmaku_env.sb3 import make_vec_env
from tests.agents.policies.helpers import assert_plays_as_in
from tests.test_docs import blocks


def scrambled(observations):
    """A key word that turns on every number of the observation, and on its place."""
    parts = observations.values() if isinstance(observations, dict) else [observations]
    rows = np.concatenate([part.reshape(len(part), -1) for part in parts], axis=1)
    return (rows * 1000.0).astype(np.int64) @ np.arange(1, rows.shape[1] + 1) % 251


def summing(observations, memory):
    total = memory["sum"] + scrambled(observations)
    return (total + memory["seen"][0][:, 1]) % 251, {"seen": (memory["seen"][0] + 1,), "sum": total}


FIRST_MEMORY = {"sum": 5, "seen": (np.arange(2),)}


@pytest.mark.parametrize("obs_type", ["features", "entities", "grid", "pixels"])
def test_a_function_sends_the_keys_that_it_sends_in_its_env(obs_type):
    def act(observations):
        if isinstance(observations, dict):
            observations = dict(sorted(observations.items()))
        return scrambled(observations)[:, None] % [9, 2, 4]

    own = {"obs_type": obs_type, "action_type": "factored", "frame_skip": 2, "frame_stack": 3}
    env = make_vec_env(ENV_IDS["survival"], 3, 0, max_frames=24, **own)
    policy = FunctionPolicy(act, batch_size=2, **own)
    assert_plays_as_in(env, lambda observations, starts: act(observations), policy, {"max_frames": 24}, 2)


def test_a_charge_is_timed_as_in_the_env_under_a_long_delay():
    def act(observations):
        return np.tile([0, Attack.C1], (len(observations), 1))

    keywords = {"action_delay": 30, "max_frames": 150}
    env = make_vec_env(ENV_IDS["survival"], 2, 0, action_type="attacks", **keywords)
    policy = FunctionPolicy(act, action_type="attacks")
    assert_plays_as_in(env, lambda observations, starts: act(observations), policy, keywords, steps=160)


def test_memory_starts_anew_with_each_episode():
    totals, counts = np.zeros((2, 5), dtype=int)

    def predict(observations, starts):
        totals[starts], counts[starts] = 5, 0
        totals[:] += scrambled(observations)
        counts[:] += 1
        return (totals + counts) % 251

    keywords = {"map": "open", "max_steps": 12}
    env = make_vec_env(ENV_IDS["pursuit"], 5, 0, **keywords)
    assert_plays_as_in(env, predict, FunctionPolicy(summing, memory=FIRST_MEMORY, batch_size=2), keywords)


@pytest.mark.parametrize("remembering", [{"frame_stack": 2}, {"memory": FIRST_MEMORY}])
def test_other_seats_turns_are_no_steps_of_the_hunter(remembering):
    policy = FunctionPolicy(summing if "memory" in remembering else scrambled, **remembering)
    env = gym.make(ENV_IDS["pursuit"], opponent=controller("idle"), max_steps=30).unwrapped
    env.reset(seed=0)
    agent, lineup = (
        make(policy, env),
        Lineup(make_game("pursuit", max_steps=30), [policy(), controller("idle")()]),
    )
    lineup.reset(np.arange(1), np.zeros(1, dtype=int))
    while lineup.game.playing[0]:
        is_hunters_turn, keys = lineup.game.view().turn[0] == 0, lineup.keys()
        if is_hunters_turn:
            assert keys[0, 0] == agent.predict()[0]
            env.step(keys[0, 0])
        lineup.game.advance(keys)
    assert lineup.game.frames[0] > lineup.game.view().steps[0] > 5


def test_episodes_are_the_same_at_any_batch_size_and_one_policy_can_take_both_seats():
    def act(observations, memory):
        assert len(observations) == 16
        return (scrambled(observations) + memory) % 251, memory + 1

    policy = FunctionPolicy(act, frame_skip=2, memory=lambda seed: seed % 1000)
    played = [
        play_episodes(
            "versus", policy, range(3), opponent=other, keywords={"max_frames": 30}, batch_size=size
        )
        for size, other in ((1, policy), (3, controller(policy)))
    ]
    assert played[0] == played[1] and len({episode.keys_digest for episode in played[0]}) == 3


def test_an_opponent_is_copied_and_rewound_with_its_env():
    policy = FunctionPolicy(summing, memory=FIRST_MEMORY, frame_stack=2)
    env = gym.make(ENV_IDS["versus"], opponent=policy).unwrapped
    env.reset(seed=0)
    env.step(0)
    snapshot, twin, checksums = env.snapshot(), copy.deepcopy(env), set()
    for each in (twin, env, env):
        for _ in range(9):
            each.step(0)
        checksums.add(each.game.checksum())
        env.restore(snapshot)
    assert len(checksums) == 1


@pytest.mark.parametrize(
    ("act", "keywords", "cause"),
    [
        (lambda rows: np.zeros((16, 256)), {}, r"shape \(16,\), not \(16, 256\)"),
        (lambda rows: np.full(16, 0.5), {}, "whole number from 0 to 255"),
        (lambda rows, memory: np.zeros(16), {"memory": 0}, r"must return \(actions, memory\)"),
        (lambda rows, memory: (memory, memory / 2), {"memory": 0}, "of int64, and returned float64"),
        (lambda rows, memory: (memory, memory[:1]), {"memory": 0}, r"and returned \[\(1,\)\]"),
        (scrambled, {"action_type": "factored"}, "pursuit has no factored actions"),
        (scrambled, {"obs_type": "pixels"}, "unknown obs_type"),
        (scrambled, {"frame_stack": 0}, "frame_stack must be"),
        (lambda rows: rows.missing, {}, r"test_function.py, line \d+"),
    ],
)
def test_a_mistake_is_named(act, keywords, cause):
    with pytest.raises(DanmakuError, match=cause):
        play_episodes("pursuit", FunctionPolicy(act, **keywords), [0])


OWN = """import numpy as np
from danmaku_agents import FunctionPolicy
loads = []
def load(weights, extra=0):
    loads.append(weights)
    word = int(open(weights).read()) + extra
    return FunctionPolicy(lambda observations: np.full(len(observations), word))
fixed = FunctionPolicy(lambda observations: np.full(len(observations), 33))
"""


def test_a_function_is_an_agent_by_name_with_arguments_and_loads_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "own_function.py").write_text(OWN)
    (tmp_path / "word.txt").write_text("32")
    for agent in ("own_function:load:weights=word.txt:extra=1", "own_function:fixed"):
        maker = controller(agent)
        lineup = Lineup(make_game("versus"), [maker(), maker()])
        lineup.reset(np.arange(1), np.arange(1))
        assert lineup.keys().tolist() == [[33, 33]]
    with pytest.raises(DanmakuError, match="unexpected keyword argument 'wieghts'"):
        controller("own_function:load:wieghts=word.txt")()
    with pytest.raises(DanmakuError, match="takes no arguments"):
        controller("own_function:fixed:extra=1")()
    assert sys.modules.pop("own_function").loads == ["word.txt"]


def test_the_network_of_the_docs_plays_as_in_its_env_and_as_an_opponent(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "my_net.py").write_text(blocks("docs/agents.md", "python")[1])
    torch.manual_seed(0)
    layers = [torch.nn.Flatten(), torch.nn.Linear(4 * 133, 64), torch.nn.Tanh(), torch.nn.Linear(64, 256)]
    network = torch.nn.Sequential(*layers)
    torch.nn.init.normal_(network[1].weight)
    torch.save(network.state_dict(), "net.pt")
    agent = blocks("docs/agents.md", "sh")[0].split()[2]

    def predict(observations, starts):
        return network(torch.from_numpy(observations)).argmax(dim=1).numpy()

    env = make_vec_env(ENV_IDS["survival"], 16, 0, max_frames=40, frame_skip=2, frame_stack=4)
    assert_plays_as_in(env, predict, controller(agent, "survival"), {"max_frames": 40}, 2)
    env = gym.make(ENV_IDS["versus"], opponent=agent).unwrapped
    env.reset(seed=0)
    expected = predict(np.stack([env.game.view(1).observe()] * 4, axis=1), None)[0]
    env.step(0)
    assert env.game.applied_keys[0, 1] == expected
    del sys.modules["my_net"]
