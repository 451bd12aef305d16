"""Comparing agents on the same seeds: benchmarks, leagues, their statistics and their reports.

results = bench(["dodger", "attacker"], "survival", episodes=200)
print(BenchReport(results, baseline="dodger"))
"""

from danmaku_agents.evaluation.chosen_episodes import record
from danmaku_agents.evaluation.play import Episode, play_episodes
from danmaku_agents.evaluation.reports.bench import BenchReport
from danmaku_agents.evaluation.reports.league import LeagueReport
from danmaku_agents.evaluation.results import Results, load_results
from danmaku_agents.evaluation.run import Workers, bench, league
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.evaluation.statistics.ratings import Standing, rate
from danmaku_agents.evaluation.statistics.summary import Summary, summarise

__all__ = [
    "BenchReport",
    "Episode",
    "Estimate",
    "LeagueReport",
    "Results",
    "Standing",
    "Summary",
    "Workers",
    "bench",
    "league",
    "load_results",
    "play_episodes",
    "rate",
    "record",
    "summarise",
]
