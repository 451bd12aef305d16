"""Charts runs' validations, a panel for each network and track: draw_learning_curves.py PNG RUN..."""

import json
import sys
from collections import defaultdict
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter


def main(picture: str, *runs: str) -> None:
    by_track: dict[str, list[Any]] = defaultdict(list)
    for run in runs:
        record = json.loads(Path(run, "run.json").read_text(encoding="utf-8"))
        keywords = record["settings"]["set"]
        network, obs_type = record["settings"]["param"]["network"], keywords.get("obs_type", "features")
        track = f"{network} on {obs_type}, {keywords.get('difficulty', 'normal')} levels"
        by_track[track].append(record)
    figure = Figure(figsize=(4.2 * len(by_track), 3.4), layout="constrained")
    panels = figure.subplots(ncols=len(by_track), sharey=True, squeeze=False)[0]
    for axes, (track, records) in zip(panels, by_track.items(), strict=True):
        baselines: dict[str, float] = {}
        for record in records:
            settings, validations = record["settings"], record["progress"]["validations"]
            frames = [each["steps"] * settings["set"]["frame_skip"] for each in validations]
            axes.plot(frames, [each["score"] for each in validations], ".-", label=f"seed {settings['seed']}")
            baselines |= record["progress"]["baselines"]
        for name, score in baselines.items():
            axes.axhline(score, color="grey", linestyle="--")
            axes.annotate(name, (0.98, score), xycoords=axes.get_yaxis_transform(), ha="right", va="top")
        axes.set(title=track, xlabel="frames of training", xlim=(0, None), ylim=(0, 900))
        axes.xaxis.set_major_formatter(EngFormatter())
        axes.locator_params("x", nbins=5)
    panels[0].set_ylabel("mean frames survived on validation seeds")
    panels[0].legend(frameon=False, loc="upper left", ncols=3, fontsize="small", columnspacing=0.8)
    figure.savefig(Path(picture), dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
