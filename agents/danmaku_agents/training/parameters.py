"""What `--param` sets: our own parameters, and those that go to stable-baselines3 as they are."""

import dataclasses
import reprlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Self

from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number

NETWORKS = ("moves", "generic", "egocentric")
_MAX_LAYERS, _MAX_WIDTH = 8, 2048


def _within(default: float, low: float = 0, high: float = 1) -> Any:
    """A number, which is a whole one if the default is."""
    return field(default=default, metadata={"range": (low, high)})


@dataclass(frozen=True)
class _Checked:
    def __post_init__(self) -> None:
        for each in dataclasses.fields(self):
            if "range" in each.metadata:
                check: Any = check_integer if isinstance(each.default, int) else check_number
                check(each.name, getattr(self, each.name), *each.metadata["range"])

    @classmethod
    def names(cls) -> list[str]:
        return [each.name for each in dataclasses.fields(cls)]

    @classmethod
    def picked_from(cls, values: Mapping[str, Any]) -> Self:
        return cls(**{name: values[name] for name in cls.names() if name in values})


@dataclass(frozen=True)
class Parameters(_Checked):
    """A default here is also what a stored run that lacks the name meant. The presets choose other values."""

    n_envs: int = _within(256, 1, 65_536)
    threads: int = _within(1, 0, 256)  # torch's; 0 leaves the count to it
    network: str = "generic"
    hidden: list[int] = field(default_factory=lambda: [128, 64])  # the widths of its layers
    scorer_width: int = _within(0, 0, 256)  # of the generic network's move scorer; 0 for none
    anneal: bool = True  # learning_rate and ent_coef fall to 0 in step with the budget
    imitation_share: float = _within(0.1)  # of the budget, with --imitate
    imitate_moves: bool = True  # or else the teacher gives the attacks alone, and the moves stay as they are
    self_play_share: float = _within(0.5)  # of the envs; the cpu and the opponent halve the rest
    sampled_share: float = _within(0.0)  # of a rollout, for PPO on the move network; 0 takes every step
    validations: int = _within(8, 1, 1000)
    validation_episodes: int = _within(32, 1, 10_000)
    baselines: list[str] = field(default_factory=list)  # the agents that are drawn into the curve
    reflex: float = _within(0.0, 0, 100)  # how strongly the egocentric network starts as that agent
    caution: float = _within(0.0)  # these three weigh the penalties of shaping.py
    thrift: float = _within(0.0)
    centring: float = _within(0.0)

    def __post_init__(self) -> None:
        super().__post_init__()
        check_name("network", self.network, NETWORKS)
        for name in ("anneal", "imitate_moves"):
            if not isinstance(value := getattr(self, name), bool):
                raise DanmakuError(f"{name} must be true or false, not {reprlib.repr(value)}")
        if not isinstance(self.hidden, list) or not 1 <= len(self.hidden) <= _MAX_LAYERS:
            raise DanmakuError(f"hidden must be a list of 1 to {_MAX_LAYERS} widths, such as [128, 64]")
        for width in self.hidden:
            check_integer("a width in hidden", width, 1, _MAX_WIDTH)
        if not isinstance(self.baselines, list) or not all(isinstance(each, str) for each in self.baselines):
            raise DanmakuError('baselines must be a list of agents, such as ["dodger"]')


@dataclass(frozen=True)
class Hyperparameters(_Checked):
    """Keywords of the algorithm's class in stable-baselines3."""

    learning_rate: float = _within(2e-3)
    gamma: float = _within(0.93)
    max_grad_norm: float = _within(0.5, 1e-6, 1e6)
    n_steps: int = _within(8, 1, 65_536)


@dataclass(frozen=True)
class A2CHyperparameters(Hyperparameters):
    gae_lambda: float = _within(0.85)
    ent_coef: float = _within(0.01)
    vf_coef: float = _within(0.5, 0, 100)


@dataclass(frozen=True)
class PPOHyperparameters(A2CHyperparameters):
    n_steps: int = _within(64, 1, 65_536)
    batch_size: int = _within(2048, 2, 2**20)
    n_epochs: int = _within(3, 1, 100)
    clip_range: float = _within(0.2)


@dataclass(frozen=True)
class DQNHyperparameters(Hyperparameters):
    learning_rate: float = _within(5e-4)
    max_grad_norm: float = _within(10.0, 1e-6, 1e6)
    n_steps: int = _within(3, 1, 65_536)
    batch_size: int = _within(512, 2, 2**20)
    buffer_size: int = _within(250_000, 1, 10**9)
    learning_starts: int = _within(10_000, 0, 10**9)
    train_freq: int = _within(4, 1, 1000)
    gradient_steps: int = _within(1, 1, 1000)
    target_update_interval: int = _within(20_000, 1, 10**9)
    exploration_fraction: float = _within(0.1)
    exploration_final_eps: float = _within(0.02)


ALGORITHMS: dict[str, type[Hyperparameters]] = {
    "ppo": PPOHyperparameters,
    "a2c": A2CHyperparameters,
    "dqn": DQNHyperparameters,
}
