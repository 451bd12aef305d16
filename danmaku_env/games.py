"""The games and their env ids. What the rest of the project needs to know of a game, it asks here."""

import math
import pkgutil
import reprlib
from dataclasses import dataclass, replace
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import batch_space

from danmaku_env.core.batch import check_batch_size
from danmaku_env.core.errors import DanmakuError, check_integer, check_name
from danmaku_env.core.game import Game
from danmaku_env.core.stacking import MAX_FRAME_STACK
from danmaku_env.core.task import Task

Family = Literal["shooter", "grid"]


def env_id(game: str, version: int) -> str:
    return f"Danmaku/{game.title()}-v{version}"


@dataclass(frozen=True)
class GameDescription:
    """Classes are named as module:Class and imported on use, so that registering the ids loads no game."""

    name: str
    version: int  # of its id; it goes up when the same seed and keys would play differently
    family: Family  # the games of a family share their views, observations, agents and policies
    task: str
    scene: str
    # By seat, the agent that takes over from a person when none is named. None is the game's own player.
    stand_ins: tuple[str | None, ...]
    setting: Literal["difficulty", "map"] = "difficulty"  # the keyword that decides how hard it is
    built_in_player: str | None = None  # what plays the other seats by default, if there are any
    can_win: bool = False  # otherwise an agent is judged by how long it lasts
    is_duel: bool = False  # two equal seats, so there are draws, leagues and self-play
    has_weapons: bool = True
    has_levels: bool = False  # numbered as in Procgen

    @property
    def id(self) -> str:
        return env_id(self.name, self.version)

    @property
    def has_opponent(self) -> bool:
        return self.built_in_player is not None

    @property
    def is_shooter(self) -> bool:
        return self.family == "shooter"


_SHOOTER_TASK = "danmaku_env.duel.task:DuelTask"
_SHOOTER_SCENE = "danmaku_env.display.scenes.shooter:ShooterScene"
_VERSUS = GameDescription(
    "versus",
    1,
    "shooter",
    _SHOOTER_TASK,
    _SHOOTER_SCENE,
    stand_ins=("planner", None),
    built_in_player="cpu",
    can_win=True,
    is_duel=True,
)

GAMES = {
    game.name: game
    for game in (
        GameDescription("survival", 1, "shooter", _SHOOTER_TASK, _SHOOTER_SCENE, stand_ins=("planner",)),
        _VERSUS,
        replace(_VERSUS, name="blitz", version=0),
        GameDescription(
            "pursuit",
            1,
            "grid",
            "danmaku_env.pursuit.task:PursuitTask",
            "danmaku_env.display.scenes.pursuit:PursuitScene",
            stand_ins=("tactician", None, None),
            setting="map",
            built_in_player="built-in",
            can_win=True,
        ),
        GameDescription(
            "barrage",
            0,
            "shooter",
            "danmaku_env.barrage.task:BarrageTask",
            "danmaku_env.display.scenes.barrage:BarrageScene",
            stand_ins=("planner",),
            has_weapons=False,
            has_levels=True,
        ),
    )
}
ENV_IDS = {name: game.id for name, game in GAMES.items()}
_BY_ID = {game.id: game for game in GAMES.values()}
# What earlier releases stored, and the id that plays the same episodes.
_SUCCESSORS = {
    "survival": "Danmaku/Survival-v1",
    "versus": "Danmaku/Versus-v1",
    "pursuit": "Danmaku/Pursuit-v1",
    "barrage": "Danmaku/Barrage-v0",
    "blitz": "Danmaku/Blitz-v0",
    "Danmaku/Survival-v0": "Danmaku/Survival-v1",
    "Danmaku/Versus-v0": "Danmaku/Versus-v1",
    "Danmaku/Pursuit-v0": "Danmaku/Pursuit-v1",
}


def describe(game: object) -> GameDescription:
    """The game of this name or env id."""
    if not (isinstance(game, str) and "/" in game):
        return GAMES[check_name("game", game, GAMES)]
    if game in _SUCCESSORS:
        raise DanmakuError(f"{game} has been replaced by {_SUCCESSORS[game]}, which plays the same episodes")
    return _BY_ID[check_name("env id", game.removeprefix("danmaku_env:"), _BY_ID)]


def describe_stored(stored: object) -> GameDescription:
    """The game that a file was made for, from its env id or the bare name that earlier releases stored."""
    if not isinstance(stored, str) or not (stored in _SUCCESSORS or stored.startswith("Danmaku/")):
        raise DanmakuError(f"unknown game {reprlib.repr(stored)}")
    if (game := _BY_ID.get(_SUCCESSORS.get(stored, stored))) is None:
        raise DanmakuError(f"made for {reprlib.repr(stored)}, which this version lacks; upgrade danmaku-env")
    return game


def games_of(family: Family) -> tuple[str, ...]:
    return tuple(name for name, game in GAMES.items() if game.family == family)


def make_task(game: str, num_matches: int, keywords: dict[str, Any], **options: Any) -> Task:
    """`game` is a name or an id. `options` is empty, or gives a duel `learners=2`."""
    own = dict(keywords)
    frames = check_integer("frame_stack", own.pop("frame_stack", 1), 1, MAX_FRAME_STACK)
    description = describe(game)
    task: Task = pkgutil.resolve_name(description.task)(description.name, num_matches, own, **options)
    task.game.env_id = description.id
    if frames > 1:
        task.frame_stack, task.observation_space = frames, batch_space(task.observation_space, frames)
        # Each env's stack is held twice: in the ring, and in the array that is returned.
        check_batch_size(len(task.reports), 2 * _bytes_of(task.observation_space))
    return task


def _bytes_of(space: spaces.Space[Any]) -> int:
    parts = space.values() if isinstance(space, spaces.Dict) else [space]
    return sum(math.prod(part.shape or ()) * np.dtype(part.dtype).itemsize for part in parts)


def make_game(game: str, num_matches: int = 1, /, **keywords: Any) -> Game:
    """A batch of matches to play frame by frame. It takes a game's name or id, and its env's keywords."""
    return make_task(game, num_matches, keywords).game
