"""`danmaku train`."""

from pathlib import Path
from typing import Annotated

import typer

from danmaku_agents import train
from danmaku_cli import options


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run folder.")],
    env: Annotated[
        str | None,
        typer.Option(
            "--env", metavar="GAME", help="survival (the default), barrage, blitz, versus or pursuit."
        ),
    ] = None,
    minutes: Annotated[
        float | None,
        typer.Option(metavar="M", help="From the first step. The default is 10, or 3 for Pursuit."),
    ] = None,
    steps: Annotated[int | None, typer.Option(metavar="N", help="Env steps, in place of --minutes.")] = None,
    frames: Annotated[
        int | None, typer.Option(metavar="N", help="At most this many game frames, in place of --minutes.")
    ] = None,
    levels: Annotated[
        int | None, typer.Option(metavar="N", help="Barrage's training levels. The default, 0, is unlimited.")
    ] = None,
    algorithm: Annotated[
        str | None, typer.Option(metavar="NAME", help="ppo (the default), a2c or dqn.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="The training seed. The default is 0.")
    ] = None,
    difficulty: options.Difficulty = None,
    opponent: options.Opponent = None,
    map_name: options.Map = None,
    assignments: options.Set = None,
    param: Annotated[
        list[str] | None,
        typer.Option(metavar="KEY=VALUE", help="A setting of the learner, such as gamma=0.99. Repeatable."),
    ] = None,
    config: Annotated[Path | None, typer.Option(metavar="FILE", help="Settings as TOML. Flags win.")] = None,
    device: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="cpu (the default), cuda, auto or another torch device."),
    ] = None,
    imitate: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Begin by imitating this agent.")
    ] = None,
    start_from: Annotated[
        str | None, typer.Option(metavar="POLICY", help="Begin with the weights of this run or policy.")
    ] = None,
    self_play: Annotated[
        bool,
        typer.Option("--self-play", help="Duels: take both seats. With --opponent, in half of the envs."),
    ] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in DIR.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run in DIR.")] = False,
) -> None:
    """Train a policy with stable-baselines3."""
    try:
        train(
            env,
            out=out,
            minutes=minutes,
            steps=steps,
            frames=frames,
            levels=levels,
            algorithm=algorithm,
            seed=seed,
            difficulty=difficulty,
            opponent=opponent,
            map=map_name,
            set=options.assigned("--set", assignments),
            param=options.assigned("--param", param),
            config=config,
            device=device,
            imitate=imitate,
            start_from=start_from,
            self_play=self_play or None,
            resume=resume,
            overwrite=overwrite,
        )
    except KeyboardInterrupt:
        raise typer.Exit(options.INTERRUPTED) from None
