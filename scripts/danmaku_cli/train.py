"""`danmaku train`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from danmaku_cli import options
from danmaku_env import DanmakuError
from danmaku_env.core.files import locked


def command(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The run folder.")],
    env: Annotated[
        str | None,
        typer.Option("--env", metavar="GAME", help="survival (the default), barrage, versus or pursuit."),
    ] = None,
    minutes: Annotated[
        float | None, typer.Option(metavar="M", help="Wall time in all. The default is 10, or 3 for Pursuit.")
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
        bool, typer.Option("--self-play", help="Versus against past selves and baselines.")
    ] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run in DIR.")] = False,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the run in DIR.")] = False,
) -> None:
    """Train a policy with stable-baselines3."""
    from danmaku_agents.training import require_train_extra
    from danmaku_agents.training.run_folder import RunFolder
    from danmaku_agents.training.settings import overlaid, read_config, resolve, resolve_resumed

    if resume and overwrite:
        raise DanmakuError("give --resume or --overwrite, not both")
    parameters = dict(options.parse_assignment("--param", each) for each in param or ())
    flags: dict[str, Any] = {"env": env, "algorithm": algorithm, "minutes": minutes, "steps": steps}
    flags |= {"seed": seed, "device": device, "opponent": opponent, "imitate": imitate}
    flags |= {"self_play": self_play or None, "param": parameters, "frames": frames, "start_from": start_from}
    request = overlaid(
        read_config(config) if config else {},
        {key: value for key, value in flags.items() if value is not None},
    )
    folder = RunFolder(out)
    if out.is_file():
        folder.check_free(overwrite)
    with locked(out, is_folder=True):
        stored = folder.stored_settings() if resume else {}
        game = (stored | request).get("env", "survival")
        keywords = options.env_keywords(game, difficulty, map_name, assignments, levels)
        request = overlaid(request, {"set": keywords})
        settings = resolve_resumed(stored, request) if resume else resolve(request)
        if not resume:
            folder.check_free(overwrite)
        require_train_extra()
        from danmaku_agents.training.console import train

        if not train(settings, folder, resume):
            raise typer.Exit(options.INTERRUPTED)
