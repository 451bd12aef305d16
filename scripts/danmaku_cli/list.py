"""`danmaku list`."""

from collections.abc import Mapping

from danmaku_agents.catalogue import BASELINES, SHIPPED_POLICIES
from danmaku_env import ENV_IDS


def command() -> None:
    """Show what is built in."""
    from danmaku_env.pursuit.setup import MAPS
    from danmaku_env.shooter.kinds import CHARACTER_NAMES, DIFFICULTIES
    from danmaku_env.shooter.patterns.toml_format import load_patterns

    agents = {name: f"{entry.summary} ({', '.join(entry.classes)})" for name, entry in BASELINES.items()}
    agents |= {name: f"a trained policy ({game})" for name, game in SHIPPED_POLICIES.items()}
    patterns = {part: ", ".join(each.name for each in load_patterns(part)) for part in ("train", "test")}
    choices = {"difficulties": DIFFICULTIES, "characters": CHARACTER_NAMES, "maps": MAPS}
    _section("Games", ENV_IDS)
    _section("Agents", agents)
    _section("Patterns", patterns)
    _section("Settings", {name: ", ".join(values) for name, values in choices.items()})


def _section(title: str, rows: Mapping[str, str]) -> None:
    print(title, *(f"  {name:<14} {text}" for name, text in rows.items()), sep="\n")
