"""`danmaku play`: by keyboard, against an agent or a second person."""

from typing import Annotated, Any

import typer

from danmaku_agents.loading.catalogue import built_in_agents
from danmaku_agents.printing import say
from danmaku_cli import options, seating, showing
from danmaku_env import DanmakuError, Game, Lineup, make_game
from danmaku_env.core.errors import check_name
from danmaku_env.display.playback.comparison import Comparison
from danmaku_env.display.playback.session import Session
from danmaku_env.games import describe

_SECOND_PERSON = "human"


def command(
    env: options.EnvOrOwn = None,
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
    """Play by keyboard, and compare yourself with the agents.

    The arrows move, and Shift slows. Z shoots and X bombs, except in Barrage. T starts again, N goes on to
    the next level or seed, Tab hands over to an agent, and H lists the keys.
    """
    named = [name for name in (agent, opponent) if name and name != _SECOND_PERSON]
    env = options.chosen_game(env, named, default="versus")
    keywords = seating.match_keywords(env, options.env_keywords(env, difficulty, map_name, assignments))
    seating.check_opponent(env, opponent)
    game = make_game(env, **keywords)
    own = _seat_index(game, seat)
    other = 1 if own == 0 else 0
    names = list(describe(env).stand_ins)
    if describe(env).is_duel:
        names[own], names[other] = names  # the cpu is the default opponent on either side
    names[own] = names[own] if agent is None else agent
    if opponent not in (None, _SECOND_PERSON):
        names[other] = opponent
    with showing.outputs(record, video, overwrite, is_sitting=True):
        session = Session(Lineup(game, seating.make_agents(env, names)), seed)
        if describe(env).setting == "map" and own not in session.render_states()[0].view.units.seat:
            raise DanmakuError(f"this map has no {game.seats[own]}")
        if not showing.has_display():
            raise DanmakuError("play needs a display, and there is none; watch makes a GIF without one")
        seating.note_other_limits(named, keywords)
        seats = [own, other] if opponent == _SECOND_PERSON else [own]
        for each in seats:
            session.hand_over(each)
        session.comparison = _comparison(env, keywords, names, seats)
        with showing.saving(session, record):
            showing.open_viewer(session)
        if video is not None:
            showing.save_last_episode(session, video)
        _print_means(session.comparison)


def _comparison(env: str, keywords: dict[str, Any], names: list[str | None], seats: list[int]) -> Comparison:
    """The agents take the person's seat, against the same opponent."""

    def lineup_of(agent: str) -> Lineup:
        seated = [agent if seat == seats[0] else name for seat, name in enumerate(names)]
        return seating.make_lineup(env, keywords, seated)

    can_stand_in = len(seats) == 1 and (seats[0] == 0 or describe(env).is_duel)
    rivals = ("reflex", f"ppo-{env}", str(describe(env).stand_ins[0])) if can_stand_in else ()
    return Comparison(env, seats, [each for each in rivals if each in built_in_agents(env)], lineup_of)


def _print_means(comparison: Comparison) -> None:
    if not comparison.counted:
        say("No episode was played to its end unaided and at full speed, so there is nothing to compare.")
        return
    say(f"Episodes played unaided and at full speed, {comparison.heading()}:")
    comparison.play_agents()
    say(*(f"  {name:<14}{mean:>8}" for name, mean in comparison.means().items()))


def _seat_index(game: Game, seat: str) -> int:
    indices = {str(index + 1): index for index in range(len(game.seats))}
    indices |= {name: index for index, name in enumerate(game.seats)}
    return indices[check_name("--seat", seat, indices)]
