"""The learning curve, with the baselines drawn in."""

from pathlib import Path

from matplotlib import rc_context
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from danmaku_agents.training.run_folder import Progress
from danmaku_env.core.files import replacing


def draw_curve(path: Path, progress: Progress, title: str, measure: str) -> None:
    with rc_context({"text.parse_math": False}), replacing(path) as draft:
        figure = Figure(figsize=(8, 4.5), layout="constrained")
        axes = figure.subplots()
        steps, scores = zip(*((each.steps, each.score) for each in progress.validations), strict=True)
        lines = axes.plot(steps, scores, marker="o", clip_on=False)
        lines += axes.plot(progress.best.steps, progress.best.score, "k*", markersize=13, clip_on=False)
        baselines = dict(sorted(progress.baselines.items(), key=lambda item: -item[1]))
        for index, score in enumerate(baselines.values(), 1):
            lines.append(axes.axhline(score, color=f"C{index}", linestyle="--"))
        axes.set_title(title, wrap=True)
        axes.set(xlabel="env steps", ylabel=f"{measure}, on validation seeds")
        axes.set(xlim=(0, None), ylim=(0, 1.08 * max(1.0, *scores, *baselines.values())))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.grid(alpha=0.3)
        figure.legend(lines, ["policy", "best", *baselines], loc="outside right upper", frameon=False)
        figure.savefig(draft, dpi=110)
