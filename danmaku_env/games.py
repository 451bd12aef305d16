"""The three games by name."""

import pkgutil
from typing import Any

from danmaku_env.core.errors import check_name
from danmaku_env.core.game import Game
from danmaku_env.core.task import Task

ENV_IDS = {
    "survival": "Danmaku/Survival-v0",
    "versus": "Danmaku/Versus-v0",
    "pursuit": "Danmaku/Pursuit-v0",
}
# Imported on use, so that registering the ids loads no game.
_TASKS = {
    "survival": "danmaku_env.shooter.task:ShooterTask",
    "versus": "danmaku_env.shooter.task:ShooterTask",
    "pursuit": "danmaku_env.pursuit.task:PursuitTask",
}


def make_task(game: str, num_matches: int, keywords: dict[str, Any]) -> Task:
    task: Task = pkgutil.resolve_name(_TASKS[check_name("game", game, _TASKS)])(game, num_matches, keywords)
    return task


def make_game(game: str, num_matches: int = 1, /, **keywords: Any) -> Game:
    """A batch of matches to play frame by frame. It takes the keywords of the game's env."""
    return make_task(game, num_matches, keywords).game
