"""A stable-baselines3 model whose schedules follow the share of a budget that is spent."""

import dataclasses
import json
import math
import warnings
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import torch
from gymnasium import spaces
from stable_baselines3 import A2C, DQN, PPO
from stable_baselines3.common.callbacks import BaseCallback, CallbackList, ConvertCallback
from stable_baselines3.common.logger import Logger
from stable_baselines3.common.save_util import load_from_zip_file
from stable_baselines3.common.utils import ConstantSchedule

from danmaku_agents.networks import retired
from danmaku_agents.networks.buffers import SampledBuffer
from danmaku_agents.networks.design import Design
from danmaku_agents.policies.choices import choices_for
from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.policies.provenance import PROGRESS, RUN, Training
from danmaku_agents.training.envs import TrainingEnv
from danmaku_agents.training.evolution import Evolution
from danmaku_agents.training.imitation import Imitation, TaughtA2C, TaughtPPO
from danmaku_agents.training.sb3_policies import ChoicePolicy, ChoiceQPolicy
from danmaku_agents.training.settings import Settings, Table
from danmaku_env.core.batch import check_batch_size
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import replacing
from danmaku_env.core.streams import derive_seeds
from danmaku_env.shooter.limits import Limits

_CLASSES: dict[str, Any] = {"ppo": PPO, "a2c": A2C, "dqn": DQN}
_TAUGHT_CLASSES: dict[str, Any] = {"ppo": TaughtPPO, "a2c": TaughtA2C}
_SHAPE = ("obs_type", "frame_stack", "network", "hidden", "move_width")
_MIN_VECTOR_STEPS = 32  # of an update, so that the work between updates stays small


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    """0 leaves the count to torch."""
    before = torch.get_num_threads()
    torch.set_num_threads(count or before)
    try:
        yield
    finally:
        torch.set_num_threads(before)


def callback_list(callback: Any) -> CallbackList:
    """Whatever `learn()` takes: nothing, a callback, a function of its locals and globals, or a list."""
    given = [] if callback is None else callback if isinstance(callback, list | tuple) else [callback]
    if not all(
        isinstance(each, BaseCallback) or (callable(each) and not isinstance(each, type)) for each in given
    ):
        raise DanmakuError(
            f"callback must be a stable-baselines3 callback or a list of them, not {callback!r}"
        )
    return CallbackList([each if isinstance(each, BaseCallback) else ConvertCallback(each) for each in given])


class _Stop(Exception):
    """A callback can end `learn()` only after a step, which would be one too many."""


class _BeforeUpdates(BaseCallback):
    def __init__(self, steps_per_update: int, function: Callable[[], None]) -> None:
        super().__init__()
        self._steps_per_update, self._function, self._due = steps_per_update, function, 0

    def _on_rollout_start(self) -> None:
        if self.model.num_timesteps >= self._due:
            self._due = self.model.num_timesteps + self._steps_per_update
            self._function()

    def _on_step(self) -> bool:
        return True


