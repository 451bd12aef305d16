"""Tables for the terminal, Markdown, HTML and CSV. Whatever users typed stays text in each."""

import csv
import html
import io
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any, NamedTuple

from rich.cells import cell_len

from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.printing import as_printed
from danmaku_env.core.errors import printable

_GAP = "  "
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&$#!]")
_FORMULA_STARTS = ("=", "+", "-", "@")


class Column(NamedTuple):
    heading: str  # a | parts its two lines
    style: str = ""  # the format of its figures

    @property
    def lines(self) -> tuple[str, str]:
        return self.heading.rpartition("|")[::2]


def cell_text(figure: Any, style: str) -> str:
    if not isinstance(figure, Estimate):
        return "" if figure is None else format(figure, style)
    value, low, high = (format(number, style) for number in figure)
    return (
        "" if math.isnan(figure.value) else value if math.isnan(figure.low) else f"{value} ({low} to {high})"
    )


def rare_share(share: float) -> str:
    """A percentage that does not round to 0."""
    return "under 1%" if share < 0.01 else f"{share:.0%}"


@dataclass(frozen=True)
class Table:
    """The first column names each row. A heading is one line, or a pair of them."""

    title: str
    headings: Sequence[str | tuple[str, str]]
    rows: list[list[str]]

    @property
    def _one_line_headings(self) -> list[str]:
        return [each if isinstance(each, str) else " ".join(each).strip() for each in self.headings]

    def without_blanks(self) -> "Table":
        """Without the rows and columns that have nothing but a name."""
        rows = [row for row in self.rows if any(row[1:])]
        used = [any(cells) for cells in zip(*rows, strict=True)]
        return Table(
            self.title, list(compress(self.headings, used)), [list(compress(row, used)) for row in rows]
        )

    def text(self, width: int) -> str:
        """Columns that do not fit in `width` go on in another block, so that no figure is cut or wrapped."""
        headings = [("", each) if isinstance(each, str) else each for each in self.headings]
        columns = [
            _padded([as_printed(printable(cell)) for cell in (*heading, *cells)], left=index == 0)
            for index, (heading, *cells) in enumerate(zip(headings, *self.rows, strict=True))
        ]
        names, blocks = columns[0], [columns[0]]
        for column in columns[1:]:
            if blocks[-1] is not names and cell_len(blocks[-1][0] + _GAP + column[0]) > width:
                blocks.append(names)
            blocks[-1] = [line + _GAP + cell for line, cell in zip(blocks[-1], column, strict=True)]
        texts = ("\n".join(line.rstrip() for line in block if line.strip()) for block in blocks)
        return "\n\n".join([printable(self.title), *texts])

    def markdown(self) -> str:
        lines = [[markdown_text(cell) for cell in row] for row in (self._one_line_headings, *self.rows)]
        lines.insert(1, ["---", *["---:"] * (len(self.headings) - 1)])
        return "\n".join([markdown_text(self.title), "", *(f"| {' | '.join(line)} |" for line in lines)])

    def html(self) -> str:
        def row_of(tag: str, cells: Iterable[str]) -> str:
            return f"<tr>{''.join(f'<{tag}>{html.escape(printable(cell))}</{tag}>' for cell in cells)}</tr>"

        title, head = html.escape(printable(self.title)), row_of("th", self._one_line_headings)
        body = "\n".join(row_of("td", row) for row in self.rows)
        figures = f'<tbody style="white-space:nowrap">\n{body}\n</tbody>'
        return f"<p><b>{title}</b></p>\n<table><thead>{head}</thead>{figures}</table>"


def _padded(cells: list[str], left: bool) -> list[str]:
    width = max(map(cell_len, cells))
    spaces = (" " * (width - cell_len(cell)) for cell in cells)
    lines = [cell + space if left else space + cell for cell, space in zip(cells, spaces, strict=True)]
    return [*lines[:2], "-" * width, *lines[2:]]


def markdown_text(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", printable(text))


def csv_text(records: Iterable[Mapping[str, object]], last: tuple[str, ...]) -> str:
    """An Estimate takes three columns. A column that would be empty is left out, but for the `last` ones."""
    rows = [dict(cell for item in record.items() for cell in _spread_out(*item)) for record in records]
    columns = [*dict.fromkeys(key for row in rows for key in row if key not in last), *last]
    text = io.StringIO()
    lines: list[Iterable[object]] = [columns, *([row.get(column) for column in columns] for row in rows)]
    csv.writer(text, lineterminator="\n").writerows(map(_csv_cell, line) for line in lines)
    return text.getvalue()


def _spread_out(key: str, figure: object) -> Iterable[tuple[str, object]]:
    if isinstance(figure, Estimate):
        return zip((key, f"{key}_low", f"{key}_high"), figure, strict=True)
    return [] if figure is None else [(key, figure)]


def _csv_cell(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, 6)
    if isinstance(value, str):
        text = printable(value)
        # A spreadsheet would run it as a formula.
        return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
    return value
