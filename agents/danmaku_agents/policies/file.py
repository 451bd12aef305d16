"""The policy file: safetensors, with what is needed to play as JSON in its metadata."""

import dataclasses
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from danmaku_agents.policies.choices import Choices
from danmaku_env.core.arrays import Array
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import replacing

FORMAT = 1
SIZE_LIMIT = 256 * 2**20
_METADATA_KEY = "danmaku_policy"


@dataclass(frozen=True)
class Design:
    """What a policy sees, how it acts, and the shape of its network."""

    game: str
    obs_type: str
    action_type: str
    frame_skip: int
    algorithm: str
    choices: Choices
    hidden: list[int]  # the widths of the body's layers
    scorer_width: int  # of the scorer that the 17 moves share; 0 for none


@dataclass(frozen=True)
class PolicyFile:
    design: Design
    tensors: dict[str, Array] = field(repr=False)
    origin: dict[str, Any] = field(default_factory=dict)  # how it was trained; playing does not read it

    def write(self, path: Path) -> None:
        header = {"format": FORMAT, **dataclasses.asdict(self.design), "origin": self.origin}
        with replacing(path) as draft:
            draft.write_bytes(safetensors.numpy.save(self.tensors, {_METADATA_KEY: json.dumps(header)}))


def read_policy(path: Path) -> PolicyFile:
    check_size(path)
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {})[_METADATA_KEY])
            newer = header["format"] > FORMAT
            tensors = {} if newer else {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        if not newer:
            design = Design(**{each.name: header[each.name] for each in dataclasses.fields(Design)})
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise DanmakuError(f"{path}: not a policy file that danmaku train wrote, or a damaged one") from error
    if newer:
        raise DanmakuError(f"{path}: policy format {header['format']} needs a newer danmaku-env")
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise DanmakuError(f"{path}: some of its weights are not finite numbers")
    return PolicyFile(design, tensors, header.get("origin", {}))


def check_size(path: Path) -> None:
    if not path.is_file():
        raise DanmakuError(f"{path}: no such file")
    if path.stat().st_size > SIZE_LIMIT:
        raise DanmakuError(f"{path}: larger than the limit of {SIZE_LIMIT:,} bytes")
