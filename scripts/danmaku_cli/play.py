"""`danmaku play`: by keyboard, against an agent or a second person."""

from typing import Annotated

import typer

from danmaku_cli import options, seating, showing
from danmaku_env import DanmakuError, Game, Lineup
from danmaku_env.core.errors import check_name
from danmaku_env.games import describe

_SECOND_PERSON = "human"


def command(
    env: options.Env = "versus",
    seed: options.Seed = 0,
    difficulty: options.Difficulty = None,
    opponent: Annotated[
        str | None, typer.Option(metavar="AGENT", help="Who plays against you; human is a second person.")
    ] = None,
    map_name: options.Map = None,
    assignments: options.Set = None,
    seat: Annotated[
        str, typer.Option("--seat", metavar="SEAT", help="Yours: 1 or 2; in Pursuit hunter, prey or sweeper.")
    ] = "1",
    agent: Annotated[
        str | None, typer.Option("--agent", metavar="AGENT", help="Who takes your seat when you press Tab.")
    ] = None,
    record: showing.Record = None,
    video: showing.Video = None,
    overwrite: showing.Overwrite = False,
) -> None:
    """Play by keyboard.

    The arrows move, and Shift slows. Z shoots and X bombs, except in Barrage. T starts again, N goes on to
    the next level or seed, Tab hands over to an agent, and H lists the keys.
    """
    from danmaku_env.display.playback.session import Session

    keywords = options.env_keywords(env, difficulty, map_name, assignments)
    seating.check_opponent(env, opponent)
    game = seating.make_match(env, keywords)
    own = _seat_index(game, seat)
    other = 1 if own == 0 else 0
    names = seating.stand_ins(env)
    if describe(env).is_duel:
        names[own], names[other] = names  # the cpu is the default opponent on either side
    names[own] = names[own] if agent is None else agent
    if opponent not in (None, _SECOND_PERSON):
        names[other] = opponent
    with showing.outputs(record, video, overwrite, is_sitting=True):
        session = Session(Lineup(game, seating.make_agents(env, names)), seed)
        if describe(env).setting == "map" and own not in session.render_state().view.units.seat:
            raise DanmakuError(f"this map has no {game.seats[own]}")
        if not showing.has_display():
            raise DanmakuError("play needs a display, and there is none; watch makes a GIF without one")
        session.hand_over(own)
        if opponent == _SECOND_PERSON:
            session.hand_over(other)
        with showing.saving(session, record):
            showing.open_viewer(session)
        if video is not None:
            showing.save_last_episode(session, video)


def _seat_index(game: Game, seat: str) -> int:
    indices = {str(index + 1): index for index in range(len(game.seats))}
    indices |= {name: index for index, name in enumerate(game.seats)}
    return indices[check_name("--seat", seat, indices)]
