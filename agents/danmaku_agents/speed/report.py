"""Running the speed benchmark, and its table."""

from collections.abc import Sequence

from rich.console import Console
from rich.progress import Progress

from danmaku_agents.evaluation.reports.tables import Table
from danmaku_agents.speed.peers import installed_peers
from danmaku_agents.speed.suites import SUITES, trials_of
from danmaku_agents.speed.trial import Trial, run_in_turns
from danmaku_env.core.errors import check_name
from danmaku_env.games import games_of, make_game


def measure(suites: Sequence[str], rounds: int) -> tuple[Table, list[str]]:
    """The table, and the notes that go under it."""
    for name in suites:
        check_name("suite", name, SUITES)
    peers, notes = installed_peers()
    trials = trials_of(suites)
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as progress:
        task = progress.add_task("Timing", total=(rounds + 1) * len(peers + trials))
        run_in_turns(peers + trials, rounds, lambda: progress.update(task, advance=1, refresh=True))
    headings = [
        ("", ""),
        ("", "envs"),
        ("", "threads"),
        ("frame", "skip"),
        ("live", "bullets"),
        ("steps a", "second"),
    ]
    headings += [("times", peer.name) for peer in peers] + [("beside", "another row")]
    rows = [_row(trial, peers) for trial in peers + trials]
    title = f"Median of {rounds} rounds, in each of which every row ran once"
    sizes = ", ".join(f"{name} {vars(make_game(name))['matches'].itemsize:,}" for name in games_of("shooter"))
    return Table(title, headings, rows), [f"Bytes in a match: {sizes}.", *notes]


def _row(trial: Trial, peers: list[Trial]) -> list[str]:
    bullets = trial.laps[0].bullets
    return [
        trial.name,
        *map(str, (trial.envs, trial.threads, trial.frame_skip)),
        "" if bullets is None else f"{bullets:.0f}",
        f"{trial.rate:,.0f}",
        *(_ratio(trial.ratio_to(peer)) for peer in peers),
        ""
        if trial.baseline is None
        else f"{_ratio(trial.ratio_to(trial.baseline[1]))} x {trial.baseline[0]}",
    ]


def _ratio(ratio: float) -> str:
    return f"{ratio:.3g}" if ratio < 100 else f"{ratio:.0f}"
