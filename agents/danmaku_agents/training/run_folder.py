"""The run folder: its record, its policies and its checkpoint."""

import dataclasses
import json
import logging
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from danmaku_agents.networks import retired
from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.loading import BEST_POLICY, LATEST_POLICY
from danmaku_agents.policies.provenance import PENALTIES, Training, stored_training
from danmaku_agents.training.origin import versions
from danmaku_agents.training.settings import Settings, Table
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import FileInUseError, catch_up, read_bytes, read_text, replacing

FORMAT = 4
SIZE_LIMIT = 64 * 2**20
_RECORD_START = re.compile(rb'{\s+"format": \d+,\s+"settings": {\s+"env": "\w+",\s+"algorithm"')


@dataclass(frozen=True)
class Validated:
    steps: int
    seconds: float
    score: float


@dataclass
class Progress:
    steps: int = 0
    seconds: float = 0.0  # of wall time from the first step on, resumes included
    env_seconds: float = 0.0
    validation_seconds: float = 0.0
    finished: bool = False
    validations: list[Validated] = field(default_factory=list)
    baselines: dict[str, float] = field(default_factory=dict)  # scores on the validation seeds
    lost_validations: int = 0  # the first ones, if the best of their policies was deleted
    inputs: dict[str, str] = field(default_factory=dict)  # digests of the files that the run reads
    inherited: Training | None = None  # that of the policy of --start-from

    @classmethod
    def from_stored(cls, source: Path, stored: Table) -> Self:
        """Of any format: each has only added keys, here and under `inherited`."""
        try:
            validations = [Validated(**each) for each in stored["validations"]]
            inherited = stored_training(stored["inherited"]) if stored.get("inherited") else None
            return dataclasses.replace(cls(**stored), validations=validations, inherited=inherited)
        except (KeyError, TypeError) as error:
            raise DanmakuError(f"{source}: its progress is damaged") from error

    @property
    def best(self) -> Validated:
        """The latest of the validations with the highest score."""
        return max(
            reversed(self.validations[self.lost_validations :]), key=lambda validation: validation.score
        )


class RunFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.record = path / "run.json"
        self.best = path / BEST_POLICY
        self.latest = path / LATEST_POLICY
        self.checkpoint = path / "checkpoint.zip"
        self.curve = path / "curve.png"
        self.logs = path / "tensorboard"
        self.files = (self.checkpoint, self.best, self.latest, self.record, self.curve)
        self._warnings: set[str] = set()

    @contextmanager
    def tolerating_viewers(self) -> Iterator[None]:
        """On Windows a file that a viewer holds open cannot be replaced. `catch_up` tries again."""
        try:
            yield
        except FileInUseError as error:
            if str(error) not in self._warnings:
                self._warnings.add(str(error))
                logging.getLogger(__name__).warning("%s", error)

    def catch_up(self) -> None:
        for file in self.files:
            with self.tolerating_viewers():
                catch_up(file)

    def check_free(self, overwrite: bool) -> None:
        if self.record.exists():
            if not overwrite:
                raise DanmakuError(
                    f"{self.path} holds a run; add --resume to go on, or --overwrite to replace it"
                )
            if not self._has_our_damaged_record():
                self.stored_settings()  # another program's run.json is not ours to delete
        elif self.path.exists() and (not self.path.is_dir() or any(self.path.glob("[!.]*"))):
            raise DanmakuError(f"{self.path} exists and is not a run folder; name a new or empty folder")

    def _has_our_damaged_record(self) -> bool:
        """If too little of it is left to tell, a policy of ours beside it does."""
        content = read_bytes(self.record, SIZE_LIMIT)
        with suppress(ValueError, RecursionError):
            json.loads(content)
            return False
        with suppress(DanmakuError):
            return bool(
                _RECORD_START.match(content) or read_policy(self.best if self.best.exists() else self.latest)
            )
        return False

    def clear(self) -> None:
        """Remove what a run could resume from, and its logs. Whatever else the user keeps here is spared."""
        for file in (self.checkpoint, self.latest):
            catch_up(file)
            file.unlink(missing_ok=True)
        for folder in (self.logs, self.path / "pool"):  # up to format 2, self-play kept past policies
            shutil.rmtree(folder, ignore_errors=True)

    def write_record(self, settings: Settings, progress: Progress) -> None:
        record = {
            "format": FORMAT,
            "settings": settings.as_table(),
            "versions": versions(),
            "progress": dataclasses.asdict(progress),
        }
        with self.tolerating_viewers(), replacing(self.record) as draft:
            draft.write_text(json.dumps(record, indent=2) + "\n", encoding="utf-8")

    def stored_settings(self) -> Table:
        return self._stored("settings")

    def stored_progress(self) -> Progress:
        return Progress.from_stored(self.record, self._stored("progress"))

    def _stored(self, part: str) -> Table:
        if not self.record.exists():
            raise DanmakuError(f"{self.path} holds no run to resume")
        text = read_text(self.record, SIZE_LIMIT)
        try:
            record = json.loads(text)
            if record["format"] <= FORMAT:
                return dict(_migrated(record)[part])
        except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
            raise DanmakuError(
                f"{self.record}: not a record that danmaku train wrote, or a damaged one"
            ) from error
        raise DanmakuError(f"{self.record}: run format {record['format']} needs a newer danmaku-env")


def _migrated(record: Table) -> Table:
    """A record of any format as one of today's. A setting that it lacks gets the value that it meant."""
    if record["format"] == FORMAT:
        return record
    settings = {"env_id": record["settings"]["env"]} | record["settings"]
    opponent = settings.get("opponent") or ("attacker" if settings.get("self_play") else "")
    parameters = {"network": "generic", "sampled_share": 0.0, "self_play_share": 0.5, "evolve_attacks": False}
    parameters |= {"validation_opponent": opponent} | settings["param"]
    kept = {name: each for name, each in parameters.items() if name not in (*PENALTIES, "reflex")}
    settings["param"] = {"move_width": 16} | retired.migrated(kept, settings["set"].get("obs_type"))
    if isinstance(level := settings["set"].get("levels"), int):
        settings["set"]["levels"] = [level]
    return record | {"settings": settings}
