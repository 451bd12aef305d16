"""The options that every command that plays has in common."""

from typing import Annotated, Any

import typer

from danmaku_agents.loading.agent_spec import parse_value
from danmaku_env import DanmakuError, make_game
from danmaku_env.core.errors import check_name
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from danmaku_env.games import GAMES, describe

INTERRUPTED = 130  # the exit status after Ctrl-C

Env = Annotated[str, typer.Option("--env", metavar="GAME", help=f"One of {', '.join(GAMES)}.")]
Seed = Annotated[int, typer.Option(min=0, max=FIRST_DERIVED_SEED - 1, metavar="N", help="The first seed.")]
Difficulty = Annotated[str | None, typer.Option(metavar="NAME", help="easy, normal, hard or lunatic.")]
Opponent = Annotated[
    str | None, typer.Option(metavar="AGENT", help="The other seat: Versus's opponent, or Pursuit's prey.")
]
Map = Annotated[str | None, typer.Option("--map", metavar="NAME_OR_FILE", help="Pursuit's map.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Any env keyword, such as reward.hit=-2. Repeatable."),
]


def env_keywords(
    game: str,
    difficulty: str | None,
    map_name: str | None,
    assignments: list[str] | None,
    levels: int | None = None,
) -> dict[str, Any]:
    """The env keywords that the options give, checked against the game."""
    setting = describe(check_name("--env", game, GAMES)).setting
    if map_name is not None and setting != "map":
        with_maps = " or ".join(name for name, each in GAMES.items() if each.setting == "map")
        raise DanmakuError(f"{game} has no maps; add --env {with_maps}")
    if difficulty is not None and setting != "difficulty":
        raise DanmakuError(f"{game} has no difficulty; choose a --{setting}")
    if levels is not None and not describe(game).has_levels:
        with_levels = " or ".join(name for name, each in GAMES.items() if each.has_levels)
        raise DanmakuError(f"{game} has no levels; add --env {with_levels}")
    named = {"difficulty": difficulty, "map": map_name, "num_levels": levels}
    keywords: dict[str, Any] = {key: value for key, value in named.items() if value is not None}
    for assignment in assignments or ():
        key, value = parse_assignment("--set", assignment)
        group, dot, name = key.partition(".")
        if group == "opponent":
            raise DanmakuError("name the opponent with --opponent AGENT")
        if named.get(key) not in (None, value):
            flag = key.removeprefix("num_")
            raise DanmakuError(f"--{flag} {named[key]} and --set {key}={value} disagree; give one of them")
        if dot and not isinstance(keywords.setdefault(group, {}), dict):
            raise DanmakuError(f"--set {key}: {group} is already set as a whole")
        (keywords[group] if dot else keywords)[name or group] = value
    make_game(game, **keywords)
    return keywords


def parse_assignment(flag: str, assignment: str) -> tuple[str, Any]:
    key, equals, text = (part.strip() for part in assignment.partition("="))
    if not equals:
        raise DanmakuError(f"{flag} takes KEY=VALUE, not {assignment!r}")
    return key, parse_value(text)
