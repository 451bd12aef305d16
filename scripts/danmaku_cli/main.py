"""Builds the command, and turns bad input into one line and exit status 2."""

import importlib
import sys
from collections.abc import Sequence
from typing import Any

import typer

from danmaku_agents.printing import escape_what_cannot_be_printed, say
from danmaku_env import DanmakuError, __version__
from danmaku_env.core.errors import check_name

# Each is a module here, with a function named `command`.
_COMMANDS = (
    "demo",
    "train",
    "bench",
    "suite",
    "league",
    "watch",
    "play",
    "replay",
    "level",
    "solve",
    "export",
    "speed",
    "list",
)
_BAD_INPUT = 2
# Click's, which typer does not export, and which new versions of typer carry a copy of.
_UsageError: Any = typer.BadParameter.__base__


def _app(commands: Sequence[str]) -> typer.Typer:
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(invoke_without_command=True)
    def danmaku(context: typer.Context, version: bool = typer.Option(False, "--version")) -> None:
        """Train, benchmark and watch agents in a bullet-hell shooter."""
        if context.invoked_subcommand is None:
            print(__version__ if version else context.get_help())

    for name in commands:
        app.command(name)(importlib.import_module(f"danmaku_cli.{name}").command)
    return app


def run(arguments: Sequence[str]) -> int:
    """Run the command and give its exit status."""
    escape_what_cannot_be_printed()
    try:
        named = [check_name("command", name, _COMMANDS) for name in arguments[:1] if not name.startswith("-")]
        return int(_app(named or _COMMANDS)(list(arguments), "danmaku", standalone_mode=False) or 0)
    except DanmakuError as error:
        message = str(error)
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except _UsageError as error:
        message = error.format_message()
    say(" ".join(["danmaku:", *message.splitlines()]), file=sys.stderr)
    return _BAD_INPUT


def main() -> None:
    sys.exit(run(sys.argv[1:]))
