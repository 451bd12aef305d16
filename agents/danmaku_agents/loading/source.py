"""What every kind of agent can do: load itself, list its files, travel, and say how it was trained."""

import hashlib
import os
import uuid
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar

from danmaku_agents.policies.file import PolicyFile
from danmaku_agents.policies.provenance import Training
from danmaku_env.core.controller import ControllerMaker
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import writing
from danmaku_env.games import GAMES

MAX_FILES = 10_000
MAX_CARRIED_BYTES = 64 * 2**20
DIGEST_LENGTH = 16  # hex digits
_ARGUMENTS_FOLDER = ".arguments"  # in a copy, where no module or script can be


@dataclass(frozen=True)
class Source(ABC):
    name: str  # as the user gave it
    target: str  # a built-in name, a file or module:name
    arguments: dict[str, Any] = field(default_factory=dict)
    folder: Path | None = None  # where a copy of its files lies, if it is read from one
    slow_imports: tuple[str, ...] = ()  # ours, so they do not count against its timeout

    # Code may open any path beside it, so on this machine it plays where it lies and not from a copy.
    plays_in_place: ClassVar[bool] = False
    runs_user_code: ClassVar[bool] = True

    @abstractmethod
    def maker(self, game: str) -> ControllerMaker:
        """A picklable maker of Controllers. An agent that cannot play this game is refused."""

    def check(self, game: str) -> None:
        """Refuse what is no agent for this game, leaving users' Python and Lua for a worker to run."""
        self.maker(game)

    def games(self, game: str) -> tuple[str, ...]:
        """Those that it can play once it is made for this one."""
        return tuple(GAMES)

    def training(self) -> Training | None:
        """None for a hand-coded baseline. Of a user's own code nothing is known."""
        return Training()

    def read(self) -> PolicyFile:
        raise DanmakuError(
            f"{self.name} is not a network of this package; name a shipped policy, a run folder, "
            "a .safetensors file, or a model with a DanmakuPolicy"
        )

    def own_files(self) -> dict[str, Path]:
        """By the path that each has in a copy."""
        return {}

    def code_files(self) -> dict[str, Path]:
        """Those of its own files that decide how it plays, unlike a log."""
        return self.own_files()

    def argument_paths(self) -> dict[str, Path]:
        """By argument, the files and folders that it is loaded from besides its own."""
        named = self.values.items()
        return {key: Path(text) for key, text in named if isinstance(text, str) and os.path.lexists(text)}

    @property
    def path(self) -> Path:
        return Path(self.folder or "", self.target)

    @property
    def values(self) -> dict[str, Any]:
        """Its arguments, with the paths in a copy made whole."""
        return {
            key: str(Path(self.folder or "", value)) if isinstance(value, Path) else value
            for key, value in self.arguments.items()
        }

    def fingerprint(self) -> str:
        return digest_of(self.code_files() | self._argument_files())

    def packed(self, limit: int | None = None) -> "Packed":
        """With its files in memory. A `limit` in bytes is for sending them to a cluster."""
        files = self.own_files() | self._argument_files()
        if not files:
            return Packed(self)
        if limit and (len(files) > MAX_FILES or sum(path.stat().st_size for path in files.values()) > limit):
            raise DanmakuError(
                f"{self.name}: its files are over the limit for sending to a cluster "
                f"({MAX_FILES:,} files, {limit // 2**20} MiB); give it a folder of its own"
            )
        moved = {key: Path(_ARGUMENTS_FOLDER, key, path.name) for key, path in self.argument_paths().items()}
        copy = replace(self, target=self.path.name, arguments=self.arguments | moved)
        return Packed(copy, {name: path.read_bytes() for name, path in files.items()})

    def _argument_files(self) -> dict[str, Path]:
        files = {
            Path(_ARGUMENTS_FOLDER, key, path.name, file.relative_to(path)).as_posix(): file
            for key, path in self.argument_paths().items()
            for file in files_under(path)
        }
        if len(files) > MAX_FILES:
            raise DanmakuError(f"{self.name}: its arguments name over {MAX_FILES:,} files")
        return files


@dataclass(frozen=True)
class Packed:
    """A source on its way to another process, with the files that it is not to read where they lie."""

    source: Source
    files: dict[str, bytes] = field(default_factory=dict, repr=False)
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    def unpack(self, scratch: Path) -> Source:
        """Put the files in a folder under `scratch`, once, and give the source that reads them there."""
        if not self.files:
            return self.source
        folder = scratch / self.key
        if not folder.exists():
            with writing(scratch):
                for relative, content in self.files.items():
                    (folder / relative).parent.mkdir(parents=True, exist_ok=True)
                    (folder / relative).write_bytes(content)
        return replace(self.source, folder=folder)


def files_under(path: Path) -> list[Path]:
    """The file itself, or those under a folder: one more than MAX_FILES at most, and none that is hidden."""
    files = [path] if path.is_file() else []
    for parent, folders, names in os.walk(path):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__pycache__")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith("."))
        files += [path for path in paths if path.is_file()]
        if len(files) > MAX_FILES:
            break
    return files[: MAX_FILES + 1]


def digest_of(files: Mapping[str, Path]) -> str:
    """Of these names and of their files' content. Stored results hold it, so it may not change."""
    digest = hashlib.sha256()
    for name, path in files.items():
        with path.open("rb") as file:
            digest.update(os.fsencode(name))
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:DIGEST_LENGTH]
