import gymnasium
import pytest

from danmaku_agents import controller
from danmaku_env import ENV_IDS, DanmakuError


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
