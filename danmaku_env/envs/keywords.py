"""The keywords that only the env forms take: who sits in the other seats, and ALE's spelling of `frame_skip`.

`make_task` does not take them, because stored files reach it, and an agent's name can run code.
"""

import os
import pkgutil
from collections.abc import Mapping, Sequence
from typing import Any

from danmaku_env.core.controller import controller_from
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.task import Task
from danmaku_env.envs.opponent_pool import Opponent, OpponentPool
from danmaku_env.games import GameDescription, describe, make_task

_MAX_OPPONENTS = 1000
SEAT_KEYWORDS = {"opponent": 1, "sweeper": 2}
CHANGING_KEYWORDS = ("start_frame", "levels", "opponent")


class UnexpectedKeywordError(DanmakuError, TypeError):
    """On a TypeError in Python's own words, TorchRL drops `frameskip` and repeats the action itself."""


def make_env_task(game: GameDescription, num_envs: int, keywords: Mapping[str, Any]) -> Task:
    keywords = dict(keywords)
    if "frameskip" in keywords:
        if "frame_skip" in keywords or not game.is_shooter:
            reason = "frame_skip is given too" if "frame_skip" in keywords else f"{game.name} skips no frames"
            raise UnexpectedKeywordError(f"unexpected keyword argument 'frameskip': {reason}")
        keywords["frame_skip"] = keywords.pop("frameskip")
    if _is_word(keywords.get("opponent"), "self"):
        del keywords["opponent"]
        return make_task(game.id, _self_play_matches(game, num_envs), keywords, learners=2)
    seats = {name: keywords[name] for name in SEAT_KEYWORDS if name in keywords}
    task = make_task(game.id, num_envs, keywords | dict.fromkeys(seats))
    for name, given in seats.items():
        if _is_list(name, given):
            change_keyword(task, name, [given] * num_envs, range(num_envs))
        else:
            task.lineup.controllers[SEAT_KEYWORDS[name]] = controller_from(name, _maker(given, game))
    return task


def change_keyword(task: Task, name: str, values: Sequence[Any], matches: Sequence[int]) -> None:
    """Give each of these matches its value from its next episode on. A bad value changes nothing."""
    game, distinct = task.game, by_id(values)
    if name in game.upcoming:
        checked = {key: game.check_upcoming(name, value) for key, value in distinct.items()}
        upcoming = game.upcoming[name]
    elif name in SEAT_KEYWORDS and task.learners == 1:
        checked = _opponents(name, distinct, describe(game.name))
        pool = OpponentPool.at(task.lineup, SEAT_KEYWORDS[name])
        pool.has_lists |= any(_is_list(name, value) for value in distinct.values())
        upcoming = pool.upcoming
    else:
        raise fixed_error(name)
    for match, value in zip(matches, values, strict=True):
        upcoming[match] = checked[id(value)]


def by_id(values: Sequence[Any]) -> dict[int, Any]:
    """Many envs are often given one value, which is then checked once."""
    return {id(value): value for value in values}


def frozen(name: str, value: Any, game: GameDescription) -> Any:
    """A keyword's value, with each live model as it is now, since it will train on and holds an env."""
    if _is_list(name, value):
        return type(value)(frozen(name, each, game) for each in value)
    is_model = name in SEAT_KEYWORDS and hasattr(value, "predict") and not callable(value)
    return _agent_maker(value, game) if is_model else value


def fixed_error(name: str) -> DanmakuError:
    return DanmakuError(f"{name} is fixed when the env is made; make another env to change it")


def keyword_values(game: GameDescription, task: Task) -> dict[str, Any]:
    """Every keyword of an env, with the value in force. One that is not in use has None."""
    values = dict.fromkeys(task.game_keywords(game.name))
    unstored = {"opponent": game.built_in_player, "sweeper": game.built_in_player, "start_frame": 0}
    unstored |= {"action_delay": 0, "action_hold": 1}
    values |= {name: value for name, value in unstored.items() if name in values}
    return values | task.game.settings() | task.learner_settings() | {"frameskip": task.frame_skip}


def _is_word(value: object, *words: str | None) -> bool:
    return isinstance(value, str) and value in words


def _self_play_matches(game: GameDescription, num_envs: int) -> int:
    if not game.is_duel:
        raise DanmakuError(f"self-play needs a game for two equal players, which {game.name} is not")
    if check_integer("the number of envs", num_envs, 1, 2**62) % 2:
        raise DanmakuError(
            f'opponent="self" gives two envs a match, so it needs a vector env '
            f"with an even number of envs, not {num_envs}"
        )
    return num_envs // 2


def _is_list(name: str, value: object) -> bool:
    return name == "opponent" and isinstance(value, list | tuple)


def _opponents(name: str, values: Mapping[int, Any], game: GameDescription) -> dict[int, list[Opponent]]:
    """The list that each value stands for. An opponent that is named twice is made, and asked, once."""
    lists = {key: value if _is_list(name, value) else [value] for key, value in values.items()}
    for listed in lists.values():
        check_integer("the number of opponents", len(listed), 1, _MAX_OPPONENTS)
    agents = [agent for listed in lists.values() for agent in listed]
    if any(_is_word(agent, "self") for agent in agents):
        raise DanmakuError(
            '"self" takes the second seat of every match, so it cannot be in a list or set later'
        )
    firsts = dict.fromkeys(map(agents.index, agents))
    made = {first: controller_from(name, _maker(agents[first], game)) for first in firsts}
    return {key: [made[agents.index(agent)] for agent in listed] for key, listed in lists.items()}


def _maker(agent: object, game: GameDescription) -> object:
    if _is_word(agent, "cpu", game.built_in_player):
        return None
    return _agent_maker(agent, game) if isinstance(agent, str | os.PathLike) else agent


def _agent_maker(agent: object, game: GameDescription) -> object:
    """The agents stand on this package, so they are looked up only when one is asked for."""
    return pkgutil.resolve_name("danmaku_agents:controller")(agent, game.name)
