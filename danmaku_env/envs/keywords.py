"""An env's keywords: the Task that they make, their values, and changing those of a curriculum.

Who sits in the other seats is not left to `make_task`, because stored files reach that, and an agent's name
can run code.
"""

import copy
import os
import pkgutil
from collections.abc import Mapping, Sequence
from typing import Any

from danmaku_env.core.controller import controller_from
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.task import LEARNER_DEFAULTS
from danmaku_env.envs.opponent_pool import Opponent, OpponentPool
from danmaku_env.games import GameDescription, make_task

_MAX_OPPONENTS = 1000
_SEATS = {"opponent": 1, "sweeper": 2}
_UNSTORED_DEFAULTS = {"start_frame": 0, "action_delay": 0, "action_hold": 1}  # which `settings` leaves out
_CHANGING = ("start_frame", "levels", "opponent")


class UnexpectedKeywordError(DanmakuError, TypeError):
    """On a TypeError in Python's own words, TorchRL drops `frameskip` and repeats the action itself."""


class Keywords:
    def __init__(self, game: GameDescription, num_envs: int, given: Mapping[str, Any]) -> None:
        self._game = game
        self.given = {name: self._frozen(name, value) for name, value in given.items()}
        plain = _with_frame_skip(game, self.given)
        if _is_word(plain.get("opponent"), "self"):
            del plain["opponent"]
            self.task = task = make_task(game.id, _self_play_matches(game, num_envs), plain, learners=2)
        else:
            self.task = task = make_task(game.id, num_envs, plain | dict.fromkeys(plain.keys() & _SEATS))
        defaults = _UNSTORED_DEFAULTS | dict.fromkeys(_SEATS, game.built_in_player)
        values = {name: defaults.get(name) for name in task.game_keywords(game.name)} | task.game.settings()
        values |= LEARNER_DEFAULTS | dict.fromkeys(("frame_skip", "frameskip"), task.frame_skip)
        values |= {"reward": task.weights} | self.given
        # Each one's value in each env. One that is not in use has None.
        self.values = {name: [value] * num_envs for name, value in values.items()}
        for name in plain.keys() & _SEATS:
            if _is_list(name, plain[name]):
                self.set(name, self.values[name], range(num_envs))
            else:
                task.lineup.controllers[_SEATS[name]] = self._opponent(name, plain[name])

    def __contains__(self, name: str) -> bool:
        """Another game's curriculum counts too, so that setting it is refused and not ignored."""
        return name in self.values or name in _CHANGING

    def get(self, name: str, env: int) -> Any:
        value = self.values[name][env]
        return copy.copy(value) if isinstance(value, dict | list) else value

    def set(self, name: str, values: Sequence[Any], envs: Sequence[int]) -> None:
        """Give each of these envs its value from its next episode on. A bad value changes nothing."""
        if name not in self.values:
            raise DanmakuError(f"{self._game.name} has no {name} to change")
        game, by_id = self.task.game, {id(value): value for value in values}  # so that each is checked once
        by_id = {key: self._frozen(name, value) for key, value in by_id.items()}
        if name in game.upcoming:
            checked = {key: game.check_upcoming(name, value) for key, value in by_id.items()}
            upcoming = game.upcoming[name]
        elif name in _SEATS and self.task.learners == 1:
            checked = self._opponents(name, by_id)
            pool = OpponentPool.at(self.task.lineup, _SEATS[name])
            pool.has_lists |= any(_is_list(name, value) for value in by_id.values())
            upcoming = pool.upcoming
        else:
            raise fixed_error(name)
        for env, key in zip(envs, [*map(id, values)], strict=True):
            upcoming[env], self.values[name][env] = checked[key], by_id[key]

    def _opponents(self, name: str, values: Mapping[int, Any]) -> dict[int, list[Opponent]]:
        """The list that each value stands for. An opponent that is named twice is made, and asked, once."""
        lists = {key: value if _is_list(name, value) else [value] for key, value in values.items()}
        for listed in lists.values():
            check_integer("the number of opponents", len(listed), 1, _MAX_OPPONENTS)
        agents = [agent for listed in lists.values() for agent in listed]
        made = {first: self._opponent(name, agents[first]) for first in set(map(agents.index, agents))}
        return {key: [made[agents.index(agent)] for agent in listed] for key, listed in lists.items()}

    def _opponent(self, name: str, agent: object) -> Opponent:
        if _is_word(agent, "self"):
            raise DanmakuError('"self" takes a seat of every match, so it cannot be in a list or set later')
        if _is_word(agent, "cpu", self._game.built_in_player):
            return None
        return controller_from(name, self._maker(agent) if isinstance(agent, str | os.PathLike) else agent)

    def _frozen(self, name: str, value: Any) -> Any:
        """With each live model as it is now, since it will train on, and holds an env."""
        if _is_list(name, value):
            return type(value)(self._frozen(name, each) for each in value)
        return (
            self._maker(value)
            if name in _SEATS and hasattr(value, "predict") and not callable(value)
            else value
        )

    def _maker(self, agent: object) -> object:
        """The agents stand on this package, so they are looked up only when one is asked for."""
        return pkgutil.resolve_name("danmaku_agents:controller")(agent, self._game.name)


def fixed_error(name: str) -> DanmakuError:
    return DanmakuError(f"{name} is fixed when the env is made; make another env to change it")


def _with_frame_skip(game: GameDescription, given: Mapping[str, Any]) -> dict[str, Any]:
    """In place of ALE's spelling."""
    if "frameskip" in given and ("frame_skip" in given or not game.is_shooter):
        reason = "frame_skip is given too" if "frame_skip" in given else f"{game.name} skips no frames"
        raise UnexpectedKeywordError(f"unexpected keyword argument 'frameskip': {reason}")
    return {"frame_skip" if name == "frameskip" else name: value for name, value in given.items()}


def _is_word(value: object, *words: str | None) -> bool:
    return isinstance(value, str) and value in words


def _is_list(name: str, value: object) -> bool:
    return name == "opponent" and isinstance(value, list | tuple)


def _self_play_matches(game: GameDescription, num_envs: int) -> int:
    if not game.is_duel:
        raise DanmakuError(f"self-play needs a game for two equal players, which {game.name} is not")
    if check_integer("the number of envs", num_envs, 1, 2**62) % 2:
        raise DanmakuError(
            f'opponent="self" gives two envs a match, so it needs a vector env '
            f"with an even number of envs, not {num_envs}"
        )
    return num_envs // 2
