"""Stable-baselines3 models as agents. A live one is saved, and then plays as any .zip does."""

import contextlib
import hashlib
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from danmaku_agents.loading.objects import pickling
from danmaku_agents.loading.source import DIGEST_LENGTH, Packed, Source
from danmaku_agents.loading.user_code import search_here_too
from danmaku_agents.policies.provenance import Training, training_in_zip
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError, require_extra


class Model(Protocol):
    """A stable-baselines3 algorithm, for annotations that must not import torch."""

    def get_vec_normalize_env(self) -> Any: ...


class ZipSource(Source):
    slow_imports = ("danmaku_agents.policies.sb3_zip",)

    def maker(self, game: str) -> ControllerMaker:
        require_extra("stable_baselines3", "train")
        from danmaku_agents.policies.sb3_zip import zip_maker

        search_here_too()  # for the classes that its pickles name
        return zip_maker(self.path, game, self.values)

    def training(self) -> Training:
        return training_in_zip(self.path)

    def argument_paths(self) -> dict[str, Path]:
        from danmaku_agents.policies.sb3_statistics import statistics_beside

        found = None if "vec_normalize" in self.arguments else statistics_beside(self.path)
        return super().argument_paths() | ({"vec_normalize": found} if found else {})


def is_sb3_model(agent: object) -> bool:
    """Without importing torch, which whoever has a model has done."""
    module = sys.modules.get("stable_baselines3.common.base_class")
    return module is not None and isinstance(agent, module.BaseAlgorithm)


@dataclass(frozen=True)
class ModelSource(Source):
    agent: Any = field(default=None, repr=False)

    def maker(self, game: str) -> ControllerMaker:
        with self._saved() as source:
            return source.maker(game)

    def training(self) -> Training:
        with self._saved() as source:
            return source.training()

    def fingerprint(self) -> str:
        """Of the weights, since no two saves of a model are the same bytes."""
        return hashlib.sha256(self.agent.policy.parameters_to_vector()).hexdigest()[:DIGEST_LENGTH]

    def packed(self, limit: int | None = None) -> Packed:
        with self._saved() as source:
            return source.packed(limit)

    @contextlib.contextmanager
    def _saved(self) -> Iterator[ZipSource]:
        with tempfile.TemporaryDirectory(prefix="danmaku-") as folder:
            model, statistics = Path(folder, "model.zip"), Path(folder, "statistics.pkl")
            normaliser = self.agent.get_vec_normalize_env()
            with pickling(self.name):
                self.agent.save(model)
                if normaliser is not None:
                    normaliser.save(statistics)
            arguments = {} if normaliser is None else {"vec_normalize": str(statistics)}
            try:
                yield ZipSource(self.name, str(model), arguments)
            except DanmakuError as error:
                raise DanmakuError(str(error).replace(str(model), self.name)) from error
