"""`danmaku demo`."""

import itertools
from pathlib import Path
from typing import Annotated

import typer

from danmaku_agents.loading.catalogue import built_in_agents
from danmaku_agents.training import require_train_extra
from danmaku_cli import bench, options, train, watch
from danmaku_env.core.errors import MissingExtraError, check_name
from danmaku_env.games import GAMES

_BASELINES = ["idle", "random", "dodger", "attacker", "wide-dodger", "reflex", "tactician"]


def command(
    minutes: Annotated[float, typer.Option(metavar="M", help="How long to train.")] = 3.0,
    episodes: Annotated[int, typer.Option(min=1, metavar="N", help="For each agent in the benchmark.")] = 32,
    env: options.Env = "survival",
) -> int:
    """Train a policy, benchmark it beside the baselines, and watch it play."""
    baselines = [name for name in _BASELINES if name in built_in_agents(check_name("--env", env, GAMES))]
    if _can_train():
        run = _free_folder()
        print(f"1/3  danmaku train --env {env} --out {run} --minutes {minutes:g}", flush=True)
        train.command(run, env=env, minutes=minutes)
        policy = str(run)
    else:
        policy = f"ppo-{env}"
        print(f'1/3  Training needs the train extra (pip install ".[train]"); using the shipped {policy}.')
    print(
        f"\n2/3  danmaku bench {' '.join(baselines)} {policy} --env {env} --episodes {episodes}", flush=True
    )
    status = bench.command(agents=[*baselines, policy], env=env, episodes=episodes)
    print(f"\n3/3  danmaku watch {policy} --env {env}", flush=True)
    watch.command([policy], env=env)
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
