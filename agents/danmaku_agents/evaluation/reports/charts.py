"""Charts: rows of panels, in most of which each agent or group has a line. Matplotlib is imported on use."""

import io
import itertools
import math
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from danmaku_agents.evaluation.statistics.intervals import Estimate
from danmaku_env.core.arrays import Floats
from danmaku_env.core.errors import printable
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Lengths are in inches.
_LINE = 0.32
_CELL = 0.42
_PANEL_WIDTH = 2.9
_PANEL_GAP = 0.35
_ROW_GAP = 0.9
_PLOT_HEIGHT = 2.4  # of a panel that has no line for each name
_MOST_WIDTH = 13
_HIT_CELL = 16  # px
_TITLE_WIDTH = 22  # characters over a map
_NOTE_WIDTH = 110  # characters
_LEGEND_ROWS = 10
_MOST_NUMBERED_CELLS = 40  # along a side of the matrix
_DARK_FROM = 0.35  # away from an even score
_INK, _MUTED, _GRID, _ACCENT, _WARNING = "#1f2430", "#667085", "#e4e7ec", "#2166ac", "#d66824"
_SCORE_COLOURS = (_WARNING, "#f7f7f7", _ACCENT)  # orange to blue stays readable with colour blindness
_STYLE = {
    "svg.fonttype": "none",  # text stays text
    "svg.hashsalt": "danmaku",  # equal results give equal files
    "text.parse_math": False,
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _MUTED,
    "axes.axisbelow": True,
    "grid.color": _GRID,
    "ytick.major.size": 0,
    "savefig.dpi": 144,
    "savefig.bbox": "tight",
    "savefig.pad_inches": 0.2,
}
_NO_DATE = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}}


