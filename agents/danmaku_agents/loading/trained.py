"""Trained agents: policy files and stable-baselines3 models, read from a file or held in memory."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar, Protocol

from danmaku_agents.loading.catalogue import policy_path
from danmaku_agents.loading.objects import ObjectSource
from danmaku_agents.loading.source import DIGEST_LENGTH, Source
from danmaku_agents.loading.user_code import search_here_too
from danmaku_agents.policies.file import PolicyFile, read_policy
from danmaku_agents.policies.provenance import Training, training_in
from danmaku_env.core.controller import Controller, ControllerMaker
from danmaku_env.core.errors import DanmakuError, require_extra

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
        from danmaku_agents.policies.loading import check_fit, player_of

        check_fit(self.path, self.policy, game)
        return functools.partial(player_of, self.policy)

    def training(self) -> Training:
        return training_in(self.policy)

    def policy_file(self) -> PolicyFile:
        return self.policy


class TrainedSource(Source):
    known_arguments: ClassVar[tuple[str, ...]] = ("deterministic",)

    load: Callable[[], Trained]

    def maker(self, game: str) -> ControllerMaker:
        deterministic = self.arguments.get("deterministic", True)
        if not isinstance(deterministic, bool):
            raise DanmakuError(f"{self.name}: deterministic is true or false, not {deterministic!r}")
        maker = self.load().maker(game)
        return maker if deterministic else functools.partial(_sampling, maker)

    def games(self, game: str) -> tuple[str, ...]:
        return Source.games(self, game)

    def training(self) -> Training:
        return self.load().training()

    def read(self) -> PolicyFile:
        return self.load().policy_file()

    def held(self) -> "HeldSource":
        """As it is now, whatever becomes of its files."""
        arguments = {"deterministic": self.arguments.get("deterministic", True)}
        return HeldSource(
            self.name, "", arguments, None, self.slow_imports, agent=self.load(), digest=self.fingerprint()
        )


def _sampling(maker: Any) -> Controller:
    player = maker()
    player.deterministic = False
    return player  # type: ignore[no-any-return]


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
    digest: str = ""

    def __eq__(self, other: object) -> bool:
        """One model may be named twice, as an entrant and as the opponent."""
        return isinstance(other, HeldSource) and (self.name, self.digest) == (other.name, other.digest)

    def fingerprint(self) -> str:
        return self.digest


def model_source(name: str, model: object) -> HeldSource:
    from danmaku_agents.models.saved import live_model

    saved = live_model(name, model)
    return HeldSource(name, "", slow_imports=_FOR_MODELS, agent=saved, digest=saved.digest()[:DIGEST_LENGTH])
