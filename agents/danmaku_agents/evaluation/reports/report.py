"""What every report has. Its tables, its CSV and its chart all read one set of figures."""

import base64
import html
import os
import re
import shutil
import sys
import zlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from danmaku_agents.evaluation.disclosure import UNKNOWN, help_had, seen_test_data
from danmaku_agents.evaluation.play import Episode
from danmaku_agents.evaluation.reports.charts import Chart, Intervals, Panel
from danmaku_agents.evaluation.reports.conditions import caveats_of, conditions_of
from danmaku_agents.evaluation.reports.hits import CHARGE_COLUMNS, Hits
from danmaku_agents.evaluation.reports.tables import Column, Table, cell_text, csv_text, markdown_text
from danmaku_agents.evaluation.reports.training import TRAINING_COLUMNS, csv_facts, each_value
from danmaku_agents.evaluation.results import Results
from danmaku_env.core.errors import DanmakuError, printable
from danmaku_env.core.files import check_output, replacing
from danmaku_env.games import describe

PICTURE_SUFFIXES = (".svg", ".png", ".pdf")
_SUFFIXES = (".csv", ".md", *PICTURE_SUFFIXES)
_CSV_HEADER = re.compile(r"agent,.*,conditions\n")
_UNLIMITED_WIDTH = 10**6
KEY_CHANGES = {"key_changes": Column("key changes|a second", ".1f")}
_DISCLOSURES = {
    "frame_skip": Column("frame|skip"),
    "help": Column("helped|by"),
    "test_data": Column("test data|seen"),
}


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


def _listed(facts: Mapping[str, str]) -> str:
    return "; ".join(f"{heading}: {text}" for heading, text in facts.items() if text)


