"""Cloning, snapshots and restoring by index, in every game."""

import pickle

import numpy as np
import pytest

from danmaku_env import DanmakuError, make_game
from tests.env.shooter.helpers import wandering_keys

KEYWORDS = {
    "barrage": {"families": "all", "difficulty": "lunatic", "action_delay": 3, "action_hold": 2},
    "survival": {"start_frame": 9000, "repeat_action_probability": 0.2},
    "versus": {"difficulty": "lunatic", "character": "random"},
    "pursuit": {"map": "maze"},
}
MATCHES = 6


def played(name, frames=400):
    """Some matches are young, so that pools of every size meet."""
    game = make_game(name, MATCHES, **KEYWORDS[name])
    game.reset(np.arange(MATCHES), np.arange(MATCHES))
    play(game, frames)
    game.reset([1, 4], [11, 14])
    return play(game, 5)


def play(game, frames):
    """Every match gets the same keys, and the game's own players take the other seats."""
    for word in wandering_keys(0, frames):
        game.advance(np.tile([word, -1, -1][: len(game.seats)], (game.num_matches, 1)))
    return game


def whole_states(game):
    """With what lies behind the pools' counts."""
    if game.name == "pursuit":
        return list(game.snapshot().states)
    return [row.tobytes() for row in game.matches.view(np.uint8).reshape(game.num_matches, -1)]


@pytest.mark.parametrize("name", KEYWORDS)
@pytest.mark.parametrize(
    ("sources", "targets"), [([0, 1], [4, 5]), ([1, 0, 2, 2], [0, 1, 2, 3]), (3, range(MATCHES)), ([], [])]
)
def test_a_clone_is_its_source_to_the_byte_and_plays_on_alike(name, sources, targets):
    game, untouched = played(name), played(name)
    origin = np.arange(MATCHES)
    origin[list(targets)] = sources
    game.clone(sources, targets)
    for _ in range(2):
        assert whole_states(game) == [whole_states(untouched)[index] for index in origin]
        play(game, 100), play(untouched, 100)


@pytest.mark.parametrize("name", KEYWORDS)
def test_snapshots_go_between_batches_of_any_size(name):
    batch, single = played(name), make_game(name, **KEYWORDS[name])
    before = whole_states(batch)
    single.restore(pickle.loads(pickle.dumps(batch.snapshot([4, 2])))[1])
    assert whole_states(single) == [before[2]]
    batch.restore(single.snapshot(), [0, 5, 1])
    assert whole_states(batch) == [before[index] for index in (2, 2, 2, 3, 4, 2)]


def test_a_snapshot_holds_only_what_is_live():
    game = played("barrage")
    assert max(map(len, game.snapshot().states)) < game.matches.itemsize / 3


@pytest.mark.parametrize("name", ["barrage", "pursuit"])
@pytest.mark.parametrize(
    "indices", [[0, 6], [0, -1], [0, 0], [0, 1.5], [[0, 1]], [[0], 1], "ab", [True, False], [0, 1, 2]]
)
def test_bad_indices_change_nothing(name, indices):
    game = played(name, 50)
    before = game.snapshot()
    with pytest.raises(DanmakuError):
        game.clone([2, 3], indices)
    with pytest.raises(DanmakuError):
        game.restore(before[[2, 3]], indices)
    assert game.snapshot() == before
