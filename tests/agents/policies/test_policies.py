import dataclasses
import json
import pickle
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import safetensors.numpy
import torch

from danmaku_agents import controller
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.loading.catalogue import SHIPPED_POLICIES, policy_path
from danmaku_agents.policies.file import SIZE_LIMIT, read_policy
from danmaku_agents.policies.loading import chooser_of, player_of
from danmaku_env import DanmakuError, Lineup, make_game
from danmaku_env.core.keys import BOMB, MOVE_KEYS, SHOT
from danmaku_env.shooter.features import FEATURE_NAMES
from tests.agents.training.helpers import STORED_RUN, small_learner, stored_policy

RELEASED_KEYS = json.loads(STORED_RUN.with_name("policy_keys.json").read_text())


def scrambled_learner(*arguments, **request):
    """Every weight matters in it, as in a trained one."""
    learner = small_learner(*arguments, **request)
    for weights in learner.model.policy.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    return learner


def random_observations(learner, count=300):
    learner.env.observation_space.seed(0)
    observations = np.stack([learner.env.observation_space.sample() for _ in range(count)])
    observations[::2] = np.minimum(np.abs(observations[::2]) * 8, 1)  # with hits ahead, and often no way out
    observations[::4, FEATURE_NAMES.index("player.safe")] = 0
    return observations


def lineup_of(player, game="survival", matches=1):
    lineup = Lineup(make_game(game, matches), [player])
    lineup.reset(np.arange(matches), np.arange(matches))
    return lineup


@pytest.mark.parametrize(
    ("env", "algorithm", "action_type"),
    [
        ("survival", "ppo", "keys"),
        ("barrage", "ppo", "keys"),
        ("survival", "ppo", "buttons"),
        ("versus", "a2c", "factored"),
        ("survival", "dqn", "keys"),
        ("pursuit", "ppo", "keys"),
    ],
)
def test_numpy_chooses_what_the_model_does(env, algorithm, action_type):
    learner = scrambled_learner(env, algorithm, set={"action_type": action_type}, param={"hidden": [32, 16]})
    observations = random_observations(learner)
    actions, _ = learner.model.predict(observations, deterministic=True)
    expected = learner.env.vector_env.task.action_type.codes(actions, (len(actions),))
    assert len(set(expected)) > 2
    assert np.array_equal(chooser_of(learner.policy()).codes(observations, np.arange(len(actions))), expected)


def test_a_policy_keeps_its_own_frame_skip():
    policy = read_policy(stored_policy("generic-habits"))
    policy = dataclasses.replace(policy, design=dataclasses.replace(policy.design, frame_skip=5))
    lineup, sent = lineup_of(player_of(policy)), []
    for _ in range(300):
        keys = lineup.keys()
        sent.append(keys[0, 0])
        lineup.game.advance(keys)
    changes = np.flatnonzero(np.diff(sent)) + 1
    assert np.gcd.reduce(changes) == 5


def test_explain_gives_the_chance_of_each_move():
    lineup = lineup_of(player_of(scrambled_learner().policy()), matches=2)
    chances = lineup.controllers[0].explain(lineup.game.view(), 1).probabilities
    assert set(chances) == set(MOVE_KEYS.tolist()) and sum(chances.values()) == pytest.approx(1)
    assert max(chances, key=chances.get) == lineup.keys()[1, 0] & ~(SHOT | BOMB)


def test_a_new_process_repeats_an_evaluation_without_torch():
    script = (
        "import sys; from danmaku_agents import controller\n"
        "from danmaku_agents.evaluation import play_episodes\n"
        "agent, keywords = controller('ppo-survival', 'survival'), {'max_frames': 600}\n"
        "episodes = play_episodes('survival', agent, range(3), keywords=keywords, batch_size=1)\n"
        "print(*(episode.keys_digest for episode in episodes), 'torch' in sys.modules)"
    )
    printed = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    ).stdout
    agent = pickle.loads(pickle.dumps(controller("ppo-survival", "survival")))
    episodes = play_episodes("survival", agent, range(3), keywords={"max_frames": 600})
    assert printed.split() == [*(episode.keys_digest for episode in episodes), "False"]


@pytest.mark.parametrize("name", SHIPPED_POLICIES)
def test_a_shipped_policy_is_small_and_says_how_it_was_made(name):
    path = policy_path(name)
    assert path.stat().st_size < 1_000_000
    assert read_policy(path).origin["settings"]["env"] == SHIPPED_POLICIES[name]


def test_the_stored_policy_plays():
    lineup = lineup_of(controller(STORED_RUN, "pursuit")(), "pursuit")
    chances = lineup.controllers[0].explain(lineup.game.view(), 0).probabilities
    assert max(chances, key=chances.get) == lineup.keys()[0, 0] & ~SHOT


def _newer(path):
    path.write_bytes(
        safetensors.numpy.save({"a": np.zeros(1)}, {"danmaku_policy": json.dumps({"format": 3})})
    )


def _too_large(path):
    with path.open("wb") as file:
        file.truncate(SIZE_LIMIT + 1)


def _with_head(values):
    policy = read_policy(STORED_RUN / "best.safetensors")
    return dataclasses.replace(policy, tensors=policy.tensors | {"head.weight": np.float32(values)}).write


@pytest.mark.parametrize(
    ("name", "write", "cause"),
    [
        ("gone.safetensors", lambda path: None, "no such file"),
        ("empty.safetensors", Path.touch, "not a policy file"),
        ("other.safetensors", lambda path: safetensors.numpy.save_file({}, path), "not a policy file"),
        ("newer.safetensors", _newer, "needs a newer danmaku-env"),
        ("large.safetensors", _too_large, "larger than the limit"),
        ("nan.safetensors", lambda path: _with_head([np.nan])(path), "not finite"),
        ("shape.safetensors", lambda path: _with_head([[1.0]])(path), "do not fit"),
        ("folder", Path.mkdir, "not a run folder"),
    ],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, name, write, cause):
    write(tmp_path / name)
    with pytest.raises(DanmakuError, match=f"{name}: .*{cause}"):
        controller(tmp_path / name, "pursuit")


def test_a_policy_of_another_game_is_refused():
    with pytest.raises(DanmakuError, match="trained on pursuit and cannot play versus"):
        controller(STORED_RUN, "versus")


@pytest.mark.parametrize("name", sorted({*SHIPPED_POLICIES, *RELEASED_KEYS}))
def test_a_policy_sends_the_keys_that_it_was_released_with(name):
    path = policy_path(name) if name in SHIPPED_POLICIES else stored_policy(name)
    game = read_policy(path).design.game
    keywords = {} if game == "pursuit" else {"max_frames": 400, "difficulty": "lunatic"}
    keywords |= {"split": "train"} if game == "barrage" else {}
    [episode] = play_episodes(game, path, [0], keywords=keywords)
    assert episode.keys_digest == RELEASED_KEYS[name]
