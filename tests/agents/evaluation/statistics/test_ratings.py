import numpy as np
import pytest

from danmaku_agents.evaluation import rate
from tests.agents.evaluation.helpers import simulated

STRENGTHS = {"a": 250, "b": 100, "c": -50, "d": -300}


def by_strength(strengths, generator):
    def play(agent, opponent, seed):
        chance = 1 / (1 + 10 ** ((strengths[opponent] - strengths[agent]) / 400))
        return 100, "win" if generator.random() < chance else "loss"

    return play


def covered(play_for_trial, trials=150):
    leagues = (rate(simulated("league", STRENGTHS, 10, play_for_trial())) for _ in range(trials))
    return np.mean(
        [each.rating.low <= STRENGTHS[each.name] <= each.rating.high for one in leagues for each in one]
    )


def test_ratings_recover_known_strengths():
    standings = rate(simulated("league", "dbac", 1000, by_strength(STRENGTHS, np.random.default_rng(0))))
    assert [each.name for each in standings] == list(STRENGTHS)
    assert [each.rating.value for each in standings] == pytest.approx(list(STRENGTHS.values()), abs=15)


def test_intervals_cover_known_strengths_about_95_times_in_100():
    generator = np.random.default_rng(0)
    assert 0.93 < covered(lambda: by_strength(STRENGTHS, generator)) < 0.99


def test_intervals_hold_when_both_seats_of_a_seed_are_the_same_game():
    generator = np.random.default_rng(0)

    def mirrored():
        play, winners = by_strength(STRENGTHS, generator), {}

        def replay(agent, opponent, seed):
            winner = agent if play(agent, opponent, seed)[1] == "win" else opponent
            return 100, "win" if winners.setdefault(
                (*sorted((agent, opponent)), seed), winner
            ) == agent else "loss"

        return replay

    assert 0.91 < covered(mirrored) < 0.99


@pytest.mark.parametrize("episodes", [1, 2000])
def test_an_agent_that_never_loses_has_a_finite_rating_and_an_interval_of_some_width(episodes):
    standings = rate(
        simulated("league", "cab", episodes, lambda one, other, _: (9, "win" if one < other else "loss"))
    )
    assert [each.name for each in standings] == ["a", "b", "c"]
    assert np.isfinite([each.rating for each in standings]).all()
    assert standings[0].rating.high - standings[0].rating.low > 100


def test_the_matrix_counts_both_seats_and_takes_time_outs_as_draws():
    outcomes = {"a": ["win", "win", "draw"], "b": ["win", "loss", "timeout"]}
    first, second = rate(simulated("league", "ab", 3, lambda agent, _, seed: (9, outcomes[agent][seed])))
    assert (first.against, second.against) == ({"b": (3, 2, 1)}, {"a": (1, 2, 3)})
    assert first.total.score == pytest.approx(4 / 6)


def test_runs_that_differ_widen_their_groups_interval():
    def width(spread):
        strengths = {"x": 0, "low": -spread, "mid": 0, "high": spread}
        play = by_strength(strengths, np.random.default_rng(0))
        results = simulated("league", ["x"], 100, play, groups={"g": ["low", "mid", "high"]})
        assert ("low", "mid") not in results.rows
        group = next(each for each in rate(results) if each.name == "g")
        assert (group.runs, sum(group.total)) == (3, 600)
        return group.rating.high - group.rating.low

    assert width(300) > 3 * width(0)
