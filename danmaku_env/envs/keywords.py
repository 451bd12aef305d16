"""The keywords that only the env forms take: agents by name, and ALE's spelling of `frame_skip`.

`make_task` does not take them, because stored files reach it, and an agent's name can run code.
"""

import functools
import os
from importlib import metadata
from typing import Any

from danmaku_env.core.controller import Controller
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.task import Task
from danmaku_env.games import describe, make_task

SEAT_KEYWORDS = ("opponent", "sweeper")
_AGENTS_GROUP = "danmaku_env.agents"


class UnexpectedKeywordError(DanmakuError, TypeError):
    """On a TypeError in Python's own words, TorchRL drops `frameskip` and repeats the action itself."""


def make_env_task(game: str, num_matches: int, keywords: dict[str, Any], **options: Any) -> Task:
    keywords = dict(keywords)
    if "frameskip" in keywords:
        if "frame_skip" in keywords or not describe(game).is_shooter:
            reason = "frame_skip is given too" if "frame_skip" in keywords else f"{game} skips no frames"
            raise UnexpectedKeywordError(f"unexpected keyword argument 'frameskip': {reason}")
        keywords["frame_skip"] = keywords.pop("frameskip")
    for keyword in SEAT_KEYWORDS:
        agent = keywords.get(keyword)
        if isinstance(agent, str | os.PathLike) and agent not in ("cpu", describe(game).built_in_player):
            keywords[keyword] = functools.partial(_named_agent, agent, game)
        elif isinstance(agent, str):
            keywords[keyword] = None
    return make_task(game, num_matches, keywords, **options)


def _named_agent(agent: str | os.PathLike[str], game: str) -> Controller:
    """The agents stand on this package, so they are found through an entry point and not imported."""
    for entry_point in metadata.entry_points(group=_AGENTS_GROUP, name="controller"):
        made: Controller = entry_point.load()(agent, game)()
        return made
    raise DanmakuError(
        f"to find the agent {os.fspath(agent)!r} by name, install danmaku-env again with pip, "
        "or pass danmaku_agents.controller(AGENT)"
    )
