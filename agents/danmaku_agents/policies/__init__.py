"""Trained policies as Controllers. Those on `features` run in NumPy; the others need the train extra."""

import os
from pathlib import Path

from danmaku_agents.policies import loading
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import require_extra

__all__ = ["policy_maker"]


def policy_maker(path: str | os.PathLike[str], game: str) -> ControllerMaker:
    """For a run folder, a policy file or a stable-baselines3 .zip."""
    if Path(path).suffix.lower() != ".zip" or Path(path).is_dir():
        return loading.policy_maker(path, game)
    require_extra("stable_baselines3", "train")
    from danmaku_agents.policies.sb3_zip import zip_maker

    return zip_maker(Path(path), game)
