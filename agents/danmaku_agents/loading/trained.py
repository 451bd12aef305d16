"""Trained agents: policy files and stable-baselines3 models, read from a file or held in memory."""

import functools
from abc import abstractmethod
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, ClassVar, Protocol

from danmaku_agents.loading.catalogue import policy_path
from danmaku_agents.loading.objects import ObjectSource
from danmaku_agents.loading.source import DIGEST_LENGTH, Source
from danmaku_agents.loading.user_code import search_here_too
from danmaku_agents.policies.file import PolicyFile, read_policy
from danmaku_agents.policies.loading import check_fit, player_of
from danmaku_agents.policies.provenance import Training, training_in
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError, check_name, require_extra
from danmaku_env.games import describe, games_of

_FOR_MODELS = ("danmaku_agents.models.saved",)


class Model(Protocol):
    """A stable-baselines3 algorithm, for annotations that must not import torch."""

    def get_vec_normalize_env(self) -> Any: ...


class Trained(Protocol):
    """It no longer depends on any file or live object."""

    def maker(self, game: str) -> ControllerMaker: ...
    def training(self) -> Training: ...
    def policy_file(self) -> PolicyFile: ...


@dataclass(frozen=True)
class _Policy:
    path: Path
    policy: PolicyFile

    def maker(self, game: str) -> ControllerMaker:
        check_fit(self.path, self.policy, game)
        return functools.partial(player_of, self.policy)

    def training(self) -> Training:
        return training_in(self.policy)

    def policy_file(self) -> PolicyFile:
        return self.policy


@dataclass(frozen=True)
class TrainedSource(Source):
    known_arguments: ClassVar[tuple[str, ...]] = ("deterministic",)

    def __post_init__(self) -> None:
        for key in self.arguments:
            check_name(f"argument of {self.target}", key, self.known_arguments)
        if not isinstance(self.arguments.get("deterministic", True), bool):
            raise DanmakuError(f"{self.name}: deterministic is true or false")

    @abstractmethod
    def load(self) -> Trained: ...

    def maker(self, game: str) -> ControllerMaker:
        return functools.partial(_player, self.load().maker(game), self.arguments.get("deterministic", True))

    def games(self, game: str) -> tuple[str, ...]:
        return games_of(describe(game).family)

    def training(self) -> Training:
        return self.load().training()

    def read(self) -> PolicyFile:
        return self.load().policy_file()

    def own_files(self) -> dict[str, Path]:
        return {self.path.name: self.path}

    def held(self) -> "HeldSource":
        """As it is now, whatever becomes of its files."""
        arguments = {"deterministic": self.arguments.get("deterministic", True)}
        return HeldSource(self.name, "", arguments, None, self.slow_imports, self.load(), self.fingerprint())


def _player(maker: Any, deterministic: bool) -> Any:
    player = maker()
    player.deterministic = deterministic
    return player


class PolicySource(TrainedSource):
    """A policy file, or the one that a run folder stands for."""

    runs_user_code = False

    def load(self) -> Trained:
        return _Policy(self.path, read_policy(self.path))


class ShippedSource(PolicySource):
    """Every machine has its file."""

    @property
    def path(self) -> Path:
        return policy_path(self.target)

    def own_files(self) -> dict[str, Path]:
        return {}


@dataclass(frozen=True)
class ZipSource(TrainedSource):
    known_arguments = ("deterministic", "frame_skip", "obs_type", "vec_normalize")
    slow_imports: tuple[str, ...] = _FOR_MODELS

    def load(self) -> Trained:
        require_extra("stable_baselines3", "train")
        from danmaku_agents.models.saved import zipped_model

        search_here_too()  # for the classes that its pickles name
        return zipped_model(self.path, self.values)

    def argument_paths(self) -> dict[str, Path]:
        file = getattr(self.load(), "statistics_file", None)
        return {"vec_normalize": file} if file else {}


@dataclass(frozen=True)
class HeldSource(TrainedSource, ObjectSource):
    """Two are equal if their names and weights are, as when one model is an entrant and the opponent."""

    agent: Any = field(default=None, repr=False, compare=False)
    digest: str = ""

    load = ObjectSource.load

    def fingerprint(self) -> str:
        return self.digest


def model_source(name: str, model: object) -> HeldSource:
    from danmaku_agents.models.saved import live_model

    saved = live_model(name, model)
    return HeldSource(name, "", slow_imports=_FOR_MODELS, agent=saved, digest=saved.digest()[:DIGEST_LENGTH])
