"""The policy file: safetensors, with what is needed to play as JSON in its metadata."""

import dataclasses
import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import safetensors
import safetensors.numpy

from danmaku_agents.networks import retired
from danmaku_agents.networks.design import Design
from danmaku_env.core.arrays import Array
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.files import replacing
from danmaku_env.games import describe, describe_stored

FORMAT = 2
SIZE_LIMIT = 256 * 2**20
_METADATA_KEY = "danmaku_policy"
_FIELDS = [each.name for each in dataclasses.fields(Design)]


@dataclass(frozen=True)
class PolicyFile:
    design: Design
    tensors: dict[str, Array] = field(repr=False)
    origin: dict[str, Any] = field(default_factory=dict)  # how it was trained; playing does not read it

    def write(self, path: Path) -> None:
        design = dataclasses.asdict(self.design) | {
            "env_id": self.design.env_id or describe(self.design.game).id
        }
        header = {"format": FORMAT, **design, "digest": _digest(design, self.tensors), "origin": self.origin}
        # safetensors writes an array's memory as it lies, whatever its strides are.
        tensors = {name: np.asarray(tensor, order="C") for name, tensor in self.tensors.items()}
        with replacing(path) as draft:
            draft.write_bytes(safetensors.numpy.save(tensors, {_METADATA_KEY: json.dumps(header)}))


def read_policy(path: Path) -> PolicyFile:
    check_size(path)
    try:
        with safetensors.safe_open(path, framework="numpy") as file:
            header = json.loads((file.metadata() or {})[_METADATA_KEY])
            if header["format"] > FORMAT:
                raise DanmakuError(f"{path}: policy format {header['format']} needs a newer danmaku-env")
            tensors = {name: file.get_tensor(name) for name in file.keys()}  # noqa: SIM118
        stated = {name: header[name] for name in header.keys() - {"format", "digest", "origin"}}
        fields = retired.migrated(stated, stated["obs_type"])
        # From format 2 on an unknown field is refused, so Design can gain one without a new number.
        if header["format"] > 1 and (unknown := fields.keys() - _FIELDS):
            raise DanmakuError(f"{path}: its field {min(unknown)!r} needs a newer danmaku-env")
        design = Design(**{name: fields[name] for name in fields.keys() & _FIELDS})
    except DanmakuError:
        raise
    except (safetensors.SafetensorError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise DanmakuError(f"{path}: not a policy file that danmaku train wrote, or a damaged one") from error
    if (header["format"] > 1 or "digest" in header) and header.get("digest") != _digest(stated, tensors):
        raise DanmakuError(f"{path}: damaged; its weights and design do not match its digest")
    if not all(np.isfinite(tensor).all() for tensor in tensors.values()):
        raise DanmakuError(f"{path}: some of its weights are not finite numbers")
    try:
        game = describe_stored(design.env_id or design.game)
    except DanmakuError as error:
        raise DanmakuError(f"{path}: {error}") from error
    design = dataclasses.replace(design, game=game.name, env_id=game.id)
    return PolicyFile(design, tensors, header.get("origin", {}))


def _digest(design: dict[str, Any], tensors: dict[str, Array]) -> str:
    layout = {name: [tensor.dtype.name, tensor.shape] for name, tensor in tensors.items()}
    digest = hashlib.sha256(json.dumps([design, layout], sort_keys=True).encode())
    for name in sorted(tensors):
        digest.update(tensors[name].tobytes())
    return digest.hexdigest()


def check_size(path: Path) -> None:
    if not path.is_file():
        raise DanmakuError(f"{path}: no such file")
    if path.stat().st_size > SIZE_LIMIT:
        raise DanmakuError(f"{path}: larger than the limit of {SIZE_LIMIT:,} bytes")
