"""Charts runs on their own levels and on unseen ones: python scripts/draw_generalisation.py PNG RUN..."""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.loading.sources import policy_of_agent

EPISODES = 512
TITLES = {"generic": "A plain MLP", "egocentric": "The preset"}


def frames(agent: str, levels: int = 0, split: str = "train") -> tuple[float, float]:
    """The mean, and half of its 95% interval. A fixed set of levels is played whole, so it has none."""
    keywords = {"num_levels": levels, "split": split}
    played = [
        each.frames for each in play_episodes("barrage", agent, range(levels or EPISODES), keywords=keywords)
    ]
    margin = 0.0 if levels else 1.96 * np.std(played, ddof=1) / np.sqrt(len(played))
    print(f"{agent}, {split} levels: {np.mean(played):,.0f} +- {margin:.0f}")
    return float(np.mean(played)), float(margin)


def draw(axes: Axes, levels_of_run: dict[str, int]) -> None:
    curves = {
        "its training levels": [frames(run, levels) for run, levels in levels_of_run.items()],
        "unseen levels": [frames(run, split="test") for run in levels_of_run],
    }
    ticks = [str(levels or "unlimited") for levels in levels_of_run.values()]
    for label, points in curves.items():
        means, margins = zip(*points, strict=True)
        axes.errorbar(ticks, means, margins, marker="o", capsize=4, label=label)


def main(picture: str, *runs: str) -> None:
    by_network: dict[str, dict[str, int]] = defaultdict(dict)
    for run in runs:
        policy = policy_of_agent(run)
        if policy is None:
            sys.exit(f"{run} is not a run folder")
        by_network[policy.design.network][run] = int(policy.origin["training"]["levels"])
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    panels = figure.subplots(ncols=len(by_network), sharey=True, squeeze=False)[0]
    reflex, _ = frames("reflex", split="test")
    for axes, (network, levels_of_run) in zip(panels, by_network.items(), strict=True):
        draw(axes, levels_of_run)
        axes.axhline(reflex, color="grey", linestyle="--", label="reflex, unseen levels")
        axes.set(title=TITLES[network], xlabel="training levels")
        axes.grid(alpha=0.3)
    panels[0].set_ylabel("mean frames survived, of 1,200")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(Path(picture), dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