@dataclass(frozen=True)
class Intervals:
    title: str
    estimates: Sequence[Estimate | None]  # by line
    is_share: bool = False
    span: tuple[float, float] = (0.0, 0.0)  # what the axis covers at least
    width: float = _PANEL_WIDTH
    marks: Sequence[str] = ()  # by line, a sign to write beside the point
    ceiling: float | None = None

    def draw(self, axes: "Axes", names: Sequence[str]) -> None:
        from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

        lines = [line for line, each in enumerate(self.estimates) if each is not None]
        value, low, high = np.reshape([each for each in self.estimates if each is not None], (-1, 3)).T
        axes.errorbar(value, lines, xerr=(value - low, high - value), fmt="o", ms=4, capsize=3, color=_ACCENT)
        axes.axvline(0, color=_MUTED, linewidth=0.8)
        for line, mark in enumerate(self.marks):
            if mark and (estimate := self.estimates[line]):
                axes.annotate(
                    mark, (estimate.value, line), (5, 1), textcoords="offset points", color=_WARNING
                )
        if self.ceiling is not None:
            axes.axvline(self.ceiling, color=_MUTED, linestyle="--")
        axes.update_datalim([(end, 0) for end in self.span])
        axes.autoscale_view()
        axes.xaxis.set_major_locator(MaxNLocator(round(2 + self.width), steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(PercentFormatter(1) if self.is_share else StrMethodFormatter("{x:,g}"))
        axes.spines["left"].set_visible(False)
        axes.grid()


@dataclass(frozen=True)
class Matrix:
    title: str
    scores: Sequence[Sequence[float]]  # from 0 to 1, or NaN

    @property
    def width(self) -> float:
        return _CELL * max(len(self.scores), 3)

    def draw(self, axes: "Axes", names: Sequence[str]) -> None:
        from matplotlib.colors import LinearSegmentedColormap

        size = len(self.scores)
        edges, scores = np.arange(size + 1) - 0.5, np.reshape(self.scores, (size, size))
        colours = LinearSegmentedColormap.from_list("score", _SCORE_COLOURS)
        if size:
            axes.pcolormesh(edges, edges, scores, cmap=colours, vmin=0, vmax=1, edgecolors="white")
        axes.set_xticks(range(size), [str(place + 1) for place in range(size)])
        axes.spines[:].set_visible(False)
        for (line, column), score in np.ndenumerate(scores):
            if not math.isnan(score) and size <= _MOST_NUMBERED_CELLS:
                ink = "white" if abs(score - 0.5) > _DARK_FROM else _INK
                axes.text(column, line, f"{100 * score:.0f}", ha="center", va="center", color=ink)


@dataclass(frozen=True)
class Profile:
    """A performance profile: for each agent or group, the share of its scores that lie above each value."""

    title: str
    scores: Sequence[Floats]
    width: float = 2 * _PANEL_WIDTH

    def draw(self, axes: "Axes", names: Sequence[str]) -> None:
        from matplotlib import color_sequences
        from matplotlib.ticker import PercentFormatter

        every = np.concatenate([[0.0, 1.0], *map(np.ravel, self.scores)])
        looks = itertools.cycle(itertools.product(("-", "--", ":"), color_sequences["tab10"]))
        curves = []
        for scores, (dashes, colour) in zip(self.scores, looks, strict=False):
            steps = np.concatenate([[every.min() - 0.05], np.sort(scores, axis=None), [every.max() + 0.05]])
            above = (np.ravel(scores) > steps[:, None]).mean(axis=1)
            curves += axes.step(steps, above, where="post", color=colour, linestyle=dashes)
        if curves:
            columns = math.ceil(len(curves) / _LEGEND_ROWS)
            axes.legend(curves, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False, ncols=columns)
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid()


@dataclass(frozen=True)
class HitMap:
    """The field, darker where the player was hit more often."""

    name: str
    places: Sequence[tuple[float, float]]
    width: float = _PLOT_HEIGHT * 2 * HALF_WIDTH / HEIGHT

    @property
    def title(self) -> str:
        return textwrap.fill(printable(self.name), _TITLE_WIDTH)

    def draw(self, axes: "Axes", names: Sequence[str]) -> None:
        edges = [
            np.arange(low, high + 1, _HIT_CELL) for low, high in ((-HALF_WIDTH, HALF_WIDTH), (0, HEIGHT))
        ]
        counts, _ = np.histogramdd(np.reshape(self.places, (-1, 2)), edges)
        most = max(counts.max(), 1)
        axes.imshow(
            np.ma.masked_equal(counts.T, 0), "OrRd", vmin=-most / 2, vmax=most, interpolation="nearest"
        )
        axes.set(xticks=[], yticks=[], xlabel=f"where it was hit ({len(self.places):,})")
        axes.spines[:].set_visible(True)


Panel: TypeAlias = Intervals | Matrix | Profile | HitMap


@dataclass(frozen=True)
class Chart:
    title: str
    names: Sequence[str]
    remarks: Sequence[Sequence[str]]  # by line, up to two, written to the right of the first row of panels
    rows: Sequence[Sequence[Panel]]
    notes: Sequence[str]

    def drawn(self, suffix: str) -> bytes:
        import matplotlib.style

        with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
            figure, picture = self._figure(), io.BytesIO()
            _choose_fonts(figure)
            figure.savefig(picture, format=suffix[1:], metadata=_NO_DATE.get(suffix))
        return picture.getvalue()

    def _wrapped_rows(self) -> Iterator[Sequence[Panel]]:
        """A row that is too wide goes on in equal parts."""
        for panels in filter(None, self.rows):
            parts = math.ceil(len(panels) * (min(each.width for each in panels) + _PANEL_GAP) / _MOST_WIDTH)
            size = math.ceil(len(panels) / parts)
            yield from (panels[start : start + size] for start in range(0, len(panels), size))

    def _figure(self) -> "Figure":
        """It is an inch square, so that places are in inches. Saving crops to what is drawn around it."""
        from matplotlib.figure import Figure

        figure, names = Figure(figsize=(1, 1)), [printable(name) for name in self.names]
        figure.text(0, 0.5, printable(self.title), weight="bold", size=11)
        top = 0.0
        for panels in self._wrapped_rows():
            has_lines = isinstance(panels[0], Intervals | Matrix)
            height, left = _LINE * max(len(names), 1) if has_lines else _PLOT_HEIGHT, 0.0
            for panel in panels:
                title = panel.title if isinstance(panel, HitMap) else printable(panel.title)
                axes = figure.add_axes((left, top - height, panel.width, height), title=title)
                panel.draw(axes, names)
                if has_lines:
                    axes.set_yticks(range(len(names)), [""] * len(names) if left else names)
                    axes.set_ylim(max(len(names), 1) - 0.5, -0.5)
                left += panel.width + _PANEL_GAP
            for line, remark in enumerate(() if top else self.remarks):
                text = "\n".join(map(printable, filter(None, remark)))
                figure.text(left, top - (line + 0.5) * _LINE, text, va="center", color=_MUTED, size=8)
            top -= height + _ROW_GAP
        lines = (
            line
            for note in self.notes
            for line in textwrap.wrap(printable(note), _NOTE_WIDTH, break_on_hyphens=False)
        )
        figure.text(0, top + _ROW_GAP / 2, "\n".join(lines), va="top", color=_MUTED, linespacing=1.5)
        return figure


def _choose_fonts(figure: "Figure") -> None:
    from matplotlib.font_manager import findfont, fontManager, get_font
    from matplotlib.text import Text

    for label in figure.findobj(Text):
        if not label.get_text().isascii():
            from danmaku_env.display.drawing.fonts import font_for

            usual = Path(findfont(label.get_fontproperties()))
            if (font := font_for(label.get_text(), usual)) != usual:
                fontManager.addfont(font)
                label.set_fontfamily([*label.get_fontfamily(), get_font(font).family_name])
