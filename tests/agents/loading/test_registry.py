import sys

import gymnasium
import pytest

from danmaku_agents import controller, make
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.trivial import Random
from danmaku_env import ENV_IDS, DanmakuError, parallel_env
from danmaku_env.games import games_of


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("doger", "did you mean 'dodger'"),
        ("wall-follower", "plays pursuit, not versus"),
        ("runs/missing", "no such file or folder"),
        ("no_such_module:Agent", "cannot load no_such_module:Agent"),
        ("collections:Counter", "is not a Controller"),
        ("pathlib:Path.exists", "could not be made"),
        ("", "unknown agent"),
    ],
)
def test_a_bad_agent_names_its_cause(agent, message):
    with pytest.raises(DanmakuError, match=message):
        controller(agent, "versus")()


@pytest.mark.parametrize("game", ["versus", "pursuit"])
def test_a_baseline_of_both_games_finds_out_which_it_plays(game):
    checksums = set()
    for opponent in (controller("influence"), controller("influence", game)):
        env = gymnasium.make(ENV_IDS[game], opponent=opponent).unwrapped
        env.reset(seed=0)
        for _ in range(8):
            env.step(0)
        checksums.add(env.game.checksum())
    assert len(checksums) == 1


def test_a_class_or_a_name_stands_wherever_an_agent_does():
    forms = ("random", Random, Random(), controller(Random), controller("random"))
    assert len({play_episodes("pursuit", form, [0])[0].keys_digest for form in forms}) == 1
    env = gymnasium.make(ENV_IDS["pursuit"])
    env.reset(seed=0)
    assert len({int(make(form, env).predict()[0]) for form in forms}) == 1


def test_what_has_no_obvious_meaning_is_refused():
    with pytest.raises(DanmakuError, match="a Controller's class"):
        controller(Random())
    with pytest.raises(DanmakuError, match="a list or a range"):
        play_episodes("pursuit", "idle", 10)
    with pytest.raises(DanmakuError, match="PettingZoo"):
        make("dodger", parallel_env())
    env = gymnasium.make(ENV_IDS["versus"], opponent=controller("wall-follower"))
    env.reset(seed=0)
    with pytest.raises(DanmakuError, match="plays pursuit, not versus"):
        env.step(0)


OWN_AGENT = """import numpy as np
class Sentry:
    def reset(self, matches, seeds):
        np.stack([])
    def keys(self, view): ...
class Unmade(Sentry):
    def __init__(self):
        np.stack([])
"""


@pytest.mark.parametrize(
    ("agent", "message"),
    [
        ("own_agent.py", "here own_agent:Sentry$"),
        ("./own_agent.py:Unmade", "here own_agent:Unmade$"),
        ("../own_agent.py:Sentry", "here own_agent:Sentry, from the file's folder"),
        ("own_agent:Sentry", r"\(own_agent.py, line 4\)$"),
        ("own_agent:Unmade", r"\(own_agent.py, line 8\)$"),
    ],
)
def test_messages_lead_to_the_users_own_file(agent, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", [*sys.path])
    (tmp_path / "own_agent.py").write_text(OWN_AGENT)
    with pytest.raises(DanmakuError, match=message):
        play_episodes("pursuit", agent, [0])
    sys.modules.pop("own_agent", None)


@pytest.mark.parametrize("game", games_of("shooter"))
def test_a_policy_made_for_one_game_plays_its_whole_family(game):
    maker = controller("ppo-versus")
    assert play_episodes(game, maker, [0], keywords={"max_frames": 5})[0].frames == 5
    with pytest.raises(DanmakuError, match="not pursuit"):
        play_episodes("pursuit", maker, [0])
