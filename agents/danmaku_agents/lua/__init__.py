"""Lua 5.1 scripts written for ka_ai_duka, as Controllers."""

from pathlib import Path

from danmaku_agents.lua.controller import script_maker

EXAMPLE = Path(__file__).parent / "example" / "main.lua"

__all__ = ["EXAMPLE", "script_maker"]
