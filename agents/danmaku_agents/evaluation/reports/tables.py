"""Tables for the terminal, Markdown and CSV. Whatever users typed stays text in each."""

import csv
import io
import math
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from rich.cells import cell_len

from danmaku_agents.printing import as_printed
from danmaku_env.core.errors import printable

_GAP = "  "
_MARKDOWN_MARKS = re.compile(r"[\\`*_\[\]<>|~&$#!]")
_FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Table:
    """The first column names each row. A heading has two lines, of which the first may be empty."""

    title: str
    headings: list[tuple[str, str]]
    rows: list[list[str]]

    def text(self, width: int) -> str:
        """Columns that do not fit in `width` go on in another block, so that no figure is cut or wrapped."""
        columns = [
            _padded([as_printed(printable(cell)) for cell in (*heading, *cells)], left=index == 0)
            for index, (heading, *cells) in enumerate(zip(self.headings, *self.rows, strict=True))
        ]
        names, blocks = columns[0], [columns[0]]
        for column in columns[1:]:
            if blocks[-1] is not names and cell_len(blocks[-1][0] + _GAP + column[0]) > width:
                blocks.append(names)
            blocks[-1] = [line + _GAP + cell for line, cell in zip(blocks[-1], column, strict=True)]
        texts = ("\n".join(line.rstrip() for line in block if line.strip()) for block in blocks)
        return "\n\n".join([printable(self.title), *texts])

    def markdown(self) -> str:
        headings = [" ".join(heading).strip() for heading in self.headings]
        lines = [[markdown_text(cell) for cell in row] for row in (headings, *self.rows)]
        lines.insert(1, ["---", *["---:"] * (len(headings) - 1)])
        return "\n".join([markdown_text(self.title), "", *(f"| {' | '.join(line)} |" for line in lines)])


def _padded(cells: list[str], left: bool) -> list[str]:
    width = max(map(cell_len, cells))
    spaces = (" " * (width - cell_len(cell)) for cell in cells)
    lines = [cell + space if left else space + cell for cell, space in zip(cells, spaces, strict=True)]
    return [*lines[:2], "-" * width, *lines[2:]]


def markdown_text(text: str) -> str:
    return _MARKDOWN_MARKS.sub(r"\\\g<0>", printable(text))


def csv_text(records: Iterable[Mapping[str, object]], columns: list[str]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(map(_csv_cell, columns))
    writer.writerows([_csv_cell(record.get(column)) for column in columns] for record in records)
    return text.getvalue()


def _csv_cell(value: object) -> object:
    if isinstance(value, float):
        return None if math.isnan(value) else round(value, 6)
    if isinstance(value, str):
        text = printable(value)
        # A spreadsheet would run it as a formula.
        return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
    return value
