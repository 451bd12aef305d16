import numpy as np
import pytest

from danmaku_agents.shooter import Combined, Dodger, Masked, Tapper
from danmaku_agents.shooter.attacker import Attacker
from danmaku_agents.trivial import Idle
from danmaku_env.core.controller import Reasoning
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.keys import BOMB, RIGHT, SHOT
from tests.agents.shooter.helpers import Screen, first_key, rect

THREAT = Screen([rect(0, 372, vy=3)])


class Holding(Idle):
    def __init__(self, word):
        self.word = word

    def keys(self, view):
        return [self.word]


def test_attacker_dodges_and_fires_at_once():
    assert first_key(Attacker(), THREAT) == RIGHT | SHOT


def test_masking_removes_only_the_given_keys():
    assert first_key(Masked(Holding(255), SHOT | BOMB), THREAT) == 252
    assert Masked(Holding(255), SHOT).keys(THREAT).dtype == np.uint8


def test_the_reasoning_is_the_movers():
    assert Masked(Attacker(), SHOT).explain(THREAT, 0) == Dodger().explain(THREAT, 0)
    assert Combined(Idle(), Tapper()).explain(THREAT, 0) == Reasoning()


@pytest.mark.parametrize(
    ("use", "cause"),
    [
        (lambda: Combined(Dodger, Tapper()), "mover must be a Controller"),
        (lambda: Combined(Dodger(), "tapper"), "gunner must be a Controller"),
        (lambda: Masked(Dodger(), 256), "off must be"),
        (lambda: first_key(Combined(Holding(300), Tapper()), THREAT), "Holding must return"),
    ],
)
def test_bad_parts_are_named(use, cause):
    with pytest.raises(DanmakuError, match=cause):
        use()
