"""What every report has."""

import math
import os
import re
import shutil
import sys
import zlib
from abc import ABC, abstractmethod
from pathlib import Path

from danmaku_agents.evaluation.reports.charts import Chart
from danmaku_agents.evaluation.reports.conditions import conditions_of
from danmaku_agents.evaluation.reports.tables import Table, csv_text, markdown_text
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_env.core.errors import DanmakuError, printable
from danmaku_env.core.files import check_output, replacing

PICTURE_SUFFIXES = (".svg", ".png", ".pdf")
_SUFFIXES = (".csv", ".md", *PICTURE_SUFFIXES)
_CSV_HEADER = re.compile(r"agent,.*,conditions\n")
_UNLIMITED_WIDTH = 10**6


def check_report_path(path: Path, suffixes: tuple[str, ...] = _SUFFIXES, overwrite: bool = True) -> None:
    """Repeating a command replaces its reports, but not a table or a text of the user's own."""
    if path.suffix.lower() not in suffixes:
        raise DanmakuError(f"{path}: the name must end in {' or '.join(suffixes)}")
    check_output(path, *suffixes, overwrite=overwrite or _is_report(path))


def _is_report(path: Path) -> bool:
    content = path.read_bytes() if path.is_file() else b""
    if path.suffix.lower() in PICTURE_SUFFIXES:
        return b"matplotlib.org" in content
    text = content.decode(errors="replace").replace("\r\n", "\n")
    return text == _signed(text.rpartition("\n<!--")[0]) or bool(_CSV_HEADER.match(text))


def _signed(markdown: str) -> str:
    """The comment shows that nobody has edited the file since."""
    return f"{markdown}\n<!-- danmaku report {zlib.crc32(markdown.encode()):08x} -->\n"


class Report(ABC):
    """Print it, or save it as CSV, Markdown or a picture."""

    def __init__(self, results: Results) -> None:
        self._results = results
        self._settings = results.settings

    def __str__(self) -> str:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _UNLIMITED_WIDTH
        notes = "\n".join(map(printable, self._notes()))
        return "\n\n".join(filter(None, [*(table.text(width) for table in self._shown_tables()), notes]))

    def save(self, path: str | os.PathLike[str]) -> None:
        """The suffix chooses the form: .csv, .md, .svg, .png or .pdf."""
        target = Path(path)
        check_report_path(target)
        if target.suffix.lower() in PICTURE_SUFFIXES:
            self._chart().save(target)
        else:
            text = self._csv() if target.suffix.lower() == ".csv" else _signed(self._markdown())
            with replacing(target) as draft:
                draft.write_text(text, encoding="utf-8")

    @abstractmethod
    def _tables(self) -> list[Table]: ...

    @abstractmethod
    def _records(self) -> list[dict[str, object]]:
        """The CSV's rows, each with an `agent`."""

    @abstractmethod
    def _chart(self) -> Chart: ...

    def _shown_tables(self) -> list[Table]:
        return [table for table in self._tables() if table.rows]

    def _markdown(self) -> str:
        parts = [
            *(table.markdown() for table in self._shown_tables()),
            *map(markdown_text, self._notes()),
        ]
        return "\n\n".join(parts) + "\n"

    def _csv(self) -> str:
        records = self._records()
        columns = dict.fromkeys(["agent", *(column for record in records for column in record), "failure"])
        records += ({"agent": agent, "failure": reason} for agent, reason in self._results.failures.items())
        conditions = {"conditions": self._conditions()}
        return csv_text([{**row, **conditions} for row in records], [*columns, *conditions])

    def _notes(self) -> list[str]:
        """The lines under the tables."""
        return self._failure_lines()

    def _failure_lines(self) -> list[str]:
        entrants = self._settings.entrants
        groups = {run: name for name, runs in entrants.items() for run in runs if run != name}
        lines = []
        for agent in self._settings.players:
            if agent in self._results.failures:
                role = f" (so the group {groups[agent]} is left out)" if agent in groups else ""
                role = " (the opponent)" if agent == self._settings.opponent else role
                lines.append(f"Failed: {agent}{role}: {self._results.failures[agent]}")
        return lines

    def _chart_notes(self) -> list[str]:
        failed = [f"Failed: {agent}" for agent in self._settings.players if agent in self._results.failures]
        return ["Bars are 95% intervals.", *failed]

    def _conditions(self) -> str:
        return conditions_of(self._settings)


def labelled(name: str, runs: int) -> str:
    return name if runs == 1 else f"{name} ({runs} runs)"


def rare_share(share: float) -> str:
    """A percentage that does not round to 0."""
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def with_interval(estimate: Estimate | None, style: str) -> str:
    if estimate is None:
        return ""
    value, low, high = (format(number, style) for number in estimate)
    return value if math.isnan(estimate.low) else f"{value} ({low} to {high})"


def spread_out(name: str, estimate: Estimate) -> dict[str, object]:
    """An Estimate as three CSV columns."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
