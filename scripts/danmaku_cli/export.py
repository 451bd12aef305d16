"""`danmaku export`."""

from pathlib import Path
from typing import Annotated

import typer

from danmaku_agents import export
from danmaku_agents.printing import say


def command(
    policy: Annotated[
        str,
        typer.Argument(
            metavar="POLICY",
            help="A run folder, a .safetensors file, a shipped policy, or the .zip of a DanmakuPolicy.",
        ),
    ],
    out: Annotated[
        Path, typer.Option(metavar="FILE", help="NAME.onnx, or FOLDER/main.lua for a ka_ai_duka script.")
    ],
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace a file that exists.")] = False,
) -> None:
    """Write a policy as an ONNX graph or a Lua script."""
    say(*(f"Wrote {file}" for file in export(policy, out, overwrite=overwrite)))
