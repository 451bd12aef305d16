"""Opponents in one seat that differ by match or by episode: of a list, a curriculum or a snapshot."""

import contextlib
import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from danmaku_env.core.arrays import Array, Bools, Ints
from danmaku_env.core.controller import Controller, View, name_of
from danmaku_env.core.keys import BUILT_IN
from danmaku_env.core.lineup import Lineup, ask
from danmaku_env.games import describe

Opponent = Controller | None  # None is the game's own player


class Seating(NamedTuple):
    """Who plays the episodes that are running."""

    shares: list[tuple[Opponent, Bools]]  # each opponent, with its matches
    drawn: Ints  # by match, its opponent's index in the list that it was drawn from

    def copy(self) -> "Seating":
        """With the opponents' memories. A mask of matches never changes, so it is shared."""
        return Seating([(copy.deepcopy(each), own) for each, own in self.shares], self.drawn.copy())


class OpponentPool:
    """A Controller. Each episode draws its opponent from its match's list in `upcoming`."""

    lowest_key = BUILT_IN

    def __init__(self, lineup: Lineup, seat: int) -> None:
        """It takes the seat, and at first plays just as whoever had it."""
        self.seating = _seating_of(lineup, seat)
        self.upcoming: list[Sequence[Opponent]] = [[lineup.controllers[seat]]] * lineup.game.num_matches
        self.has_lists = False
        self._built_in_name = describe(lineup.game.name).built_in_player or ""
        self._seeds = np.zeros(lineup.game.num_matches, dtype=np.int64)
        lineup.controllers[seat] = self

    @classmethod
    def at(cls, lineup: Lineup, seat: int) -> "OpponentPool":
        seated = lineup.controllers[seat]
        return seated if isinstance(seated, cls) else cls(lineup, seat)

    @property
    def name(self) -> str:
        names = (self._built_in_name if each is None else name_of(each) for each, _ in self.seating.shares)
        return " or ".join(dict.fromkeys(names))

    def reset(self, matches: Ints, seeds: Ints) -> None:
        shares, drawn = self.seating
        if len(matches) == len(drawn):
            shares = []
        seated = {id(each): (each, own.copy()) for each, own in shares}
        for _, own in seated.values():
            own[matches] = False
        self._seeds[matches] = seeds
        for match, seed in zip(matches.tolist(), seeds.tolist(), strict=True):
            drawn[match] = index = seed % len(self.upcoming[match])  # an opponent's seeds are hashes
            opponent = self.upcoming[match][index]
            if id(opponent) not in seated:
                seated[id(opponent)] = opponent, np.zeros(len(drawn), dtype=bool)
            seated[id(opponent)][1][match] = True
        for place, (opponent, own) in enumerate(seated.values()):
            # One that takes its seat only now must be told of every match.
            starting = matches[own[matches]] if place < len(shares) else np.arange(len(drawn))
            if opponent is not None and len(starting):
                opponent.reset(starting, self._seeds[starting])
        self.seating = Seating([share for share in seated.values() if share[1].any()], drawn)

    def keys(self, view: View) -> Array:
        shares, drawn = self.seating
        if len(shares) == 1 and shares[0][0] is not None:
            return ask(shares[0][0], view, len(drawn))
        keys = np.full(len(drawn), BUILT_IN)
        for opponent, matches in shares:
            if opponent is not None and (own := matches & view.playing).any():
                part: Any = _PartOfView(view, own)
                keys[own] = ask(opponent, part, len(keys))[own]
        return keys


class _PartOfView:
    """A view in which other opponents' matches seem to have ended, so that no time is spent on them."""

    def __init__(self, view: View, playing: Bools) -> None:
        self._view, self.playing = view, playing

    def __getattr__(self, name: str) -> Any:
        return getattr(self._view, name)


def copy_seatings(lineup: Lineup) -> dict[int, Seating | None]:
    """Of each seat but the first, with None where an opponent cannot be copied."""
    copies: dict[int, Seating | None] = dict.fromkeys(range(1, len(lineup.controllers)))
    for seat in copies:
        with contextlib.suppress(TypeError):
            copies[seat] = _seating_of(lineup, seat).copy()
    return copies


def restore_seating(lineup: Lineup, seat: int, saved: Seating | None) -> None:
    """Once the game is restored, let copies finish its episodes in place of their namesakes in this lineup.

    Later episodes always meet the lineup's own opponents. Without namesakes, so do these, afresh.
    """
    seated, game = lineup.controllers[seat], lineup.game
    if seated is None:
        return
    own = [each for each, _ in _seating_of(lineup, seat).shares]
    if isinstance(seated, OpponentPool):
        own += {id(each): each for choices in seated.upcoming for each in choices}.values()
    if saved is not None and {_kind(each) for each, _ in saved.shares} <= set(map(_kind, own)):
        OpponentPool.at(lineup, seat).seating = saved.copy()
    else:
        lineup.reset_seat(seat, np.arange(game.num_matches), game.seeds)


def _seating_of(lineup: Lineup, seat: int) -> Seating:
    seated, count = lineup.controllers[seat], lineup.game.num_matches
    if isinstance(seated, OpponentPool):
        return seated.seating
    return Seating([(seated, np.ones(count, dtype=bool))], np.zeros(count, dtype=np.int64))


def _kind(opponent: Opponent) -> tuple[type, str]:
    return type(opponent), name_of(opponent)
