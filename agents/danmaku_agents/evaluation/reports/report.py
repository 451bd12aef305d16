"""What every report has."""

import math
import os
import re
import shutil
import sys
import zlib
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import asdict
from pathlib import Path

from danmaku_agents.evaluation.disclosure import UNKNOWN, help_had, seen_test_data
from danmaku_agents.evaluation.reports.charts import Chart
from danmaku_agents.evaluation.reports.conditions import conditions_of
from danmaku_agents.evaluation.reports.levels import dropped_notes, level_notes
from danmaku_agents.evaluation.reports.tables import Table, csv_text, markdown_text
from danmaku_agents.evaluation.results import Results
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.policies.provenance import Training
from danmaku_env.core.errors import DanmakuError, printable
from danmaku_env.core.files import check_output, replacing

PICTURE_SUFFIXES = (".svg", ".png", ".pdf")
_SUFFIXES = (".csv", ".md", *PICTURE_SUFFIXES)
_CSV_HEADER = re.compile(r"agent,.*,conditions\n")
_NOT_IN_CSV = ("pattern_digests", "complete")
_UNLIMITED_WIDTH = 10**6
_DISCLOSURES = {"frame_skip": ("frame", "skip"), "help": ("helped", "by"), "test_data": ("test data", "seen")}


def check_report_path(path: Path, suffixes: tuple[str, ...] = _SUFFIXES, overwrite: bool = True) -> None:
    """Repeating a command replaces its reports, but not a table or a text of the user's own."""
    if path.suffix.lower() not in suffixes:
        raise DanmakuError(f"{path}: the name must end in {' or '.join(suffixes)}")
    check_output(path, *suffixes)
    if not overwrite and os.path.lexists(path) and not _is_report(path):
        way_out = "delete it or choose another name (--overwrite replaces it, but also empties any --out)"
        raise DanmakuError(f"{path} exists and may hold your own work; {way_out}")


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

    _resampled: str  # what its intervals are computed from

    def __init__(self, *tasks: Results) -> None:
        self._results, self._all_tasks = tasks[0], tasks
        self._scored_tasks: Sequence[Results] = tasks
        self._settings = self._results.settings
        self._left_out = {file: why for task in tasks for file, why in task.left_out.items()}
        self._failures = {agent: why for task in reversed(tasks) for agent, why in task.failures.items()}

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
            *(markdown_text(f"Left out: {file}: {why}") for file, why in self._left_out.items()),
        ]
        return "\n\n".join(parts) + "\n"

    def _csv(self) -> str:
        records = [record | self._csv_facts(str(record["agent"])) for record in self._records()]
        columns = dict.fromkeys(["agent", *(column for record in records for column in record), "failure"])
        records += ({"agent": agent, "failure": reason} for agent, reason in self._failures.items())
        conditions = {"conditions": self._conditions()}
        return csv_text([{**row, **conditions} for row in records], [*columns, *conditions])

    def _csv_facts(self, name: str) -> dict[str, object]:
        trainings = [asdict(each) for each in self._trainings(name)]
        facts = {fact: each_value(run[fact] for run in trainings) for fact in (*trainings, {})[0]}
        if "patterns" in facts:  # a suite has a task of this name
            facts["trained_patterns"] = facts.pop("patterns")
        disclosed = {column: text for column, text in self._disclosed(name).items() if text}
        return {**disclosed, **{fact: text for fact, text in facts.items() if fact not in _NOT_IN_CSV}}

    def _trainings(self, name: str) -> list[Training]:
        known = self._results.training
        return [known[run] for run in self._settings.entrants[name] if run in known]

    def _disclosed(self, name: str) -> dict[str, str]:
        """What stands beside an entrant's figures, by the CSV's column. A hand-coded agent has nothing."""
        runs, results = self._settings.entrants[name], self._results
        return {
            "frame_skip": each_value(
                results.frame_skips.get(run, UNKNOWN) for run in runs if run in results.training
            ),
            "help": help_had(results, runs),
            "test_data": seen_test_data(self._scored_tasks, runs),
        }

    def _with_disclosures(self, table: Table, names: Iterable[str]) -> Table:
        """Add them to a table that has a row for each of these entrants."""
        disclosed = [self._disclosed(name) for name in names]
        columns = [column for column in _DISCLOSURES if any(each[column] for each in disclosed)]
        rows = [
            [*row, *(each[column] for column in columns)]
            for row, each in zip(table.rows, disclosed, strict=True)
        ]
        return Table(table.title, [*table.headings, *(_DISCLOSURES[column] for column in columns)], rows)

    def _label(self, name: str) -> str:
        runs = len(self._settings.entrants[name])
        return name if runs == 1 else f"{name} ({runs} runs)"

    def _remark(self, name: str) -> str:
        """The disclosures, for a chart."""
        disclosed = self._disclosed(name).items()
        return "; ".join(f"{' '.join(_DISCLOSURES[column])}: {text}" for column, text in disclosed if text)

    def _notes(self) -> list[str]:
        """The lines under the tables."""
        failures = (f"Failed: {agent}{self._role(agent)}: {why}" for agent, why in self._failures.items())
        return [*self._caveats(), *failures]

    def _chart_notes(self) -> list[str]:
        failures = (f"Failed: {agent}{self._role(agent)}" for agent in self._failures)
        return ["Bars are 95% intervals.", *self._caveats(), *failures]

    def _caveats(self) -> list[str]:
        """What a reader must know before trusting the figures, in any form."""
        entrants = self._results.entrants
        single = [name for name, runs in entrants.items() if len(runs) == 1 and self._trainings(name)]
        notes = [f"Intervals come from {self._resampled}."] if entrants else []
        if any(len(runs) > 1 for runs in entrants.values()):
            notes.append("A group's intervals add the spread between its runs.")
        if single:
            notes.append(f"Intervals leave out the spread between training runs for {', '.join(single)}.")
        notes += (
            f"{agent} does not repeat itself: another run gives other figures, and a change may go unseen."
            for agent in self._results.unrepeatable
        )
        if self._left_out:  # reading the folder has named each
            notes.append(f"{len(self._left_out):,} BulletML file(s) could not be played and are left out.")
        return [*notes, *level_notes(self._results), *dropped_notes(self._all_tasks)]

    def _role(self, agent: str) -> str:
        """What its failure means for the figures."""
        if agent == self._settings.opponent:
            return " (the opponent)"
        name = next((name for name, runs in self._settings.entrants.items() if agent in runs), agent)
        if all(name in task.entrants for task in self._scored_tasks):
            return " (after it had finished the episodes that are shown)"
        return "" if name == agent else f" (so the group {name} is left out)"

    def _conditions(self) -> str:
        return conditions_of(self._settings)


def each_value(values: Iterable[object]) -> str:
    """Where the runs of a group differ, a cell has each of their values."""
    texts = (
        "+".join(value) if isinstance(value, list) else str(value) for value in values if value is not None
    )
    return " / ".join(dict.fromkeys(texts))


def rare_share(share: float) -> str:
    """A percentage that does not round to 0."""
    return "under 1%" if share < 0.01 else f"{share:.0%}"


def rate_text(rate: float | None) -> str:
    return UNKNOWN if rate is None else f"{rate:.1f}"


def with_interval(estimate: Estimate | None, style: str) -> str:
    if estimate is None:
        return ""
    value, low, high = (format(number, style) for number in estimate)
    return value if math.isnan(estimate.low) else f"{value} ({low} to {high})"


def spread_out(name: str, estimate: Estimate) -> dict[str, object]:
    """An Estimate as three CSV columns."""
    return dict(zip((name, f"{name}_low", f"{name}_high"), estimate, strict=True))
