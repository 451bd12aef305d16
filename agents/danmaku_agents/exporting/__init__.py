"""Policies in formats that play without this package."""

import os
from pathlib import Path

from danmaku_agents.loading.registry import AnyAgent
from danmaku_agents.loading.sources import PolicySource, source_of
from danmaku_agents.policies.file import PolicyFile
from danmaku_env.core.errors import DanmakuError, require_extra
from danmaku_env.core.files import check_output, replacing

__all__ = ["export"]

_SUFFIXES = (".onnx", ".lua")


def export(policy: AnyAgent, out: str | os.PathLike[str], *, overwrite: bool = False) -> list[Path]:
    """Write a shipped policy, a run folder's or a policy file as `out`'s suffix says, and list the files."""
    path, source = Path(out), source_of(policy)
    if path.suffix.lower() not in _SUFFIXES:
        raise DanmakuError(f"{path}: the name must end in .onnx, or in .lua for a ka_ai_duka script")
    check_output(path, *_SUFFIXES, overwrite=overwrite)
    if not isinstance(source, PolicySource):
        raise DanmakuError(
            f"cannot export {source.name}: it is not a policy that danmaku train made; "
            "name a run folder, a .safetensors file or a shipped policy"
        )
    source.check(source.read().design.game)
    try:
        files = {path.with_name(name): content for name, content in _files(source.read(), path).items()}
    except DanmakuError as error:
        raise type(error)(f"cannot export {source.name} as {path.suffix}: {error}") from error
    for file in files:
        check_output(file, file.suffix.lower(), overwrite=overwrite)
    for file, content in files.items():
        with replacing(file) as draft:
            draft.write_bytes(content)
    return list(files)


def _files(policy: PolicyFile, path: Path) -> dict[str, bytes]:
    if path.suffix.lower() == ".lua":
        from danmaku_agents.exporting.lua_script import script_files

        return {name: text.encode() for name, text in script_files(policy, path.name).items()}
    for module in ("torch", "onnxscript"):
        require_extra(module, "onnx")
    from danmaku_agents.exporting.onnx_graph import onnx_bytes

    return {path.name: onnx_bytes(policy)}
