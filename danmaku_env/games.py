"""The games and their env ids. What the rest of the project needs to know of a game, it asks here."""

import pkgutil
from dataclasses import dataclass
from typing import Any, Literal

from danmaku_env.core.errors import check_integer, check_name
from danmaku_env.core.game import Game
from danmaku_env.core.stacking import MAX_FRAME_STACK, StackedTask
from danmaku_env.core.task import Task

Family = Literal["shooter", "grid"]


@dataclass(frozen=True)
class GameDescription:
    """Classes are named as module:Class and imported on use, so that registering the ids loads no game."""

    name: str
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
    def has_opponent(self) -> bool:
        return self.built_in_player is not None

    @property
    def is_shooter(self) -> bool:
        return self.family == "shooter"


@dataclass(frozen=True)
class EnvVersion:
    """A registered id, and what sets it apart from the game's other ids."""

    id: str
    game: str
    # `info` has the same keys at a reset and at every step, all numbers, `outcome` and `seed` among them.
    # Otherwise it has no `seed`, and `outcome` is a word that appears at the end.
    numeric_info: bool = True

    @property
    def number(self) -> int:
        return int(self.id.rpartition("-v")[2])

    @property
    def keywords(self) -> dict[str, Any]:
        """What tells the env classes that they are this id."""
        return {"game": self.game} | ({"version": self.number} if self.number else {})


_SHOOTER_TASK = "danmaku_env.shooter.task:ShooterTask"
_SHOOTER_SCENE = "danmaku_env.display.scenes.shooter:ShooterScene"

GAMES = {
    game.name: game
    for game in (
        GameDescription("survival", "shooter", _SHOOTER_TASK, _SHOOTER_SCENE, stand_ins=("planner",)),
        GameDescription(
            "versus",
            "shooter",
            _SHOOTER_TASK,
            _SHOOTER_SCENE,
            stand_ins=("planner", None),
            built_in_player="cpu",
            can_win=True,
            is_duel=True,
        ),
        GameDescription(
            "pursuit",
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
            "shooter",
            "danmaku_env.barrage.task:BarrageTask",
            "danmaku_env.display.scenes.barrage:BarrageScene",
            stand_ins=("planner",),
            has_weapons=False,
            has_levels=True,
        ),
    )
}
# Each game's ids go from the oldest to the newest.
VERSIONS = {
    version.id: version
    for version in (
        EnvVersion("Danmaku/Survival-v0", "survival", numeric_info=False),
        EnvVersion("Danmaku/Survival-v1", "survival"),
        EnvVersion("Danmaku/Versus-v0", "versus", numeric_info=False),
        EnvVersion("Danmaku/Versus-v1", "versus"),
        EnvVersion("Danmaku/Pursuit-v0", "pursuit", numeric_info=False),
        EnvVersion("Danmaku/Pursuit-v1", "pursuit"),
        EnvVersion("Danmaku/Barrage-v0", "barrage"),
    )
}
NEWEST_IDS = {version.game: version.id for version in VERSIONS.values()}
# Each game's first id, for good: a program that looks its id up here must go on getting the same env.
ENV_IDS = {game: next(each.id for each in VERSIONS.values() if each.game == game) for game in GAMES}


def describe(game: object) -> GameDescription:
    return GAMES[check_name("game", game, GAMES)]


def version_of(env_id: object) -> EnvVersion:
    return VERSIONS[check_name("env id", env_id, VERSIONS)]


def numbered_version(game: str, number: int) -> EnvVersion:
    return version_of(f"{NEWEST_IDS[describe(game).name].rpartition('-v')[0]}-v{number}")


def games_of(family: Family) -> tuple[str, ...]:
    return tuple(name for name, game in GAMES.items() if game.family == family)


def make_task(game: str, num_matches: int, keywords: dict[str, Any], **options: Any) -> Task:
    """`options` is empty, or gives a duel `learners=2`."""
    own = dict(keywords)
    frames = check_integer("frame_stack", own.pop("frame_stack", 1), 1, MAX_FRAME_STACK)
    task: Task = pkgutil.resolve_name(describe(game).task)(game, num_matches, own, **options)
    return task if frames == 1 else StackedTask(task, frames, **options)


def make_game(game: str, num_matches: int = 1, /, **keywords: Any) -> Game:
    """A batch of matches to play frame by frame. It takes the keywords of the game's env."""
    return make_task(game, num_matches, keywords).game
