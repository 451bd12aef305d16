"""`danmaku level`: save a generated level."""

from pathlib import Path
from typing import Annotated, Any

import typer

from danmaku_agents.loading.agent_spec import parse_value
from danmaku_agents.printing import say
from danmaku_cli import options
from danmaku_cli.options import option
from danmaku_env import DanmakuError
from danmaku_env.core.errors import check_name
from danmaku_env.core.files import check_output, shell_quoted


def level_keywords(
    assignments: list[str] | None, difficulty: str | None, rank: float | None = None
) -> dict[str, Any]:
    keywords = options.assigned("--set", assignments)
    for name, value in {"difficulty": difficulty and parse_value(difficulty), "rank": rank}.items():
        if value is not None and keywords.setdefault(name, value) != value:
            raise DanmakuError(f"--{name} and --set {name} disagree; give one of them")
    return keywords


def command(
    level: Annotated[
        int,
        typer.Argument(
            metavar="LEVEL", help="A test level's number; --set split=train for a training level's."
        ),
    ],
    out: Annotated[Path, option("FILE", "A .json file to edit, or .xml for other BulletML programs.")],
    difficulty: Annotated[
        str | None, option("NAME", "easy, normal, hard or lunatic, or a pressure from -1 to 5.")
    ] = None,
    assignments: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="split or families, or for .xml max_frames."),
    ] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Save a generated Barrage level, to edit it or to play it again."""
    from danmaku_env.barrage import Level, save_level
    from danmaku_env.bulletml.document import SUFFIXES, is_bulletml

    check_output(out, ".json", *SUFFIXES, overwrite=overwrite)
    keywords = {"split": "test"} | level_keywords(assignments, difficulty)
    if is_bulletml(out):
        save_level(out, level, overwrite, **keywords)
    else:
        for keyword in keywords:
            check_name("level keyword", keyword, ("difficulty", "families", "split"))
        Level.generate(level, **keywords).save(out, overwrite)
    say(f"Saved {Level.load(out).title} as {out}")
    say(f"To play it: danmaku play --env barrage --set {shell_quoted(f'levels={out}')}")
