"""`danmaku level`: save a generated level as BulletML."""

from pathlib import Path
from typing import Annotated

import typer

from danmaku_cli import options


def command(
    level: Annotated[int, typer.Argument(metavar="LEVEL", help="The level's number.")],
    out: Annotated[Path, typer.Option(metavar="FILE.xml", help="Where to save it.")],
    difficulty: options.Difficulty = None,
    assignments: options.Set = None,
) -> None:
    """Save a generated Barrage level as a BulletML file."""
    from danmaku_env.barrage import save_level

    save_level(out, level, **options.env_keywords("barrage", difficulty, None, assignments))
    print(f"Saved {out}. To see it: danmaku watch --pattern {out}")
