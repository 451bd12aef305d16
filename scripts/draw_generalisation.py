"""Charts runs on their own levels and on unseen ones: python scripts/draw_generalisation.py PNG RUN..."""

import sys
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from danmaku_agents.evaluation import play_episodes
from danmaku_agents.policies.loading import policy_of_agent

EPISODES = 512


def frames(agent: str, levels: int = 0, split: str = "train") -> tuple[float, float]:
    """The mean, and half of its 95% interval."""
    keywords = {"num_levels": levels, "split": split}
    played = [
        each.frames for each in play_episodes("barrage", agent, range(levels or EPISODES), keywords=keywords)
    ]
    margin = 1.96 * np.std(played, ddof=1) / np.sqrt(len(played))
    print(f"{agent}, {split} levels: {np.mean(played):,.0f} +- {margin:.0f}")
    return float(np.mean(played)), float(margin)


def training_levels(run: str) -> int:
    policy = policy_of_agent(run)
    if policy is None:
        sys.exit(f"{run} is not a run folder")
    return int(policy.origin["training"]["levels"])


def main(picture: str, *runs: str) -> None:
    counts = [training_levels(run) for run in runs]
    curves = {
        "its training levels": [frames(run, count) for run, count in zip(runs, counts, strict=True)],
        "unseen levels": [frames(run, split="test") for run in runs],
    }
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    for label, points in curves.items():
        means, margins = zip(*points, strict=True)
        axes.errorbar(
            [str(count or "unlimited") for count in counts],
            means,
            margins,
            marker="o",
            capsize=4,
            label=label,
        )
    axes.axhline(
        frames("reflex", split="test")[0], color="grey", linestyle="--", label="reflex, unseen levels"
    )
    axes.set(xlabel="training levels", ylabel="mean frames survived, of 1,200", ylim=(None, 1210))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside upper center", ncols=3, frameon=False)
    figure.savefig(Path(picture), dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
