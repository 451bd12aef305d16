import numpy as np
import pytest

import danmaku_agents
from danmaku_agents.lua import EXAMPLE
from danmaku_env import make_game
from danmaku_env.core.lineup import ask
from danmaku_env.shooter.kinds import CHARACTER_NAMES
from tests.agents.lua.helpers import started


@pytest.mark.parametrize(("seed", "character"), list(enumerate(CHARACTER_NAMES)))
def test_the_example_sends_the_keys_of_attacker(seed, character):
    """The first 40 seconds of a round for each character. docs/lua.md has the command for whole rounds."""
    game = make_game("versus", character=character, opponent_character=character, difficulty="lunatic")
    seat = seed % 2
    lineup = started(game, [None] * seat + [danmaku_agents.controller("attacker")()], [seed])
    script = danmaku_agents.controller(EXAMPLE)()
    script.reset(np.array([0]), np.array([seed]))
    words = set()
    while game.playing[0] and game.frames[0] < 2400:
        keys = lineup.keys()
        assert ask(script, game.view(seat), 1)[0] == keys[0, seat], f"frame {game.frames[0]}"
        words.add(int(keys[0, seat]))
        game.advance(keys)
    assert len(words) > 4
