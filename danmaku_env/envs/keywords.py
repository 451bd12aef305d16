"""The keywords that only the env forms take: who sits in the other seats, and ALE's spelling of `frame_skip`.

`make_task` does not take them, because stored files reach it, and an agent's name can run code.
"""

import functools
import os
from collections.abc import Mapping, Sequence
from importlib import metadata
from typing import Any

from danmaku_env.core.controller import Controller, controller_from
from danmaku_env.core.errors import DanmakuError, check_integer
from danmaku_env.core.task import Task
from danmaku_env.envs.opponent_pool import OpponentPool
from danmaku_env.games import GameDescription, make_task

_AGENTS_GROUP = "danmaku_env.agents"
_MAX_OPPONENTS = 1000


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
    if isinstance(opponents := keywords.get("opponent"), list | tuple):
        check_integer("the number of opponents", len(opponents), 1, _MAX_OPPONENTS)
        keywords["opponent"] = functools.partial(_pool, opponents, game)
    for seat in keywords.keys() & {"opponent", "sweeper"}:
        keywords[seat] = _maker(keywords[seat], game)
    return make_task(game.id, num_envs, keywords)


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


def _pool(opponents: Sequence[Any], game: GameDescription) -> OpponentPool:
    if any(_is_word(each, "self") for each in opponents):
        raise DanmakuError('"self" takes the second seat of every match, so it cannot be in a list')
    # An opponent that is listed twice is made, and asked for its keys, once.
    firsts = [opponents.index(each) for each in opponents]
    made = {first: controller_from("opponent", _maker(opponents[first], game)) for first in set(firsts)}
    return OpponentPool([made[first] for first in firsts], game.built_in_player or "")


def _maker(agent: object, game: GameDescription) -> object:
    if _is_word(agent, "cpu", game.built_in_player):
        return None
    return (
        functools.partial(_named_agent, agent, game.name) if isinstance(agent, str | os.PathLike) else agent
    )


def _named_agent(agent: str | os.PathLike[str], game: str) -> Controller:
    """The agents stand on this package, so they are found through an entry point and not imported."""
    for entry_point in metadata.entry_points(group=_AGENTS_GROUP, name="controller"):
        made: Controller = entry_point.load()(agent, game)()
        return made
    raise DanmakuError(
        f"to find the agent {os.fspath(agent)!r} by name, install danmaku-env again with pip, "
        "or pass danmaku_agents.controller(AGENT)"
    )
