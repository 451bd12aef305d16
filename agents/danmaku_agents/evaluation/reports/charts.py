"""The pictures of a benchmark and of a league: a row for each entrant, and panels side by side."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from danmaku_agents.evaluation.reports.figure import INK, Box, Figure, Label, text_width
from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_agents.evaluation.statistics.ratings import Standing

_MARGIN = 20
_ROW = 26
_TOP = 84  # of the first row
_PANEL_WIDTH = 240
_PANEL_GAP = 44
_CELL = 40
_MARK = 8
_TICKS = 5  # steps along an axis, at most
_ROOM = 0.04  # beyond the outermost value, as a share of an axis
_MUTED, _GRID, _STRIPE, _ACCENT = "#667085", "#d9dde5", "#f4f6f9", "#2166ac"
# Orange to blue stays readable with colour blindness.
_SCORE_COLOURS = np.array([(214, 104, 36), (247, 247, 247), (33, 102, 172)])
_DARK_FROM = 0.35  # away from an even score


@dataclass(frozen=True)
class Panel:
    title: str
    estimates: Sequence[Estimate | None]  # by row
    is_share: bool = False


class Chart:
    """Each `add_` draws to the right of what is there."""

    def __init__(self, title: str, names: Sequence[str], notes: Sequence[str]) -> None:
        self._bottom = _TOP + _ROW * len(names)
        widest = max(map(text_width, [title, *notes])) + 2 * _MARGIN
        self.figure = Figure(widest, self._bottom + _ROW * (1.25 + 0.75 * len(notes)) + _MARGIN / 2)
        self._left = _MARGIN + max(map(text_width, names), default=0) + _MARGIN
        labels = self.figure.labels
        labels.append(Label(_MARGIN, _MARGIN + 4, title, weight="bold"))
        labels += (Label(_MARGIN, _middle(row), name) for row, name in enumerate(names))
        for line, note in enumerate(notes):
            labels.append(Label(_MARGIN, self._bottom + _ROW * (1.6 + 0.75 * line), note, colour=_MUTED))

    def add_intervals(self, panel: Panel) -> None:
        left = self._claim(_PANEL_WIDTH, panel.title)
        known = [bound for each in panel.estimates if each for bound in each if not math.isnan(bound)]
        low, high = min([0, *known]), max([0, *known])
        room = _ROOM * (high - low) or 1.0
        low, high = low - room * (low < 0), high + room

        def place(value: float) -> float:
            return left + _PANEL_WIDTH * (value - low) / (high - low)

        boxes = self.figure.boxes
        stripes = range(0, len(panel.estimates), 2)
        boxes += (Box(left, _TOP + _ROW * row, _PANEL_WIDTH, _ROW, _STRIPE) for row in stripes)
        for tick in _ticks(low, high):
            boxes.append(Box(place(tick) - 0.5, _TOP, 1, self._bottom - _TOP, _GRID if tick else _MUTED))
            text = f"{tick * 100:g}%" if panel.is_share else _short(tick)
            self.figure.labels.append(Label(place(tick), self._bottom + _ROW / 2, text, "middle", _MUTED))
        for row, estimate in enumerate(panel.estimates):
            if estimate is not None:
                self._whisker(Estimate(*map(place, estimate)), _middle(row))

    def add_matrix(self, standings: Sequence[Standing]) -> None:
        left = self._claim(_CELL * len(standings), "Score against (%)")
        for column, other in enumerate(standings):
            x = left + _CELL * column
            self.figure.labels.append(
                Label(x + _CELL / 2, _middle(-1) + 2, f"{column + 1}", "middle", _MUTED)
            )
            for row, standing in enumerate(standings):
                if other.name in standing.against:
                    self._cell(x, row, standing.against[other.name].score)

    def _claim(self, width: float, title: str) -> float:
        left = self._left
        self.figure.labels.append(Label(left, _TOP - 1.15 * _ROW, title))
        self._left += max(width, text_width(title)) + _PANEL_GAP
        self.figure.width = max(self.figure.width, self._left - _PANEL_GAP + 1.5 * _MARGIN)
        return left

    def _whisker(self, places: Estimate, y: float) -> None:
        value, low, high = places
        if not math.isnan(low):
            self.figure.boxes.append(Box(low, y - 1, high - low, 2, _ACCENT))
            self.figure.boxes += (Box(end - 0.75, y - _MARK / 2, 1.5, _MARK, _ACCENT) for end in (low, high))
        self.figure.boxes.append(Box(value - _MARK / 4, y - _MARK * 0.75, _MARK / 2, _MARK * 1.5, INK))

    def _cell(self, x: float, row: int, score: float) -> None:
        channels = (round(float(np.interp(score, [0, 0.5, 1], channel))) for channel in _SCORE_COLOURS.T)
        colour = "#" + bytes(channels).hex()
        self.figure.boxes.append(Box(x + 1, _TOP + _ROW * row + 1, _CELL - 2, _ROW - 2, colour))
        ink = "#ffffff" if abs(score - 0.5) > _DARK_FROM else INK
        self.figure.labels.append(Label(x + _CELL / 2, _middle(row), f"{100 * score:.0f}", "middle", ink))


def _middle(row: int) -> float:
    return _TOP + _ROW * (row + 0.5)


def _ticks(low: float, high: float) -> list[float]:
    """Round values from `low` to `high`."""
    least = (high - low) / _TICKS
    power = 10.0 ** math.floor(math.log10(least))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= least * (1 - 1e-9))
    return [step * index for index in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _short(value: float) -> str:
    return f"{value / 1000:g}k" if abs(value) >= 1000 else f"{value:g}"
