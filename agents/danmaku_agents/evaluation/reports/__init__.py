"""Results as tables, charts and files."""

from collections.abc import Callable

from danmaku_agents.evaluation.reports.bench import BenchReport
from danmaku_agents.evaluation.reports.league import LeagueReport
from danmaku_agents.evaluation.reports.report import Report
from danmaku_agents.evaluation.reports.suite import SuiteReport
from danmaku_agents.evaluation.results import Results

REPORTS: dict[str, Callable[[Results], Report]] = {
    "bench": BenchReport,
    "league": LeagueReport,
    "suite": SuiteReport,
}
