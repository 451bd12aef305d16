"""From a run folder or a policy file to a maker of Controllers."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from gymnasium import spaces
from gymnasium.vector.utils import create_empty_array

from danmaku_agents.policies.choices import NetworkChooser
from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.policies.player import PolicyPlayer
from danmaku_env.core.arrays import Floats, Observation
from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.games import describe, make_task

BEST_POLICY = "best.safetensors"
LATEST_POLICY = "latest.safetensors"


def player_of(policy: PolicyFile) -> PolicyPlayer:
    design = policy.design
    return PolicyPlayer(
        chooser_of(policy),
        design.obs_type,
        design.frame_skip,
        design.frame_stack,
        design.action_type,
        design.limits,
    )


def chooser_of(policy: PolicyFile) -> NetworkChooser:
    return NetworkChooser(_network_of(policy), policy.design.choices, greedy=policy.design.algorithm == "dqn")


def _network_of(policy: PolicyFile) -> Callable[[Observation], Floats]:
    from danmaku_agents.policies.exact_network import ExactNetwork, exact_pass

    if forward_pass := exact_pass(policy.design):
        return ExactNetwork(policy, forward_pass)
    require_extra("torch", "train")
    from danmaku_agents.policies.torch_network import FrozenNetwork

    return FrozenNetwork(policy, observation_space_of(policy))


def observation_space_of(policy: PolicyFile) -> spaces.Space[Any]:
    design = policy.design
    keywords: dict[str, Any] = {"action_type": design.action_type} | design.limits.as_keywords()
    if describe(design.game).is_shooter:
        keywords |= {"obs_type": design.obs_type, "frame_skip": design.frame_skip}
    if design.frame_stack != 1:
        keywords["frame_stack"] = design.frame_stack
    return make_task(design.game, 1, keywords).observation_space


def policy_of_run(folder: Path) -> Path:
    for name in (BEST_POLICY, LATEST_POLICY):
        if (folder / name).exists():
            return folder / name
    raise DanmakuError(f"{folder}: not a run folder with a policy; it has no {BEST_POLICY}")


def check_fit(path: Path, policy: PolicyFile, game: str) -> None:
    """The games of a family share their observations, so a policy of one plays them all."""
    trained_on = policy.design.game
    try:
        space = observation_space_of(policy)
    except DanmakuError as error:
        raise DanmakuError(f"{path}: {error}") from error
    if describe(trained_on).family != describe(game).family:
        raise DanmakuError(f"{path} was trained on {trained_on} and cannot play {game}")
    try:
        blank: Any = create_empty_array(space, 1, np.zeros)
        chooser_of(policy).codes(blank, np.arange(1))
    except DanmakuError:
        raise
    except (LookupError, TypeError, ValueError, RuntimeError) as error:
        raise DanmakuError(
            f"{path}: its weights do not fit the {policy.design.obs_type} observation"
        ) from error
