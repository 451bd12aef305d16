"""`danmaku list`."""

from collections.abc import Iterable, Mapping

from danmaku_agents.loading.catalogue import BASELINES, SHIPPED_POLICIES, policy_path
from danmaku_agents.policies.file import read_policy
from danmaku_agents.policies.provenance import training_in
from danmaku_env.games import ENV_IDS


def command() -> None:
    """Show what is built in."""
    from danmaku_agents.evaluation.standard import protocol
    from danmaku_env.barrage.generator.families import FAMILY_SETS
    from danmaku_env.core.actions import ACTION_TYPES
    from danmaku_env.duel.patterns.toml_format import load_patterns
    from danmaku_env.pursuit.setup import MAPS
    from danmaku_env.shooter.kinds import CHARACTER_NAMES, DIFFICULTIES
    from danmaku_env.shooter.observe.types import OBSERVERS

    agents = {name: [f"{entry.summary} ({', '.join(entry.classes)})"] for name, entry in BASELINES.items()}
    for name in SHIPPED_POLICIES:
        agents[name] = [f"a trained policy ({training_in(read_policy(policy_path(name))).task})"]
    protocols = (protocol.NAME, protocol.HUMAN, protocol.DUEL)
    sections: dict[str, Mapping[str, Iterable[str]]] = {
        "Games": {game: [env_id] for game, env_id in ENV_IDS.items()},
        "Agents": agents,
        "Patterns": {part: [each.name for each in load_patterns(part)] for part in ("train", "test")},
        "Barrage's families": {part: FAMILY_SETS[part] for part in ("train", "held-out")},
        "The suite's tasks": {name: protocol.tasks_of(name) for name in protocols},
        "Settings": {
            "difficulties": DIFFICULTIES,
            "characters": CHARACTER_NAMES,
            "maps": MAPS,
            "obs_type": OBSERVERS,
            "action_type": ACTION_TYPES,
        },
    }
    width = max(len(name) for rows in sections.values() for name in rows)
    for title, rows in sections.items():
        print(title, *(f"  {name:<{width}}  {', '.join(texts)}" for name, texts in rows.items()), sep="\n")
