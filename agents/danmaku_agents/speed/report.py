"""Running the speed benchmark, and its table."""

from collections.abc import Sequence
from statistics import median

from rich.console import Console
from rich.progress import track

from danmaku_agents.evaluation.reports.tables import Table
from danmaku_agents.speed.groups import GROUPS
from danmaku_agents.speed.peers import installed_peers
from danmaku_agents.speed.trial import Lap
from danmaku_env.core.errors import check_name
from danmaku_env.games import games_of, make_game


def measure(groups: Sequence[str], rounds: int) -> tuple[Table, list[str]]:
    """The table, and the notes that go under it."""
    chosen = [GROUPS[check_name("group", name, GROUPS)] for name in dict.fromkeys(groups)]
    peers, notes = installed_peers()
    trials = [*peers, *(trial for group in chosen for trial in group())]
    turns = track(
        trials * (rounds + 1), "Timing", console=Console(stderr=True), transient=True, auto_refresh=False
    )
    # The first round loads compiled code, and is not counted.
    counted = [trial.run() for trial in turns][len(trials) :]
    laps = [counted[index :: len(trials)] for index in range(len(trials))]
    headings = [("", ""), ("", "envs"), ("live", "bullets"), ("steps a", "second")]
    headings += [("times", peer.name) for peer in peers]
    rows = [
        [
            trial.name,
            str(trial.envs or ""),
            "" if own[0].bullets is None else f"{own[0].bullets:.0f}",
            f"{median(lap.rate for lap in own):,.0f}",
            *(_ratio(own, theirs) for theirs in laps[: len(peers)]),
        ]
        for trial, own in zip(trials, laps, strict=True)
    ]
    title = f"Median of {rounds} rounds, in each of which every row ran once"
    sizes = ", ".join(f"{name} {vars(make_game(name))['matches'].itemsize:,}" for name in games_of("shooter"))
    return Table(title, headings, rows), [f"Bytes in a match: {sizes}.", *notes]


def _ratio(own: list[Lap], theirs: list[Lap]) -> str:
    """Within each round, so that a change in the machine's pace cancels out."""
    ratio = median(mine.rate / other.rate for mine, other in zip(own, theirs, strict=True))
    return f"{ratio:.3g}" if ratio < 100 else f"{ratio:.0f}"
