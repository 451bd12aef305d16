import gymnasium as gym
import numpy as np
import pytest
import torch

from danmaku_agents.networks.probes import NEAR, STARTS, probed, weigh_hazards
from danmaku_agents.networks.readers import HAZARD_TABLES
from danmaku_env.core.keys import LEFT, MOVE_KEYS, RIGHT
from danmaku_env.shooter.features import FEATURE_NAMES
from danmaku_env.shooter.observe.entities import COLUMNS

STILL, LEFTWARDS, RIGHTWARDS = (MOVE_KEYS.tolist().index(key) for key in (0, LEFT, RIGHT))
UNTRAINED = np.zeros_like(STARTS)


def found_of(place=0, **columns):
    """Moves by probes, for a player in the middle of the field and one hazard, in this row of its table."""
    player, rows = np.zeros((1, 25), np.float32), np.zeros((1, 128, len(COLUMNS)), np.float32)
    player[0, [FEATURE_NAMES.index(f"player.speed_{name}") for name in ("fast", "slow")]] = 4 / 8, 2 / 8
    rows[0, :place] = [{"dy": 1, "width": 0.1, "height": 0.1, "hittable": 1}.get(name, 0) for name in COLUMNS]
    rows[0, place] = [({"hittable": 1} | columns).get(name, 0) for name in COLUMNS]
    return probed(UNTRAINED, player, np.zeros((1, 9), np.float32), [rows, rows[:, :0], rows[:, :0]])[:, 0]


def test_the_last_row_is_seen_long_before_it_arrives():
    found = found_of(127, dy=-140 / 448, vy=3 / 8, width=12 / 128, height=12 / 128)
    assert not found[:, :NEAR].any()
    assert found[STILL, NEAR:].max() == 1 and found[LEFTWARDS, NEAR:].max() < 1


def test_a_laser_is_a_hazard_along_its_whole_length():
    laser = {"dx": 16 / 448, "dy": -200 / 448, "width": 400 / 448, "height": 8 / 128, "sin": 1}
    fourth_frame = found_of(**laser)[:, 3]
    assert fourth_frame[RIGHTWARDS] == 1 and fourth_frame[LEFTWARDS] == 0
    assert found_of(**laser | {"width": 100 / 448})[RIGHTWARDS, 3] == 0
    assert found_of(**laser | {"hittable": 0, "left": 0.25})[RIGHTWARDS, 3] == 0.75


@pytest.fixture(scope="module")
def scene():
    keywords = {"character": "random", "start_frame": 9000}
    env = gym.make_vec(
        "Danmaku/Survival-v1", 16, obs_type="entities", action_delay=3, frame_skip=60, **keywords
    )
    env.reset(seed=0)
    frames = [env.step(np.resize(MOVE_KEYS, 16))[0] for _ in range(12)]
    entities = {name: np.concatenate([each[name] for each in frames[3::2]]) for name in frames[0]}
    assert entities["bullets"][..., COLUMNS.index("sin")].any() and entities["ex_attacks_mask"].any()
    return entities["player"], entities["keys"][:, :9], [entities[name] for name in HAZARD_TABLES]


def test_the_loop_gives_the_bits_of_the_definition(scene):
    player, keys, tables = scene
    expected = weigh_hazards(STARTS, player, keys, np.concatenate(tables, 1))
    assert np.array_equal(probed(UNTRAINED, *scene), expected) and expected.any(axis=(0, 1)).all()


def test_the_slopes_follow_the_gradient_of_the_definition(scene, monkeypatch):
    player, keys, tables = scene
    tensors = torch.tensor(player[:32]), torch.tensor(keys[:32]), [torch.tensor(each[:32]) for each in tables]

    def gradient():
        learnt = torch.tensor(UNTRAINED, requires_grad=True)
        probed(learnt, *tensors).sum().backward()
        return learnt.grad.flatten().numpy()

    quick = gradient()
    monkeypatch.setattr(torch.compiler, "is_compiling", lambda: True)
    assert np.corrcoef(quick, gradient())[0, 1] > 0.98 and quick.sum() == pytest.approx(
        gradient().sum(), rel=0.1
    )
