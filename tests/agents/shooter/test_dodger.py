import math

import numpy as np
import pytest

from danmaku_agents.shooter import Dodger
from danmaku_agents.shooter.dodger import WideDodger
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import LEFT, RIGHT
from tests.agents.shooter.helpers import PLAYER, Screen, circle, first_key, laser, rect

# The rule read afresh, in plain Python that shares nothing with the agent.
ARROWS = [(0x80, 1, 0), (0x40, -1, 0), (0x20, 0, 1), (0x10, 0, -1)]
ARROWS += [(0xA0, 1, 1), (0x60, -1, 1), (0x90, 1, -1), (0x50, -1, -1)]


def touches(hazard, frame, x, y, player, scale=1):
    dx = x - (hazard["x"] + frame * hazard["vx"])
    dy = y - (hazard["y"] + frame * hazard["vy"])
    if hazard["shape_kind"] == 1:
        return math.hypot(dx, dy) <= hazard["radius"] + player["hit_radius"] * scale
    if hazard["shape_kind"] == 2:
        turned = complex(dx, dy) / complex(math.cos(hazard["angle"]), math.sin(hazard["angle"]))
        dx, dy = turned.real - hazard["width"] / 2, turned.imag
    side = player["hit_side"] * scale
    return 2 * abs(dx) <= hazard["width"] + side and 2 * abs(dy) <= hazard["height"] + side


def plain_risks(player, hazards, horizon=5, enlargement=10, moves=5):
    candidates = [(0, 0.0, 0.0)]
    for slow, speed in ((0, player["speed_fast"]), (4, player["speed_slow"])):
        for key, dx, dy in ARROWS:
            candidates.append((key | slow, dx / math.hypot(dx, dy) * speed, dy / math.hypot(dx, dy) * speed))
    if enlargement:
        hazards = [
            each for each in hazards if touches(each, 0, player["x"], player["y"], player, enlargement)
        ]
    risks = {}
    for key, vx, vy in candidates[:moves]:
        risks[key] = 0.0
        for frame in range(1, horizon + 1):
            x = max(-136, min(136, player["x"] + frame * vx))
            y = max(16, min(432, player["y"] + frame * vy))
            risks[key] += 0.5**frame * sum(touches(each, frame, x, y, player) for each in hazards)
    return risks


def crowd(random, x, y):
    for _ in range(8):
        near = x + random.uniform(-45, 45), y + random.uniform(-45, 45)
        velocity = {"vx": random.uniform(-4, 4), "vy": random.uniform(-4, 4)}
        yield [
            rect(*near, random.uniform(4, 24), **velocity),
            circle(*near, random.uniform(4, 18), **velocity),
            laser(*near, random.integers(4) * math.pi / 2, **velocity),
        ][random.choice(3, p=[0.7, 0.2, 0.1])]


RULES = [
    (Dodger(), {}),
    (WideDodger(), {"horizon": 12, "enlargement": None, "moves": 17}),
    (Dodger(horizon=8, enlargement=4, moves=9), {"horizon": 8, "enlargement": 4, "moves": 9}),
]


@pytest.mark.parametrize(("dodger", "rule"), RULES)
def test_it_follows_a_plain_reading_of_the_rule(dodger, rule):
    random, chosen = np.random.default_rng(0), set()
    for _ in range(150):
        place = {"x": random.choice([-134.0, 0.0, 136.0]), "y": random.choice([18.0, 300.0, 432.0])}
        hazards = list(crowd(random, **place))
        expected = plain_risks({**PLAYER, **place}, hazards, **rule)
        screen = Screen(hazards, **place)
        assert dodger.explain(screen, 0).risks == expected
        assert first_key(dodger, screen) == min(expected, key=expected.get)
        chosen.add(first_key(dodger, screen))
    assert len(chosen) >= 5


def test_a_tie_goes_to_the_earliest_move():
    assert first_key(Dodger(), Screen()) == 0
    assert first_key(Dodger(), Screen([rect(0, 372, vy=3)])) == RIGHT
    assert first_key(Dodger(), Screen([rect(136, 372, vy=3)], x=136)) == LEFT


def test_only_the_wide_dodger_sees_beyond_the_enlarged_body():
    screen = Screen([rect(0, 366.9, vy=5)])
    assert (first_key(Dodger(), screen), first_key(WideDodger(), screen)) == (0, RIGHT)
    assert first_key(Dodger(), Screen([rect(0, 367, vy=5)])) == RIGHT


@pytest.mark.parametrize("bad", [{"horizon": 0}, {"horizon": 2.5}, {"moves": 8}, {"enlargement": math.nan}])
def test_a_bad_parameter_is_named(bad):
    with pytest.raises(DanmakuError, match=next(iter(bad))):
        Dodger(**bad)
