"""An AGENT as users type it: a name, then any arguments, as in model.zip:frame_skip=4."""

import os
import re
import tomllib
from dataclasses import dataclass, field
from typing import Any

from danmaku_env.core.errors import DanmakuError

_BEFORE_ARGUMENT = re.compile(r":(?=[A-Za-z_]\w*=)")


@dataclass(frozen=True)
class AgentSpec:
    name: str  # a built-in agent, a path or module:Class
    arguments: dict[str, str] = field(default_factory=dict)  # as typed

    @classmethod
    def parse(cls, agent: str) -> "AgentSpec":
        """A path that exists is taken whole, even if a part of it looks like an argument."""
        parts = _BEFORE_ARGUMENT.split(agent)
        end = next((end for end in range(len(parts), 1, -1) if os.path.lexists(":".join(parts[:end]))), 1)
        arguments: dict[str, str] = {}
        for part in parts[end:]:
            key, _, text = part.partition("=")
            if key in arguments:
                raise DanmakuError(f"{agent}: {key} is given twice")
            arguments[key] = text
        return cls(":".join(parts[:end]), arguments)

    def __str__(self) -> str:
        return self.name + "".join(f":{key}={text}" for key, text in self.arguments.items())

    def values(self) -> dict[str, Any]:
        """A shell expands ~ only at the start of a word, so it is done here."""
        return {key: parse_value(os.path.expanduser(text)) for key, text in self.arguments.items()}  # noqa: PTH111


def parse_value(text: str) -> Any:
    """A number, a bool, a list or a table where TOML reads one; otherwise the text itself."""
    try:
        value = tomllib.loads(f"value = {text}")["value"]
    except ValueError:
        return text
    return value if isinstance(value, int | float | str | list | dict) else text
