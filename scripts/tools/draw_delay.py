"""Charts survival in Barrage against `action_delay`: python scripts/tools/draw_delay.py PNG FOLDER AGENT...

FOLDER keeps a result file for each agent and delay, so that a second run plays only what is missing.
"""

import sys
from pathlib import Path
from urllib.parse import quote

from matplotlib.figure import Figure

from danmaku_agents.evaluation import Estimate, bench, summarise

DELAYS = (0, 1, 2, 4, 6, 9, 12, 15)
EPISODES = 64


def frames(agent: str, delay: int, folder: str) -> Estimate:
    out = Path(folder, f"{quote(agent, safe='')}-{delay}.json")
    results = bench([agent], "barrage", episodes=EPISODES, keywords={"action_delay": delay}, out=out)
    if results.failures:
        sys.exit(f"{agent} failed: {results.failures[agent]}")
    [summary] = summarise(results)
    print(f"{agent}, delay {delay}: {summary.frames.value:,.0f} frames", flush=True)
    return summary.frames


def main(picture: str, folder: str, *agents: str) -> None:
    figure = Figure(figsize=(8, 3.6), layout="constrained")
    axes = figure.subplots()
    for agent in agents:
        means, lows, highs = zip(*(frames(agent, delay, folder) for delay in DELAYS), strict=True)
        [line] = axes.plot(DELAYS, means, marker="o", markersize=4, label=agent)
        axes.fill_between(DELAYS, lows, highs, color=line.get_color(), alpha=0.15, linewidth=0)
    axes.set(xlabel="action_delay, in frames", ylabel="mean frames survived, of 1,200")
    axes.set(xticks=DELAYS, ylim=(0, 1200))
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right center", frameon=False)
    figure.savefig(Path(picture), dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
