"""Comparing agents on the same seeds: benchmarks, leagues and the suite, with statistics and reports.

results = bench(["dodger", "attacker"], "survival", episodes=200)
print(BenchReport(results, baseline="dodger"))
"""

from danmaku_agents.evaluation.chosen_episodes import record
from danmaku_agents.evaluation.play import Episode, play_episodes
from danmaku_agents.evaluation.reports.bench import BenchReport
from danmaku_agents.evaluation.reports.league import LeagueReport
from danmaku_agents.evaluation.reports.suite import SuiteReport
from danmaku_agents.evaluation.result_file import load_results, load_suite
from danmaku_agents.evaluation.results import Results, Score, SuiteResults
from danmaku_agents.evaluation.run import bench, league, suite
from danmaku_agents.evaluation.runner import Workers
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.evaluation.statistics.ratings import Standing, rate
from danmaku_agents.evaluation.statistics.summary import Summary, summarise

__all__ = [
    "BenchReport",
    "Episode",
    "Estimate",
    "LeagueReport",
    "Results",
    "Score",
    "Standing",
    "SuiteReport",
    "SuiteResults",
    "Summary",
    "Workers",
    "bench",
    "league",
    "load_results",
    "load_suite",
    "play_episodes",
    "rate",
    "record",
    "suite",
    "summarise",
]
