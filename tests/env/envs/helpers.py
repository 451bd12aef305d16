import numpy as np
from gymnasium.utils.env_checker import data_equivalence

from danmaku_agents import controller
from danmaku_env.games import ENV_IDS, describe

SURVIVAL, VERSUS, BLITZ, PURSUIT, BARRAGE = (
    ENV_IDS[game] for game in ("survival", "versus", "blitz", "pursuit", "barrage")
)
_BRIEF = {"life": 1, "first_fairy_frame": 1, "first_attack_frame": 1, "hit_side": 40}
_SHORT = {
    "survival": {"rules": _BRIEF, "frame_skip": 8, "max_frames": 190},
    "versus": {"rules": _BRIEF | {"first_visit_frame": 1}, "frame_skip": 12, "max_frames": 330},
    "blitz": {"rules": _BRIEF | {"first_visit_frame": 1}, "frame_skip": 12, "max_frames": 240},
    "pursuit": {"max_steps": 25},
    "barrage": {"difficulty": "lunatic", "frame_skip": 6, "max_frames": 124},
}
# By id, the keywords for episodes so short that they end in both ways within a test.
SHORT = {env_id: _SHORT[game] for game, env_id in ENV_IDS.items()}


def with_opponent(env_id):
    return {"opponent": controller("random")} if describe(env_id).has_opponent else {}


def assert_same(first, second):
    assert data_equivalence(first, second, exact=True)


def play(env, keys):
    return [env.step(each) for each in keys]


class Holder:
    """A Controller that holds one key word."""

    def __init__(self, word):
        self.word = word

    def reset(self, matches, seeds):
        pass

    def keys(self, view):
        return np.full(len(view.playing), self.word)


def place(view):
    """An observation of a user's own, for every game."""
    return np.column_stack([view.observe()[:, :2], view.frames, view.statistics["hits"]])


def rightness(view):
    return view.observe()[:, 0] + view.frames / 100
