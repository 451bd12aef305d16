import numpy as np

from danmaku_agents.shooter import Charger, Tapper
from danmaku_env.core.keys import SHOT
from tests.agents.shooter.helpers import Screen, started


def test_tapper_starts_with_shot_and_alternates():
    tapper = started(Tapper())
    assert [tapper.keys(Screen())[0] for _ in range(5)] == [SHOT, 0, SHOT, 0, SHOT]
    assert started(tapper).keys(Screen())[0] == SHOT


def test_charger_follows_a_plain_reading_of_its_rule():
    charger, taps = started(Charger()), 0
    for gauge, charge in np.random.default_rng(0).choice([0, 199.9, 200, 200.1, 400], (300, 2)):
        if gauge > 200 and charge < 200:
            expected = 1
        else:
            taps += 1
            expected = taps % 2
        assert charger.keys(Screen(gauge=gauge, charge=charge))[0] == expected
