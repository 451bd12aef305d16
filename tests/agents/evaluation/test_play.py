import hashlib

import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_agents.evaluation import play_episodes
from danmaku_env import Lineup, Outcome, make_game

CASES = [
    ("survival", "random", None, {"max_frames": 700}),
    ("versus", "random", "random", {"max_frames": 200}),
    ("pursuit", "random", None, {"map": "open"}),
    ("pursuit", "random", "random", {"map": "tag"}),
]


def plain_loop(name, agent, opponent, keywords, seed):
    game = make_game(name, **keywords)
    lineup = Lineup(game, [controller(each, name)() for each in (agent, opponent) if each])
    lineup.reset(np.arange(1), np.array([seed]))
    sent = []
    while game.playing[0]:
        keys = lineup.keys()
        sent.append(keys[0, 0])
        game.advance(keys)
    digest = hashlib.sha256(bytes(sent)).hexdigest()[:16]
    statistics = {key: totals[0] for key, totals in game.statistics().items()}
    length = statistics["steps"] if name == "pursuit" else game.frames[0]
    return seed, length, Outcome(game.outcomes()[0]).label, digest, statistics


@pytest.mark.parametrize(("game", "agent", "opponent", "keywords"), CASES)
def test_rows_are_those_of_a_plain_loop(game, agent, opponent, keywords):
    seeds = [9, 3, 4]
    rival = opponent and controller(opponent, game)
    episodes = play_episodes(
        game, controller(agent, game), seeds, opponent=rival, keywords=keywords, batch_size=2
    )
    rows = [(each.seed, each.frames, each.outcome, each.keys_digest, each.statistics) for each in episodes]
    assert rows == [plain_loop(game, agent, opponent, keywords, seed) for seed in seeds]
    assert max(each.seconds_per_decision for each in episodes) > 0


def test_rows_are_the_same_for_1_match_or_256_and_long_episodes_are_all_there():
    def play(batch_size):
        agent = controller("random", "pursuit")
        return play_episodes("pursuit", agent, range(300), keywords={"map": "open"}, batch_size=batch_size)

    alone = play(1)
    assert [each.seed for each in alone] == list(range(300))
    assert {each.outcome for each in alone} == {"win", "timeout"}
    assert play(7) == play(256) == alone
