"""The match that the solver plays, and plays again."""

from typing import Any

import numpy as np

from danmaku_env.barrage.game import RoomyBarrageGame
from danmaku_env.core.arrays import Array
from danmaku_env.core.game import Snapshot


class Simulation:
    """A match from the end of its `opening` keys on.

    A gap that dropped bullets leave is no way through. So once a path has met any, a game with room for them
    plays along, and the player must come through both: $rand may make the two differ in other bullets too.
    """

    def __init__(self, game: Any, opening: Array) -> None:
        self.games: list[Any] = []
        self.start: list[Snapshot] = []
        self.opening = opening
        self._add(game)

    @property
    def is_roomy(self) -> bool:
        return len(self.games) > 1

    @property
    def has_dropped(self) -> bool:
        """Whether some bullet or action was in none of the games."""
        return bool(self.games[-1].overflows[0])

    def make_room(self) -> None:
        game = self.games[0]
        roomy = RoomyBarrageGame(game.setup, 1, 1, game.limits)
        roomy.reset(np.arange(1), game.seeds)
        self._add(roomy)

    def advance(self, word: int) -> None:
        for game in self.games:
            game.advance(np.array([[word]]))

    def snapshot(self) -> list[Snapshot]:
        return [game.snapshot() for game in self.games]

    def restore(self, snapshots: list[Snapshot]) -> None:
        for game, snapshot in zip(self.games, snapshots, strict=True):
            game.restore(snapshot)

    def look(self) -> tuple[Any, Any, bool]:
        """The player's row, the hazards' rows, and whether the player lives."""
        differ = self.is_roomy and self.games[0].overflows[0]
        views = [game.view() for game in self.games[: 2 if differ else 1]]
        players, tables = [view.player.rows[0] for view in views], [view.hazards().rows[0] for view in views]
        hazards = np.concatenate(tables, dtype=tables[0].dtype) if differ else tables[0]
        return players[0], hazards, all(player["life"] for player in players)

    def _add(self, game: Any) -> None:
        for word in self.opening.tolist():
            game.advance(np.array([[word]]))
        self.games.append(game)
        self.start.append(game.snapshot())
