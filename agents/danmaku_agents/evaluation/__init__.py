"""Comparing agents on the same seeds: benchmarks, leagues and the suite, with statistics and reports.

results = bench(["dodger", "attacker"], "survival", episodes=200)
print(BenchReport(results, baseline="dodger"))
"""

from danmaku_agents.evaluation.chosen_episodes import record
from danmaku_agents.evaluation.play import Episode, play_episodes
from danmaku_agents.evaluation.reports.bench import BenchReport
from danmaku_agents.evaluation.reports.league import LeagueReport
from danmaku_agents.evaluation.results import Results, load_results
from danmaku_agents.evaluation.run import bench, league
from danmaku_agents.evaluation.runner import Workers
from danmaku_agents.evaluation.standard.report import SuiteReport
from danmaku_agents.evaluation.standard.results import Score, SuiteResults, load_suite
from danmaku_agents.evaluation.standard.run import suite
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
