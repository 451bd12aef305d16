"""The options that every command that plays has in common."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

from danmaku_agents.loading.agent_spec import parse_value
from danmaku_env import DanmakuError, make_game
from danmaku_env.core.errors import check_name
from danmaku_env.core.streams import FIRST_DERIVED_SEED
from danmaku_env.games import GAMES, describe

INTERRUPTED = 130  # the exit status after Ctrl-C


def option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


Env = Annotated[str, typer.Option("--env", metavar="GAME", help=f"One of {', '.join(GAMES)}.")]
EnvOrOwn = Annotated[
    str | None,
    typer.Option("--env", metavar="GAME", help=f"One of {', '.join(GAMES)}. Default: a trained agent's own."),
]
Seed = Annotated[int, typer.Option(min=0, max=FIRST_DERIVED_SEED - 1, metavar="N", help="The first seed.")]
Difficulty = Annotated[str | None, option("NAME", "easy, normal, hard or lunatic.")]
Opponent = Annotated[str | None, option("AGENT", "The other seat: a duel's opponent, or Pursuit's prey.")]
Map = Annotated[str | None, typer.Option("--map", metavar="NAME_OR_FILE", help="Pursuit's map.")]
Set = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="KEY=VALUE", help="Any env keyword, such as reward.hit=-2. Repeatable."),
]


def chosen_game(
    env: str | None, agents: Iterable[str], opponent: str | None = None, default: str = "survival"
) -> str:
    """That of --env, or else the one that the trained agents trained on."""
    from danmaku_agents.evaluation.entrants import default_game

    return default_game(agents, opponent, default) if env is None else env


def env_keywords(
    game: str,
    difficulty: str | None,
    map_name: str | None,
    assignments: list[str] | None,
) -> dict[str, Any]:
    """The env keywords that the options give, checked against the game."""
    setting = describe(check_name("--env", game, GAMES)).setting
    if map_name is not None and setting != "map":
        with_maps = " or ".join(name for name, each in GAMES.items() if each.setting == "map")
        raise DanmakuError(f"{game} has no maps; add --env {with_maps}")
    if difficulty is not None and setting != "difficulty":
        raise DanmakuError(f"{game} has no difficulty; choose a --{setting}")
    keywords = assigned("--set", assignments)
    if "opponent" in keywords:
        raise DanmakuError("name the opponent with --opponent AGENT")
    for key, value in {"difficulty": difficulty, "map": map_name}.items():
        if value is not None and keywords.setdefault(key, value) != value:
            raise DanmakuError(f"--{key} {value} and --set {key}={keywords[key]} disagree; give one of them")
    make_game(game, **keywords)
    return keywords


def assigned(flag: str, assignments: list[str] | None) -> dict[str, Any]:
    """The values of a repeatable KEY=VALUE option. A key with a dot, as in reward.hit, goes in a table."""
    values: dict[str, Any] = {}
    for assignment in assignments or ():
        key, equals, text = (part.strip() for part in assignment.partition("="))
        if not equals:
            raise DanmakuError(f"{flag} takes KEY=VALUE, not {assignment!r}")
        group, dot, name = key.partition(".")
        if dot and not isinstance(values.setdefault(group, {}), dict):
            raise DanmakuError(f"{flag} {key}: {group} is already set as a whole")
        (values[group] if dot else values)[name or group] = parse_value(text)
    return values
