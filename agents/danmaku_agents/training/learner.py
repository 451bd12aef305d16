"""A stable-baselines3 model, driven one update at a time by the share of the budget that is spent."""

import dataclasses
import json
import math
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import A2C, DQN
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.utils import ConstantSchedule

from danmaku_agents.policies.choices import choices_for
from danmaku_agents.policies.egocentric import EgocentricNetwork
from danmaku_agents.policies.file import Design, PolicyFile
from danmaku_agents.training.batch_ppo import BatchPPO
from danmaku_agents.training.envs import TrainingEnv
from danmaku_agents.training.presets import Table
from danmaku_agents.training.rollout import Rollout
from danmaku_agents.training.sb3_policies import ChoicePolicy, ChoiceQPolicy
from danmaku_agents.training.settings import Settings
from danmaku_agents.training.shaping import TERMS
from danmaku_env.core.batch import check_batch_size
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import replacing
from danmaku_env.core.streams import derive_seeds
from danmaku_env.games import describe

_CLASSES: dict[str, Any] = {"ppo": BatchPPO, "a2c": A2C, "dqn": DQN}
# The other parameters go to stable-baselines3 under their own names.
_OURS = (
    *("n_envs", "threads", "network", "hidden", "scorer_width", "reflex"),
    *("imitation_share", "validations", "validation_episodes", "baselines"),
    *TERMS,
)
_SHAPE = ("obs_type", "action_type", "frame_stack", "network", "hidden", "scorer_width")
_MIN_VECTOR_STEPS = 32  # of an update, so that the work between updates stays small
_PROGRESS = "danmaku_progress"


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """0 leaves the count to torch."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class Learner:
    def __init__(self, settings: Settings, env: TrainingEnv) -> None:
        self.settings = settings
        self.env = env
        self.design = _design(settings)
        _check_memory(settings, env.observation_space)
        arguments = {name: value for name, value in settings.param.items() if name not in _OURS}
        self.model: Any = _CLASSES[settings.algorithm](
            ChoiceQPolicy if settings.algorithm == "dqn" else ChoicePolicy,
            env,
            policy_kwargs={"design": dataclasses.asdict(self.design)},
            seed=self._seed(),
            device=_device(settings.device),
            **arguments,
        )
        self.model.frame_skip = self.design.frame_skip  # for when the checkpoint plays as a .zip
        self.model.set_logger(Logger(None, []))
        if isinstance(self.model, BatchPPO):
            self.model.rollout = Rollout(self.model, env)
        if self.design.network == "egocentric":
            self.model.policy.network.start_from_reflex(settings.param.get("reflex", 0.0))

    @property
    def steps(self) -> int:
        return int(self.model.num_timesteps)

    @property
    def steps_per_update(self) -> int:
        parameters = self.settings.param
        rounds = parameters["train_freq" if self.settings.algorithm == "dqn" else "n_steps"]
        least = 1 if self.settings.algorithm == "ppo" else _MIN_VECTOR_STEPS
        return int(math.ceil(least / rounds) * rounds * self.env.num_envs)

    def update(self, spent: float) -> None:
        """Play and learn. The rate and the entropy bonus fall to 0 as `spent` nears 1."""
        model, parameters = self.model, self.settings.param
        model.lr_schedule = ConstantSchedule(parameters["learning_rate"] * (1 - spent))
        if self.settings.algorithm == "dqn":
            explored = min(spent / max(parameters["exploration_fraction"], 1e-9), 1.0)
            model.exploration_schedule = ConstantSchedule(
                1 - explored * (1 - parameters["exploration_final_eps"])
            )
        else:
            model.ent_coef = parameters["ent_coef"] * (1 - spent)
        model.learn(self.steps_per_update, log_interval=None, reset_num_timesteps=False)
        if not all(weights.isfinite().all() for weights in model.policy.parameters()):
            raise DanmakuError("training diverged; try a lower learning_rate or smaller reward weights")

    def policy(self, origin: Table | None = None) -> PolicyFile:
        state = self.model.policy.network.stored()
        tensors = {name: tensor.cpu().numpy().copy() for name, tensor in state.items()}
        return PolicyFile(self.design, tensors, origin or {})

    def take_weights(self, name: str, policy: PolicyFile) -> None:
        is_egocentric = self.design.network == "egocentric"
        for field in _SHAPE if is_egocentric else (*_SHAPE, "choices"):
            theirs, ours = getattr(policy.design, field), getattr(self.design, field)
            if theirs != ours:
                raise DanmakuError(f"cannot start from {name}: it has {field} {theirs}, and this run {ours}")
        if is_egocentric and policy.design.game != self.design.game:
            parent = EgocentricNetwork(policy.design, self.env.observation_space)
            parent.load_stored(policy.tensors)
            self.model.policy.network.take_over(parent)
        else:
            self.model.policy.network.load_stored(policy.tensors)
        if self.settings.algorithm == "dqn":
            self.model.q_net_target.load_state_dict(self.model.q_net.state_dict())

    def save(self, path: Path, progress: Table) -> None:
        """The progress is inside the checkpoint, so that a kill cannot leave the two out of step."""
        setattr(self.model, _PROGRESS, progress)
        with replacing(path) as draft:
            self.model.save(draft, exclude=["_last_obs", "_last_original_obs"])

    def restore(self, path: Path) -> Table:
        """Take the weights, the optimiser and the step count from a checkpoint, and give its progress."""
        try:
            with zipfile.ZipFile(path) as archive:
                saved = json.loads(archive.read("data"))
            _, tensors, _ = load_from_zip_file(path, load_data=False, device=self.model.device)
            self.model.set_parameters(tensors)
            steps = saved["num_timesteps"]
            progress: Table = saved[_PROGRESS]
        except (zipfile.BadZipFile, KeyError, ValueError, RuntimeError) as error:
            raise DanmakuError(f"{path}: damaged, or not this run's checkpoint") from error
        self.go_on_at(steps)
        return progress

    def go_on_at(self, steps: int) -> None:
        self.model.num_timesteps = steps
        if self.settings.algorithm == "dqn":
            self.model.learning_starts += steps  # the replay buffer starts empty again
        self.model.set_random_seed(self._seed(steps))

    def _seed(self, steps: int = 0) -> int:
        """A resumed run meets new episodes. NumPy's global generator, which SB3 seeds, takes 32 bits."""
        return int(derive_seeds(np.array([self.settings.seed]), f"learner at {steps}")[0]) % 2**32


