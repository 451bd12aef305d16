import gymnasium
import numpy as np
import pytest

from danmaku_agents.shooter import Charger
from danmaku_env import ENV_IDS, Lineup, make_game
from danmaku_env.core.actions import Attack, Fire
from tests.env.shooter.helpers import QUIET

MATCHES = 12  # enough to draw every character
CALM = {"character": "random", "rules": QUIET | {"start_gauge": 400}}


def fired(game):
    """Matches by C1 to C4."""
    return np.stack([game.statistics()[f"c{level}"] for level in range(1, 5)], axis=1)


def played(action_type, actions, **keywords):
    env = gymnasium.make_vec(ENV_IDS["survival"], MATCHES, action_type=action_type, **CALM, **keywords)
    env.reset(seed=0)
    for action in actions:
        env.step(np.tile(action, (MATCHES, 1)))
    return fired(env.game)


@pytest.mark.parametrize("delay", [0, 24, 25, 27, 30])
@pytest.mark.parametrize("level", [1, 2, 3, 4])
def test_an_attack_fires_its_own_level_under_any_delay(level, delay):
    actions = [(0, Attack.C1 + level - 1)] + [(0, Attack.NONE)] * 60
    counts = played("attacks", actions, action_delay=delay, action_hold=8, frame_skip=4)
    assert (counts == np.eye(4)[level - 1]).all()


@pytest.mark.parametrize("delay", [24, 25, 30])
def test_charging_without_pause_fires_no_other_level(delay):
    for action_type, action, level in ("attacks", (0, Attack.C1), 1), ("factored", (0, 0, Fire.CHARGE), 2):
        counts = played(action_type, [action] * 120, action_delay=delay, frame_skip=4)
        assert (counts[:, level - 1] >= 2).all() and counts.sum() == counts[:, level - 1].sum()


@pytest.mark.parametrize("delay", [23, 24, 30])
def test_the_charger_fires_c2_under_any_delay(delay):
    lineup = Lineup(make_game("survival", MATCHES, action_delay=delay, **CALM), [Charger()])
    lineup.reset(np.arange(MATCHES), np.arange(MATCHES))
    for _ in range(400):
        lineup.game.advance(lineup.keys())
    assert (fired(lineup.game) == [0, 2, 0, 0]).all()
