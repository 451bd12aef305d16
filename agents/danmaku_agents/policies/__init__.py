"""Trained policies as Controllers. Those on `features` run in NumPy; the others need the train extra."""

import os
from pathlib import Path
from typing import Any

from danmaku_agents.loading.agent_spec import is_zip
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError, require_extra

__all__ = ["policy_maker"]


def policy_maker(path: str | os.PathLike[str], game: str, /, **arguments: Any) -> ControllerMaker:
    """For a run folder, a policy file or a stable-baselines3 .zip. Only the last takes arguments."""
    if is_zip(Path(path)):
        require_extra("stable_baselines3", "train")
        from danmaku_agents.policies.sb3_zip import zip_maker

        return zip_maker(Path(path), game, arguments)
    if arguments:
        raise DanmakuError(f"{path} takes no arguments, since a policy file holds its own settings")
    from danmaku_agents.policies import loading

    return loading.policy_maker(path, game)
