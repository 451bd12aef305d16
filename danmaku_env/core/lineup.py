"""Who sits in each seat of a game."""

import copy
from collections.abc import Sequence

import numpy as np

from danmaku_env.core.arrays import Array, Ints
from danmaku_env.core.controller import Controller, View, name_of
from danmaku_env.core.errors import ControllerError, DanmakuError
from danmaku_env.core.game import Game
from danmaku_env.core.keys import BUILT_IN, KEY_WORDS
from danmaku_env.core.streams import derive_seeds

_KEY_WORD = np.dtype(np.uint8)


def seat_seeds(seeds: Ints, seat: int) -> Ints:
    """The seeds that a seat's Controller gets, so that an agent does not mirror itself in another seat."""
    return seeds.copy() if seat == 0 else derive_seeds(seeds, f"seat {seat}")


def ask(controller: Controller, view: View, num_matches: int) -> Array:
    """A Controller's key words, checked. Whatever goes wrong is a ControllerError that names it."""
    try:
        keys = np.asarray(controller.keys(view))
    except Exception as error:
        raise _failure(controller, error) from error
    if keys.dtype is _KEY_WORD and keys.shape == (num_matches,):
        return keys
    lowest = getattr(controller, "lowest_key", 0)  # a list of opponents may hold the game's own player
    if keys.shape != (num_matches,):
        problem = f"shape {keys.shape}, not ({num_matches},)"
    elif keys.dtype.kind not in "iu":
        problem = f"{keys.dtype} values, not whole numbers"
    elif keys.min() < lowest or keys.max() >= KEY_WORDS:
        problem = "a value outside 0..255"
    else:
        return keys
    raise ControllerError(f"{name_of(controller)} must return one key word per match, but gave {problem}")


def _failure(controller: Controller, error: Exception) -> ControllerError:
    if isinstance(error, ControllerError):  # of a Controller within this one
        return ControllerError(str(error))
    cause = str(error) if isinstance(error, DanmakuError) else f"{type(error).__name__}: {error}"
    return ControllerError(f"{name_of(controller)} failed: {cause}")


class Lineup:
    """A Controller for each seat. None, or a seat left out, is the game's own player."""

    def __init__(self, game: Game, controllers: Sequence[Controller | None] = ()) -> None:
        if len(controllers) > len(game.seats):
            raise DanmakuError(f"{game.name} has {len(game.seats)} seat(s), not {len(controllers)}")
        self.game = game
        self.controllers = [*controllers, *[None] * (len(game.seats) - len(controllers))]

    def reset(self, matches: Ints, seeds: Ints) -> None:
        """Start these matches anew, for the Controllers and then in the game."""
        self.reset_controllers(matches, seeds)
        self.game.reset(matches, seeds)

    def reset_controllers(self, matches: Ints, seeds: Ints) -> None:
        for seat in range(len(self.controllers)):
            self.reset_seat(seat, matches, seeds)

    def reset_seat(self, seat: int, matches: Ints, seeds: Ints) -> None:
        controller = self.controllers[seat]
        if controller is not None:
            try:
                controller.reset(matches.copy(), seat_seeds(seeds, seat))
            except Exception as error:
                raise _failure(controller, error) from error

    def keys(self) -> Ints:
        """Ask every Controller once. The answer is what `Game.advance` takes."""
        keys = np.full((self.game.num_matches, len(self.controllers)), BUILT_IN, dtype=np.int64)
        for seat, controller in enumerate(self.controllers):
            if controller is not None:
                keys[:, seat] = ask(controller, self.game.view(seat), self.game.num_matches)
        return keys

    def copy_controllers(self) -> list[Controller | None]:
        """Copies for `restore_controllers`, with None for a Controller whose deepcopy raises TypeError."""
        copies: list[Controller | None] = []
        for controller in self.controllers:
            try:
                copies.append(copy.deepcopy(controller))
            except TypeError:
                copies.append(None)
        return copies

    def restore_controllers(self, copies: Sequence[Controller | None]) -> None:
        """Go back to earlier copies, once the game is restored. A Controller without one is reset."""
        for seat, saved in enumerate(copies):
            if saved is None:
                self.reset_seat(seat, np.arange(self.game.num_matches), self.game.seeds)
            else:
                self.controllers[seat] = copy.deepcopy(saved)