class Learner:
    def __init__(self, settings: Settings, step_infos: bool = False) -> None:
        self.settings = settings
        self.env = TrainingEnv(settings, step_infos)
        self.design = design_of(settings)
        _check_memory(settings, self.env.observation_space)
        # A first step compiles the game, and shows a faulty opponent or reward before anything is written.
        self.env.reset()
        self.env.step(np.zeros((self.env.num_envs, *(self.env.action_space.shape or ())), np.int64))
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "You have specified a mini-batch size")  # which is harmless
            self.model: Any = (_TAUGHT_CLASSES if settings.imitate else _CLASSES)[settings.algorithm](
                ChoiceQPolicy if settings.algorithm == "dqn" else ChoicePolicy,
                self.env,
                policy_kwargs={"design": dataclasses.asdict(self.design)},
                seed=self._seed(),
                device=_device(settings.device),
                **settings.sb3_keywords,
                **_buffer(settings.sampled_share),
            )
        self.model.set_logger(Logger(None, []))
        if settings.evolve_attacks:
            self.env.evolution = Evolution(self.model.policy.network, settings)
        teacher = settings.imitate if settings.imitation_share else None
        self._imitation = (
            Imitation(teacher, self.model, self.env, self.design, settings.imitate_moves) if teacher else None
        )

    @property
    def steps(self) -> int:
        return int(self.model.num_timesteps)

    @property
    def steps_per_update(self) -> int:
        """For A2C and DQN, whose rollouts are short, an update here is several of theirs."""
        settings = self.settings
        rounds = settings.train_freq if settings.algorithm == "dqn" else settings.n_steps
        least = 1 if settings.algorithm == "ppo" else _MIN_VECTOR_STEPS
        return math.ceil(least / rounds) * rounds * self.env.num_envs

    def learn(
        self, steps: int, spent: Callable[[], float | None] = lambda: 0.0, callback: Any = None
    ) -> None:
        """`spent` is asked before each update. It gives the share of the budget, or None to stop."""

        def before_update() -> None:
            self._check_weights()
            if (share := spent()) is None:
                raise _Stop
            self.schedule(share)

        theirs = callback_list(callback)
        callbacks = [_BeforeUpdates(self.steps_per_update, before_update), theirs]
        try:
            self.model.learn(steps, callbacks, log_interval=None, reset_num_timesteps=False)
        except _Stop:
            theirs.on_training_end()
        self._check_weights()

    def schedule(self, spent: float) -> None:
        model, settings = self.model, self.settings
        left = 1 - spent if settings.anneal else 1
        model.lr_schedule = ConstantSchedule(settings.learning_rate * left)
        if settings.algorithm == "dqn":
            explored = min(spent / max(settings.exploration_fraction, 1e-9), 1.0)
            model.exploration_schedule = ConstantSchedule(1 - explored * (1 - settings.exploration_final_eps))
        else:
            model.ent_coef = settings.ent_coef * left
        if self.env.evolution:
            self.env.evolution.update(settings.attack_rate * left)
        if self._imitation:
            self._imitation.go_to(spent / settings.imitation_share)

    def _check_weights(self) -> None:
        if not all(weights.isfinite().all() for weights in self.model.policy.parameters()):
            raise DanmakuError("training diverged; try a lower learning_rate or smaller reward weights")

    def state_training(self, training: Training) -> None:
        """For whoever saves the model. Any other call of `learn()` changes its start time."""
        setattr(
            self.model, RUN, {"start_time": self.model.start_time, "training": dataclasses.asdict(training)}
        )

    def policy(self, origin: Table | None = None) -> PolicyFile:
        state = self.model.policy.network.stored()
        tensors = {name: tensor.cpu().numpy().copy() for name, tensor in state.items()}
        return PolicyFile(self.design, tensors, origin or {})

    def take_weights(self, name: str, policy: PolicyFile) -> None:
        design, network = self.design, self.model.policy.network
        is_generic = retired.successor(design.network) == "generic"
        for field in (*_SHAPE, "action_type") if is_generic else _SHAPE:
            theirs, ours = getattr(policy.design, field), getattr(design, field)
            if theirs != ours:
                raise DanmakuError(f"cannot start from {name}: it has {field} {theirs}, and this run {ours}")
        try:
            network.take_over(policy.design, policy.tensors)
        except RuntimeError as error:  # human limits lengthen what the generic network reads
            raise DanmakuError(f"cannot start from {name}: its observations have another shape") from error
        if self.settings.algorithm == "dqn":
            self.model.q_net_target.load_state_dict(self.model.q_net.state_dict())

    def save(self, path: Path, progress: Table) -> None:
        """The progress is inside the checkpoint, so that a kill cannot leave the two out of step."""
        setattr(self.model, PROGRESS, progress)
        with replacing(path) as draft:
            self.model.save(draft, exclude=["_last_obs", "_last_original_obs"])

    def restore(self, path: Path) -> Table:
        """Take the weights, the optimiser and the step count from a checkpoint, and give its progress."""
        try:
            with zipfile.ZipFile(path) as archive:
                saved = json.loads(archive.read("data"))
            _, tensors, _ = load_from_zip_file(path, load_data=False, device=self.model.device)
            self.model.set_parameters(self._fitting(tensors))
            steps = saved["num_timesteps"]
            progress: Table = saved[PROGRESS]
        except (zipfile.BadZipFile, KeyError, ValueError, RuntimeError) as error:
            raise DanmakuError(f"{path}: damaged, or not this run's checkpoint") from error
        self.go_on_at(steps)
        return progress

    def _fitting(self, tensors: Table) -> Table:
        """Up to run format 2, A2C trained with Adam, whose state is of no use to RMSprop."""
        own = self.model.policy.optimizer.state_dict()
        saved_adam, is_adam = (
            "betas" in each["param_groups"][0] for each in (tensors["policy.optimizer"], own)
        )
        return tensors if saved_adam == is_adam else tensors | {"policy.optimizer": own}

    def go_on_at(self, steps: int) -> None:
        self.model.num_timesteps = steps
        if self.settings.algorithm == "dqn":
            self.model.learning_starts += steps  # the replay buffer starts empty again
        self.model.set_random_seed(self._seed(steps))

    def _seed(self, steps: int = 0) -> int:
        """A resumed run meets new episodes. NumPy's global generator, which SB3 seeds, takes 32 bits."""
        return int(derive_seeds(np.array([self.settings.seed]), f"learner at {steps}")[0]) % 2**32


def design_of(settings: Settings) -> Design:
    # The generic network's parts for the fire keys are always there.
    has_fire = settings.game.has_weapons or settings.network == "generic"
    return Design(
        game=settings.env,
        obs_type=settings.obs_type,
        action_type=settings.action_type,
        frame_skip=settings.frame_skip,
        algorithm=settings.algorithm,
        choices=choices_for(settings.env, settings.action_type, has_fire),
        hidden=list(settings.hidden),
        frame_stack=settings.frame_stack,
        network=settings.network,
        move_width=settings.move_width,
        attack_rule=settings.evolve_attacks,
        env_id=settings.game.id,
        **Limits.from_keywords(settings.set).as_keywords(),
    )


def _buffer(share: float) -> Table:
    return {"rollout_buffer_class": SampledBuffer, "rollout_buffer_kwargs": {"share": share}} if share else {}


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
    kept = settings.buffer_size if settings.algorithm == "dqn" else settings.n_steps * settings.n_envs
    try:
        check_batch_size(kept, 2 * size)  # both kinds of buffer hold each observation twice
    except DanmakuError as error:
        raise DanmakuError(f"a buffer of {kept:,} steps does not fit in memory; make it smaller") from error
