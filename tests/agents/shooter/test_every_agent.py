"""What all of the shooter's agents promise, in the real game."""

import copy
import pickle

import numpy as np
import pytest

from danmaku_agents import controller
from danmaku_agents.loading.catalogue import BASELINES
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.lineup import Lineup
from danmaku_env.games import make_game
from tests.agents.shooter.helpers import advance, digest_of_keys, play, started_lineup
from tests.processes import python

AGENTS = [name for name, entry in BASELINES.items() if ".shooter." in entry.classes.get("versus", "")]
AGENTS.remove("cpu")
BUSY = {"difficulty": "lunatic", "character": "random"}


def made(name):
    return controller(name)()


@pytest.fixture(scope="module")
def mid_match():
    """Three matches with hazards near the players."""
    lineup = started_lineup(made("wide-dodger"), [5, 6, 7], **BUSY)
    advance(lineup, 1200)
    assert lineup.game.playing.all()
    return lineup.game


def handed_over(game, agent):
    lineup = Lineup(copy.deepcopy(game), [agent])
    lineup.reset_seat(0, np.arange(game.num_matches), game.seeds)
    return lineup


@pytest.mark.parametrize("name", AGENTS)
def test_keys_do_not_depend_on_the_batch(name):
    lineup = started_lineup(made(name), [1, 2, 3], **BUSY)
    advance(lineup, 301)
    lineup.reset(np.array([1]), np.array([9]))
    assert (advance(lineup, 700)[:, 1:2] == play(made(name), [9], 700, **BUSY)).all()


@pytest.mark.parametrize("name", AGENTS)
def test_copies_play_on_identically(name, mid_match):
    lineup = handed_over(mid_match, made(name))
    advance(lineup, 31)
    copies = [copy.deepcopy(lineup), pickle.loads(pickle.dumps(lineup))]
    expected = advance(lineup, 100)
    for each in copies:
        assert (advance(each, 100) == expected).all()


@pytest.mark.parametrize("name", AGENTS)
def test_a_reset_in_mid_match_forgets_everything(name, mid_match):
    used = made(name)
    advance(handed_over(mid_match, used), 7)
    fresh = advance(handed_over(mid_match, made(name)), 100)
    assert (advance(handed_over(mid_match, used), 100) == fresh).all()


@pytest.mark.parametrize("name", AGENTS)
def test_explaining_changes_nothing(name, mid_match):
    agent = made(name)
    lineup, keys = handed_over(mid_match, agent), []
    for _ in range(20):
        reasoning = agent.explain(lineup.game.view(0), 2)
        keys.extend(advance(lineup, 1))
    assert reasoning.note
    assert (keys == advance(handed_over(mid_match, made(name)), 20)).all()


@pytest.mark.parametrize("name", AGENTS)
def test_ended_matches_get_no_keys(name):
    lineup = started_lineup(made(name), [0, 1], max_frames=10)
    advance(lineup, 10)
    lineup.reset(np.array([0]), np.array([0]))
    assert not any(lineup.keys()[1, 0] for _ in range(2))


@pytest.mark.parametrize("name", ["dodger", "wide-dodger", "tactician", "planner"])
def test_agents_that_are_asked_only_now_and_then_still_answer(name):
    game, agent = make_game("versus", 1), made(name)
    lineup = Lineup(game, [None, agent])
    lineup.reset(np.array([0]), np.array([0]))
    for skip in (1, 3, 50, 2, 400):
        keys = lineup.keys()
        for _ in range(skip):
            game.advance(keys)
    assert game.frames[0] == 456


@pytest.mark.parametrize("name", ["dodger", "wide-dodger"])
def test_reading_only_near_hazards_changes_no_risk(name, mid_match):
    agent = made(name)
    lineup, risky = handed_over(mid_match, agent), 0
    for _ in range(300):
        view, whole = lineup.game.view(0), copy.copy(lineup.game.view(0))
        whole.hazards = lambda frames, margin, view=view: view.hazards()
        for match in range(3):
            risks = agent.explain(view, match).risks
            assert risks == agent.explain(whole, match).risks
            risky += any(risks.values())
        advance(lineup, 1)
    assert risky > 10


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_can_go_on_to_a_smaller_batch(name):
    agent = made(name)
    play(agent, [0, 1, 2], 5)
    assert (play(agent, [3], 50) == play(made(name), [3], 50)).all()


@pytest.mark.parametrize("name", ["tapper", "charger", "chaser", "steering", "tactician", "planner"])
def test_keys_before_reset_is_refused(name, mid_match):
    with pytest.raises(DanmakuError, match="reset"):
        made(name).keys(mid_match.view(0))


def test_plain_numpy_gives_the_same_keys():
    names = [name for name in AGENTS if name != "reflex"]  # which is plain NumPy over `features` already
    code = f"from tests.agents.shooter.helpers import digest_of_keys; print(digest_of_keys({names}))"
    assert python("-c", code, NUMBA_DISABLE_JIT="1").stdout.strip() == digest_of_keys(names)


def test_searching_pays():
    hits = {}
    for name in ("attacker", "tactician", "planner"):
        lineup = started_lineup(made(name), range(6), difficulty="lunatic")
        advance(lineup, 2500)
        hits[name] = lineup.game.statistics(0)["hits"].sum()
    assert hits["planner"] <= hits["tactician"] < hits["attacker"]
