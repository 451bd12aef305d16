"""An exported script sends its policy's keys."""

import dataclasses
import re

import numpy as np
import pytest

from danmaku_agents import export
from danmaku_agents.exporting.lua_script import script_text
from danmaku_agents.loading.catalogue import policy_path
from danmaku_agents.lua import script_maker
from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.loading import player_of
from danmaku_env import DanmakuError, make_game
from danmaku_env.shooter.features import FEATURE_NAMES
from tests.agents.lua.helpers import keys_of, started, write_script
from tests.agents.training.helpers import small_learner, stored_policy

HUMAN = {"action_delay": 6, "action_hold": 4}


def scrambled(env, algorithm="ppo", network="generic", noise=0.3, **keywords):
    policy = small_learner(
        env, algorithm, set=keywords, param={"network": network, "hidden": [16, 16]}
    ).policy()
    rng = np.random.default_rng(0)
    tensors = {
        name: tensor + rng.normal(0, noise, tensor.shape).astype(tensor.dtype)
        if "weight" in name or name == "attack_rule"
        else tensor
        for name, tensor in policy.tensors.items()
    }
    return dataclasses.replace(policy, tensors=tensors)


def agreement(policy, folder, game, frames, **keywords):
    """The share of frames in which the policy would send what the script sends, as the script plays."""
    script = script_maker(write_script(folder, script_text(policy, "main.lua")), game)()
    lineup, player = started(make_game(game, **keywords), [script], [3]), player_of(policy)
    player.reset(np.arange(1), np.array([3]))
    pairs = []
    while lineup.game.playing[0] and len(pairs) < frames:
        keys = lineup.keys()
        pairs.append((keys[0, 0], player.keys(lineup.game.view())[0] & 0xF7))
        lineup.game.advance(keys)
    sent, expected = np.transpose(pairs)
    assert len(set(sent)) > 2
    return (sent == expected).mean()


@pytest.mark.parametrize(
    ("name", "game", "keywords", "least"),
    [
        ("ppo-barrage-human", "barrage", {"difficulty": "lunatic", **HUMAN}, 1.0),
        (
            "ppo-barrage-human",
            "barrage",
            {"difficulty": "lunatic", "action_delay": 3},
            0.9,
        ),  # it finds that out
        ("ppo-barrage", "barrage", {"difficulty": "lunatic"}, 1),
        # The host does not show the bullets that are on their way from the other field.
        ("ppo-versus", "versus", {"action_delay": 1}, 0.9),
        ("ppo-blitz", "survival", {"start_frame": 0}, 0.9),
        ("ppo-versus", "blitz", {"action_delay": 1}, 0.8),
        ("ppo-blitz", "blitz", {}, 0.8),
    ],
)
def test_shipped_policies(name, game, keywords, least, tmp_path):
    assert agreement(read_policy(policy_path(name)), tmp_path, game, 250, **keywords) >= least


@pytest.mark.parametrize(
    ("algorithm", "network", "keywords"),
    [
        ("ppo", "moves", {"frame_stack": 2, "frame_skip": 2, **HUMAN}),
        ("ppo", "generic", {"action_type": "buttons", "frame_stack": 3, **HUMAN}),
        ("dqn", "generic", {}),
    ],
)
def test_every_network_in_barrage(algorithm, network, keywords, tmp_path):
    policy = scrambled("barrage", algorithm, network, **keywords)
    assert agreement(policy, tmp_path, "barrage", 120, **policy.design.limits.as_keywords()) == 1


@pytest.mark.parametrize("action_type", ["attacks", "factored"])
def test_fire_modes_and_what_the_host_does_not_show(action_type, tmp_path):
    """A careless player is hit, charges and bombs. Only `incoming` is out of a script's reach."""
    policy = scrambled("versus", action_type=action_type)
    policy.tensors["body.0.weight"][:, FEATURE_NAMES.index("player.incoming")] = 0
    keywords = {"difficulty": "lunatic", "character": "icicle", "opponent_character": "orb"}
    assert agreement(policy, tmp_path, "versus", 700, **keywords) > 0.99


def test_a_charge_stops_at_its_level_under_a_long_delay(tmp_path):
    policy = scrambled("versus", action_type="attacks", action_delay=30)
    policy.tensors["head.bias"][-4] = 1000  # of C2
    script = script_maker(write_script(tmp_path, script_text(policy, "main.lua")), "versus")()
    game = make_game("versus", action_delay=30, rules={"start_gauge": 400})
    keys_of(started(game, [script], [3]), 200)
    assert [game.statistics()[level][0] for level in ("c2", "c3")] == [1, 0]


def test_the_attack_rule(tmp_path):
    policy = scrambled("versus", network="moves", noise=0.1)
    summary = policy.tensors["summary.weight"]
    summary[:, policy.design.move_width + 2 + FEATURE_NAMES.index("player.incoming")] = 0
    assert policy.design.attack_rule
    keywords = {"rules": {"start_gauge": 400}, **policy.design.limits.as_keywords()}
    assert agreement(policy, tmp_path, "versus", 400, **keywords) > 0.99


def test_a_script_needs_nothing_that_the_real_host_lacks():
    text = script_text(read_policy(policy_path("ppo-versus")), "main.lua")
    assert not re.search(r"\b(require|loadstring|setmetatable|dofile|io|os)\b *[(.]", text)
    assert text.isascii()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        ("ppo-pursuit", "pursuit"),
        ("ppo-barrage-entities", "entities"),
        (stored_policy("egocentric-habits"), "--imitate"),
        (stored_policy("generic-habits"), "--imitate"),
    ],
)
def test_what_a_script_cannot_hold_is_refused(name, reason):
    with pytest.raises(DanmakuError, match=reason):
        script_text(read_policy(policy_path(name)), "main.lua")


@pytest.mark.parametrize("name", ["my ai.lua", "ai.v2.lua", "霊夢.lua", "ai(1).lua"])
def test_a_name_that_the_real_host_would_not_load_is_refused(name, tmp_path):
    with pytest.raises(DanmakuError, match="would not load"):
        export("ppo-versus", tmp_path / name)
    assert not list(tmp_path.iterdir())
