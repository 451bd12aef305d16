"""`danmaku demo`."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from danmaku_agents.training import require_train_extra
from danmaku_cli import bench, train, watch
from danmaku_env.core.errors import MissingExtraError

_BASELINES = ["idle", "random", "dodger", "attacker", "wide-dodger", "tactician"]


def command(
    minutes: Annotated[float, typer.Option(metavar="M", help="How long to train.")] = 3.0,
    episodes: Annotated[int, typer.Option(min=1, metavar="N", help="For each agent in the benchmark.")] = 32,
) -> int:
    """Train a policy, benchmark it beside the baselines, and watch it play."""
    if _can_train():
        run = _free_folder()
        print(f"1/3  danmaku train --out {run} --minutes {minutes:g}", flush=True)
        train.command(run, minutes=minutes)
        policy = str(run)
    else:
        policy = "ppo-survival"
        print(f'1/3  Training needs the train extra (pip install ".[train]"); using the shipped {policy}.')
    print(f"\n2/3  danmaku bench {' '.join(_BASELINES)} {policy} --episodes {episodes}", flush=True)
    status = bench.command([*_BASELINES, policy], episodes=episodes)
    print(f"\n3/3  danmaku watch {policy}", flush=True)
    watch.command(policy)
    return status


def _can_train() -> bool:
    try:
        require_train_extra()
    except MissingExtraError:
        return False
    return True


def _free_folder() -> Path:
    folders = (Path("runs") / f"demo-{number}" for number in itertools.count(1))
    return next(folder for folder in folders if not folder.exists())
