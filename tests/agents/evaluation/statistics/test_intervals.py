import math

import numpy as np
import pytest
from scipy import stats

from danmaku_agents.evaluation.statistics import intervals


def coverage(trial, truth, trials=400):
    generator = np.random.default_rng(1)
    estimates = (trial(generator) for _ in range(trials))
    return np.mean([low <= truth <= high for _, low, high in estimates])


def test_the_mean_of_skewed_scores_is_covered_about_95_times_in_100():
    assert (
        0.92 < coverage(lambda draw: intervals.mean(draw.gamma(2, 1500, (1, 30))), 3000, trials=1200) < 0.98
    )


@pytest.mark.parametrize("episodes", [2, 5])
def test_a_handful_of_episodes_is_covered_too(episodes):
    assert 0.92 < coverage(lambda draw: intervals.mean(draw.normal(0, 1, (1, episodes))), 0) < 0.98


def test_the_interquartile_mean_is_covered_about_95_times_in_100():
    truth = stats.expon.expect(lb=stats.expon.ppf(0.25), ub=stats.expon.ppf(0.75), conditional=True)
    assert (
        0.92 < coverage(lambda draw: intervals.interquartile_mean(draw.exponential(1, (1, 32))), truth) < 0.98
    )


@pytest.mark.parametrize("chance", [0.5, 0.9])
def test_a_win_rate_is_covered_about_95_times_in_100(chance):
    assert 0.92 < coverage(lambda draw: intervals.share(1.0 * (draw.random((1, 64)) < chance)), chance) < 0.99


def test_a_group_of_three_runs_is_covered_where_pooling_their_episodes_is_not():
    def scores(draw):
        return draw.normal(0, 1, (3, 1)) + draw.normal(0, 1, 20) + draw.normal(0, 1, (3, 20))

    assert 0.92 < coverage(lambda draw: intervals.mean(scores(draw)), 0) < 0.99
    assert coverage(lambda draw: intervals.mean(scores(draw).mean(axis=0)[None]), 0) < 0.7


def test_paired_differences_are_covered_and_leave_out_what_the_seed_does_to_both():
    def difference(draw):
        luck = draw.normal(0, 100, (1, 20))
        return intervals.mean_difference(luck + draw.normal(3, 1, 20), luck)

    assert 0.92 < coverage(difference, 3) < 0.98
    assert difference(np.random.default_rng(0)).low > 2


def test_a_difference_in_wins_is_covered_about_95_times_in_100():
    def difference(draw):
        return intervals.share_difference(*(1.0 * (draw.random((1, 64)) < chance) for chance in (0.7, 0.4)))

    assert 0.92 < coverage(difference, 0.3) < 0.98


@pytest.mark.parametrize(("runs", "statistic"), [(1, 0), (3, 1), (5, 1)])
def test_a_score_over_tasks_is_covered_about_95_times_in_100(runs, statistic, monkeypatch):
    monkeypatch.setattr(intervals, "_RESAMPLES", 200)

    def score(draw):
        skill = draw.normal(0, 0.3 * (runs > 1), (runs, 1))
        tasks = [level + skill + draw.normal(0, 1 + level, (runs, 40)) for level in (-0.5, -0.2, 0.2, 0.5)]
        return intervals.over_tasks(tasks)[statistic]

    assert 0.91 < coverage(score, 0, trials=300) < 0.99


def test_the_interquartile_mean_is_scipys_trimmed_mean():
    scores = np.random.default_rng(0).exponential(1, (3, 11))
    assert intervals.interquartile_mean(scores).value == pytest.approx(stats.trim_mean(scores.ravel(), 0.25))


@pytest.mark.filterwarnings("error")
def test_the_edges():
    assert intervals.mean(np.full((2, 9), 5.0)) == (5, 5, 5)
    assert math.isnan(intervals.mean(np.array([[5.0]])).low)
    value, low, high = intervals.share(np.ones((1, 10)))
    assert value == high == 1 and 0.6 < low < 0.75
