"""A picture made of boxes and labels. SVG is written here; PNG and PDF are drawn by matplotlib."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from xml.sax.saxutils import escape

from rich.cells import cell_len

from danmaku_agents.evaluation.reports.tables import printable
from danmaku_env.core.errors import require_extra
from danmaku_env.core.files import replacing

INK = "#1f2430"
FONT_SIZE = 12
_CHARACTER_WIDTH = 0.62 * FONT_SIZE  # of DejaVu Sans, on the generous side
_BASELINE_DROP = 0.35 * FONT_SIZE  # from the middle of a line
_POINTS_PER_INCH = 72
_PNG_DPI = 144
_ALIGNMENTS = {"start": "left", "middle": "center"}


def text_width(text: str) -> float:
    return cell_len(printable(text)) * _CHARACTER_WIDTH


@dataclass(frozen=True)
class Box:
    x: float
    y: float  # downward
    width: float
    height: float
    colour: str


@dataclass(frozen=True)
class Label:
    x: float
    y: float  # the middle of the line
    text: str
    anchor: Literal["start", "middle"] = "start"
    colour: str = INK
    weight: Literal["normal", "bold"] = "normal"


@dataclass
class Figure:
    width: float
    height: float
    boxes: list[Box] = field(default_factory=list)
    labels: list[Label] = field(default_factory=list)  # drawn over the boxes

    def save(self, path: Path) -> None:
        with replacing(path) as draft:
            if path.suffix.lower() == ".svg":
                draft.write_text(self._svg(), encoding="utf-8")
            else:
                self._draw_with_matplotlib(draft)

    def _svg(self) -> str:
        width, height = f"{self.width:.0f}", f"{self.height:.0f}"
        lines = [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" font-family="DejaVu Sans, Verdana, sans-serif" '
            f'font-size="{FONT_SIZE}" stroke="none">',
            f'<rect width="{width}" height="{height}" fill="#ffffff"/>',
        ]
        lines += (
            f'<rect x="{box.x:.1f}" y="{box.y:.1f}" width="{box.width:.1f}" height="{box.height:.1f}" '
            f'fill="{box.colour}"/>'
            for box in self.boxes
        )
        lines += (
            f'<text x="{label.x:.1f}" y="{label.y + _BASELINE_DROP:.1f}" text-anchor="{label.anchor}" '
            f'fill="{label.colour}" font-weight="{label.weight}">{escape(printable(label.text))}</text>'
            for label in self.labels
        )
        return "\n".join([*lines, "</svg>\n"])

    def _draw_with_matplotlib(self, path: Path) -> None:
        inches = (self.width / _POINTS_PER_INCH, self.height / _POINTS_PER_INCH)
        figure = require_extra("matplotlib.figure", "train").Figure(figsize=inches)
        rectangle = require_extra("matplotlib.patches", "train").Rectangle
        axes = figure.add_axes((0, 0, 1, 1), xlim=(0, self.width), ylim=(self.height, 0))
        axes.set_axis_off()
        for box in self.boxes:
            axes.add_patch(rectangle((box.x, box.y), box.width, box.height, color=box.colour, linewidth=0))
        for label in self.labels:
            style = {"ha": _ALIGNMENTS[label.anchor], "color": label.colour, "weight": label.weight}
            position = (label.x, label.y + _BASELINE_DROP)
            axes.text(
                *position, printable(label.text), size=FONT_SIZE, parse_math=False, usetex=False, **style
            )
        figure.savefig(path, dpi=_PNG_DPI)
