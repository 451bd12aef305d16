"""Policies in formats that play without this package."""

import os
from pathlib import Path

from danmaku_agents.loading.registry import AnyAgent
from danmaku_agents.loading.sources import policy_file_of
from danmaku_agents.policies.file import PolicyFile
from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.core.files import check_output, replacing

__all__ = ["export"]

_SUFFIXES = (".onnx", ".lua")


def export(policy: AnyAgent, out: str | os.PathLike[str], *, overwrite: bool = False) -> list[Path]:
    """Write a trained policy, or a model with a DanmakuPolicy, as `out`'s suffix says, and list the files."""
    path = Path(out)
    if path.suffix.lower() not in _SUFFIXES:
        raise DanmakuError(f"{path}: the name must end in .onnx, or in .lua for a ka_ai_duka script")
    check_output(path, *_SUFFIXES, overwrite=overwrite)
    network = policy_file_of(policy)
    try:
        content = _content(network, path)
    except DanmakuError as error:
        raise type(error)(f"cannot export this policy as {path.name}: {error}") from error
    with replacing(path) as draft:
        draft.write_bytes(content)
    return [path]


def _content(policy: PolicyFile, path: Path) -> bytes:
    if path.suffix.lower() == ".lua":
        from danmaku_agents.exporting.lua_script import script_text

        return script_text(policy, path.name).encode()
    for module in ("torch", "onnxscript"):
        require_extra(module, "onnx")
    from danmaku_agents.exporting.onnx_graph import onnx_bytes

    return onnx_bytes(policy)
