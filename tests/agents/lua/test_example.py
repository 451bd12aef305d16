import numpy as np
import pytest

import danmaku_agents
from danmaku_agents.evaluation import play_episodes
from danmaku_agents.lua import EXAMPLE
from danmaku_env import make_game
from danmaku_env.core.lineup import ask
from danmaku_env.shooter.kinds import CHARACTER_NAMES
from tests.agents.lua.helpers import started


@pytest.mark.parametrize(("seed", "character"), list(enumerate(CHARACTER_NAMES)))
def test_the_example_sends_the_keys_of_attacker(seed, character):
    """20 seconds that are full of EX attacks."""
    characters = {"character": character, "opponent_character": character}
    game = make_game("versus", difficulty="lunatic", rules={"ex_cost_factor": 0.1}, **characters)
    seat = seed % 2
    lineup = started(game, [None] * seat + [danmaku_agents.controller("attacker")()], [seed])
    script = danmaku_agents.controller(EXAMPLE)()
    script.reset(np.array([0]), np.array([seed]))
    words, attacks = set(), set()
    while game.playing[0] and game.frames[0] < 1200:
        keys, view = lineup.keys(), game.view(seat)
        assert ask(script, view, 1)[0] == keys[0, seat], f"frame {game.frames[0]}"
        words.add(int(keys[0, seat]))
        attacks |= set(view.ex_attacks.id[0].tolist())
        game.advance(keys)
    assert len(words) > 4 and len(attacks) > 4


@pytest.mark.parametrize("game", ["barrage", "blitz"])
def test_the_example_plays_other_games_as_attacker_does(game):
    script, attacker = (
        play_episodes(game, agent, range(2), keywords={"max_frames": 300}) for agent in (EXAMPLE, "attacker")
    )
    assert script == attacker and script[0].keys_digest != script[1].keys_digest