def _design(settings: Settings) -> Design:
    # The generic network's parts for the fire keys are always there.
    has_fire = describe(settings.env).has_weapons or settings.param["network"] == "generic"
    return Design(
        game=settings.env,
        obs_type=settings.obs_type,
        action_type=settings.action_type,
        frame_skip=settings.frame_skip,
        algorithm=settings.algorithm,
        choices=choices_for(settings.env, settings.action_type, has_fire),
        hidden=settings.param["hidden"],
        scorer_width=settings.param["scorer_width"],
        frame_stack=settings.frame_stack,
        network=settings.param["network"],
    )


def _device(name: str) -> str:
    """Stable-baselines3 would fall back to the CPU without a word."""
    if name != "auto":
        try:
            torch.zeros(1, device=name).cpu()
        except (RuntimeError, AssertionError, ImportError) as error:
            raise DanmakuError(
                f"torch cannot use the device {name!r}: {str(error).splitlines()[0]}"
            ) from error
    return name


def _check_memory(settings: Settings, space: spaces.Space[Any]) -> None:
    sample = space.sample()
    size = sum(part.nbytes for part in sample.values()) if isinstance(sample, dict) else sample.nbytes
    parameters = settings.param
    kept = parameters.get("buffer_size", parameters["n_steps"] * parameters["n_envs"])
    try:
        check_batch_size(kept, 2 * size)  # both kinds of buffer hold each observation twice
    except DanmakuError as error:
        raise DanmakuError(f"a buffer of {kept:,} steps does not fit in memory; make it smaller") from error
