"""`danmaku level`: save a generated level as BulletML."""

from pathlib import Path
from typing import Annotated

import typer

from danmaku_agents.printing import say
from danmaku_cli import options
from danmaku_env.core.files import check_output


def command(
    level: Annotated[int, typer.Argument(metavar="LEVEL", help="The level's number.")],
    out: Annotated[Path, typer.Option(metavar="FILE.xml", help="Where to save it.")],
    difficulty: options.Difficulty = None,
    assignments: options.Set = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Save a generated Barrage level as a BulletML file."""
    from danmaku_env.barrage import save_level

    check_output(out, ".xml", overwrite=overwrite)
    save_level(out, level, **options.env_keywords("barrage", difficulty, None, assignments))
    say(f"Saved {out}. To see it: danmaku watch --pattern {out}")
