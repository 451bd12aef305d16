import gymnasium
import numpy as np

from danmaku_env import Lineup, make_game
from danmaku_env.core.keys import BUILT_IN

ENV_ID = "Danmaku/Pursuit-v1"


def started(rows, seeds=(0,), **keywords):
    """A game on a built-in map, or on rows that are separated by slashes."""
    source = rows.split("/") if "e" in rows and set(rows) <= set("#.eps/") else rows
    game = make_game("pursuit", len(seeds), map=source, **keywords)
    game.reset(np.arange(len(seeds)), np.array(seeds))
    return game


def press(game, *words, prey=BUILT_IN, sweeper=BUILT_IN):
    for word in words:
        game.advance(np.tile([word, prey, sweeper], (game.num_matches, 1)))
    return game.view()


def cell(view, unit=0):
    return view.units.x[0, unit], view.units.y[0, unit]


def play(game, *controllers):
    """Play a started game to its end. Gives the hunter's cells in the first match."""
    lineup = Lineup(game, controllers)
    lineup.reset(np.arange(game.num_matches), game.seeds)
    trail = [cell(game.view())]
    while game.playing.any():
        game.advance(lineup.keys())
        trail.append(cell(game.view()))
    return trail


def make_env(**keywords):
    return gymnasium.make(ENV_ID, **keywords).unwrapped