class Report(ABC):
    """Print it, show it in a notebook, or save it as CSV, Markdown or a picture."""

    _resampled: str  # what its intervals are computed from

    def __init__(self, results: Results, figures: Mapping[str, dict[str, Any]], details: bool = True) -> None:
        """`figures` is by agent or group, in the order of the rows, and then by the CSV's column."""
        self.results, self._details, self._game = results, details, describe(results.settings.env)
        episodes = {name: self._episodes(name) for name in figures if self._game.is_shooter}
        self._hits = Hits(episodes, self._game.has_weapons)
        self._figures: dict[str, dict[str, Any]] = {
            name: each | self._hits.figures.get(name, {}) | self._disclosed(name)
            for name, each in figures.items()
        }

    def __repr__(self) -> str:
        width = shutil.get_terminal_size().columns if sys.stdout.isatty() else _UNLIMITED_WIDTH
        notes = "\n".join(map(printable, self._notes()))
        return "\n\n".join(filter(None, [*(table.text(width) for table in self._shown_tables()), notes]))

    def _repr_html_(self) -> str:
        notes = (f"<p>{html.escape(printable(note))}</p>" for note in self._notes())
        picture = base64.b64encode(self._chart().drawn(".png")).decode()
        chart = f'<img alt="The chart" style="max-width:100%" src="data:image/png;base64,{picture}">'
        parts = "\n".join([*(table.html() for table in self._shown_tables()), *notes, chart])
        return f'<div class="tex2jax_ignore mathjax_ignore">\n{parts}\n</div>'  # or a $ would begin a formula

    def save(self, path: str | os.PathLike[str]) -> None:
        """The suffix chooses the form: .csv, .md, .svg, .png or .pdf."""
        check_report_path(Path(path))
        suffix = Path(path).suffix.lower()
        with replacing(path) as draft:
            if suffix in PICTURE_SUFFIXES:
                draft.write_bytes(self._chart().drawn(suffix))
            else:
                draft.write_text(
                    self._csv() if suffix == ".csv" else _signed(self._markdown()), encoding="utf-8"
                )

    @abstractmethod
    def _tables(self) -> list[Table]: ...

    @abstractmethod
    def _panels(self) -> list[Sequence[Panel]]:
        """The chart's rows."""

    def _episodes(self, name: str) -> list[Episode]:
        return self.results.episodes_of(self.results.settings.entrants[name])

    def _conditions(self) -> str:
        return conditions_of(self.results.settings)

    def _caveats(self) -> list[str]:
        """What a reader must know before trusting the figures, in any form."""
        method = [f"Intervals come from {self._resampled}."] if self._figures else []
        unknown = ", ".join(self._hits.unknown)
        no_log = (
            f"What hit {unknown} is unknown: an earlier release kept no log, or the hits did not fit in one."
        )
        return method + caveats_of(self.results) + [no_log] * bool(unknown)

    def _label(self, name: str) -> str:
        runs = len(self.results.settings.entrants[name])
        return name if runs == 1 else f"{name} ({runs} runs)"

    def _grid(
        self, title: str, headings: Iterable[str | tuple[str, str]], cells: Callable[[str], Iterable[str]]
    ) -> Table:
        """A row for each agent or group, of the `cells` for its name."""
        rows = [[self._label(name), *cells(name)] for name in self._figures]
        return Table(title, ["agent", *headings], rows).without_blanks()

    def _table(self, title: str, columns: Mapping[str, Column]) -> Table:
        def cells(name: str) -> list[str]:
            return [cell_text(self._figures[name].get(key), column.style) for key, column in columns.items()]

        return self._grid(title, (column.lines for column in columns.values()), cells)

    def _main_table(self, columns: Mapping[str, Column]) -> Table:
        return self._table(f"{self._conditions()}, with 95% intervals", {**columns, **_DISCLOSURES})

    def _intervals(self, title: str, key: str, **look: Any) -> Intervals:
        return Intervals(title, [each.get(key) for each in self._figures.values()], **look)

    def _disclosed(self, name: str) -> dict[str, Any]:
        """What stands beside an entrant's figures. A hand-coded agent has nothing."""
        results, runs = self.results, self.results.settings.entrants[name]
        trainings, tasks = (
            results.trainings_of(runs),
            [each.settings for each in results.scored_tasks.values()],
        )
        skips = (results.frame_skips.get(run, UNKNOWN) for run in runs if run in results.training)
        return {
            "frame_skip": each_value(skips),
            "help": help_had(trainings),
            "test_data": seen_test_data(trainings, tasks),
        }

    def _training(self, name: str) -> dict[str, str]:
        """By the heading of the table of training, which has a row for each agent of which any is known."""
        runs = self.results.settings.entrants[name]
        known = [each for each in self.results.trainings_of(runs) if each.game or each.track]
        cells = {heading: each_value(map(cell, known)) for heading, cell in TRAINING_COLUMNS.items()}
        return cells | {"runs": f"{len(known)} of {len(runs)}" if 0 < len(known) < len(runs) else ""}

    def _shown_tables(self) -> list[Table]:
        tables = self._tables()
        if self._details and self._game.is_shooter and self._game.has_weapons:
            title = "In a mean episode; a bomb also counts as the attack that it fires"
            tables.append(self._table(title, CHARGE_COLUMNS))
        if self._details:
            logged = {name: each for name, each in self._figures.items() if name not in self._hits.unknown}
            rows = [
                [
                    source,
                    *(
                        f"{each[f'hits by {source}']:,} / {each[f'met {source}']:,}"
                        for each in logged.values()
                    ),
                ]
                for source in self._hits.sources
            ]
            tables.append(Table("Hits by source / how often it was met", ["source", *logged], rows))
        title, headings = "Training, as far as it is known", (*TRAINING_COLUMNS, "runs")
        tables.append(self._grid(title, headings, lambda name: self._training(name).values()))
        return [table for table in tables if table.rows]

    def _markdown(self) -> str:
        left_out = (f"Left out: {file}: {why}" for file, why in self.results.left_out.items())
        tables = (table.markdown() for table in self._shown_tables())
        return "\n\n".join([*tables, *map(markdown_text, (*self._notes(), *left_out))]) + "\n"

    def _csv(self) -> str:
        results, records = self.results, list[dict[str, object]]()
        for name, figures in self._figures.items():
            facts = csv_facts(results.trainings_of(results.settings.entrants[name]))
            records.append(
                {"agent": name} | figures | {key: facts[key] for key in facts if key not in figures}
            )
        records += ({"agent": agent, "failure": reason} for agent, reason in results.failures.items())
        conditions = self._conditions()
        return csv_text(
            [each | {"conditions": conditions} for each in records], last=("failure", "conditions")
        )

    def _chart(self) -> Chart:
        remarks = []
        for name, figures in self._figures.items():
            training = {heading: self._training(name)[heading] for heading in ("trained on", "track")}
            disclosed = {" ".join(column.lines): figures[key] for key, column in _DISCLOSURES.items()}
            remarks.append([_listed(disclosed), _listed(training)])
        failures = (f"Failed: {agent}{self._role(agent)}" for agent in self.results.failures)
        notes = ["Bars are 95% intervals.", *self._caveats(), *failures]
        rows = [*self._panels(), self._hits.maps]
        return Chart(self._conditions(), list(map(self._label, self._figures)), remarks, rows, notes)

    def _notes(self) -> list[str]:
        """The lines under the tables."""
        failures = self.results.failures.items()
        return [*self._caveats(), *(f"Failed: {agent}{self._role(agent)}: {why}" for agent, why in failures)]

    def _role(self, agent: str) -> str:
        """What its failure means for the figures."""
        settings = self.results.settings
        if agent == settings.opponent:
            return " (the opponent)"
        name = next((name for name, runs in settings.entrants.items() if agent in runs), agent)
        if name in self._figures:
            return " (after it had finished the episodes that are shown)"
        return "" if name == agent else f" (so the group {name} is left out)"
