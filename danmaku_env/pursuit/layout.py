"""Maps as text: `#` wall, `.` or `*` floor, `e` the hunter, `p` prey, `s` a sweeper."""

import re
from dataclasses import dataclass

import numpy as np

from danmaku_env.core.arrays import Bools, Ints
from danmaku_env.core.errors import DanmakuError
from danmaku_env.pursuit.kinds import SEATS

MAX_SIDE = 1024  # cells
MAX_UNITS = 256
MAX_MAP_BYTES = 4 * 2**20

WALL, FLOOR = "#", "."
UNIT_LETTERS = "eps"  # by seat

_UNKNOWN = re.compile(r"[^#.*epsEPS]")
_UNIT = re.compile(r"[epsEPS]")


@dataclass(frozen=True, eq=False)
class Layout:
    walls: Bools  # rows by columns
    units: Ints  # rows of (seat, x, y): the hunter, the prey, then the sweepers, each in reading order

    def text(self) -> str:
        return draw(self.walls, self.units)


@dataclass(frozen=True)
class _Row:
    source: str
    line: int
    indent: int
    cells: str

    def error(self, x: int, problem: str) -> DanmakuError:
        return DanmakuError(f"{self.source}, line {self.line}, column {self.indent + x + 1}: {problem}")


def draw(walls: Bools, units: Ints) -> str:
    """The text of a map with these rows of (seat, x, y). Of two units in a cell, the later one shows."""
    codes = np.where(walls, ord(WALL), ord(FLOOR)).astype(np.uint8)
    for seat, x, y in units.tolist():
        codes[y, x] = ord(UNIT_LETTERS[seat])
    return "".join(row.tobytes().decode() + "\n" for row in codes)


def parse_layout(text: str, source: str) -> Layout:
    """Read a map. Spaces around a row, blank lines around the map and capital letters make no difference."""
    rows = _rows(text, source)
    for row in rows:
        _check_row(row, len(rows[0].cells))
    units = _units(rows)
    codes = np.frombuffer("".join(row.cells for row in rows).encode(), dtype=np.uint8)
    return Layout(codes.reshape(len(rows), -1) == ord(WALL), units)


def _rows(text: str, source: str) -> list[_Row]:
    lines = text.rstrip().splitlines()
    first = next((number for number, line in enumerate(lines) if line.strip()), None)
    if first is None:
        raise _Row(source, 1, 0, "").error(0, "the map is empty")
    rows = [
        _Row(source, number, len(line) - len(line.lstrip()), line.strip())
        for number, line in enumerate(lines[first : first + MAX_SIDE + 1], first + 1)
    ]
    if len(rows) > MAX_SIDE:
        raise rows[-1].error(0, f"more than the limit of {MAX_SIDE:,} rows")
    return rows


def _check_row(row: _Row, width: int) -> None:
    if len(row.cells) > MAX_SIDE:
        raise row.error(MAX_SIDE, f"more than the limit of {MAX_SIDE:,} columns")
    if unknown := _UNKNOWN.search(row.cells):
        raise row.error(unknown.start(), f"unknown character {unknown[0]!r}; a map is made of # . * e p s")
    if len(row.cells) != width:
        problem = f"this row has {len(row.cells)} cells, but the first has {width}"
        raise row.error(min(len(row.cells), width), problem)


def _units(rows: list[_Row]) -> Ints:
    by_seat: list[list[tuple[int, int, int]]] = [[] for _ in SEATS]
    hunters, prey, sweepers = by_seat
    for y, row in enumerate(rows):
        for found in _UNIT.finditer(row.cells):
            seat = UNIT_LETTERS.index(found[0].lower())
            by_seat[seat].append((seat, found.start(), y))
            if len(hunters) > 1:
                raise row.error(found.start(), "a second hunter (e); a map has one")
            if sum(map(len, by_seat)) > MAX_UNITS:
                raise row.error(found.start(), f"more than the limit of {MAX_UNITS} units")
    for needed, name in ((hunters, "a hunter (e)"), (prey, "prey (p)")):
        if not needed:
            raise rows[-1].error(len(rows[-1].cells) - 1, f"the map ends without {name}")
    return np.array(hunters + prey + sweepers, dtype=np.int64)
