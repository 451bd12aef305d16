"""The built-in agents: what each does, and where its class lives in each game."""

from dataclasses import dataclass
from pathlib import Path

from danmaku_env.games import GAMES


@dataclass(frozen=True)
class Entry:
    summary: str
    classes: dict[str, str]  # by game, as module:Class


def _entry(summary: str, shooter: str = "", pursuit: str = "") -> Entry:
    places = {name: shooter if game.is_shooter else pursuit for name, game in GAMES.items()}
    return Entry(summary, {game: f"danmaku_agents.{place}" for game, place in places.items() if place})


BASELINES = {
    "idle": _entry("presses nothing", "trivial:Idle", "trivial:Idle"),
    "random": _entry("presses a random key word", "trivial:Random", "trivial:Random"),
    "tapper": _entry("taps shot", "shooter.gunners:Tapper"),
    "charger": _entry("fires C2 whenever it can", "shooter.gunners:Charger"),
    "dodger": _entry("takes the least risky of 5 moves over 5 frames", "shooter.dodger:Dodger"),
    "wide-dodger": _entry("the same with 17 moves and 12 frames", "shooter.dodger:WideDodger"),
    "reflex": _entry("takes the move with the most clearance", "shooter.reflex:Reflex"),
    "attacker": _entry("dodger's moves with charger's fire", "shooter.attacker:Attacker"),
    "cpu": _entry("the built-in opponent", "shooter.cpu:Cpu"),
    "sentry": _entry("fires while an enemy is near", "shooter.sentry:Sentry"),
    "chaser": _entry("steps straight at its target", "shooter.chaser:Chaser", "pursuit.chasers:Chaser"),
    "axis-chaser": _entry("matches x, then y", pursuit="pursuit.chasers:AxisChaser"),
    "wall-follower": _entry("follows obstacles round", pursuit="pursuit.wall_follower:WallFollower"),
    "steering": _entry("sums weighted forces", "shooter.steering:Steering", "pursuit.steering:Steering"),
    "influence": _entry(
        "climbs a map of scores", "shooter.influence:Influence", "pursuit.influence:Influence"
    ),
    "tactician": _entry(
        "flood-fills to the best cell", "shooter.tactician:Tactician", "pursuit.tactician:Tactician"
    ),
    "planner": _entry("searches sequences of moves", "shooter.planner:Planner"),
}

_SHIPPED = Path(__file__).parent.parent / "policies" / "shipped"
# By name, each one's game, which is the second word of its name.
SHIPPED_POLICIES = {
    name: name.split("-")[1] for name in sorted(file.stem for file in _SHIPPED.glob("ppo-*.safetensors"))
}


def policy_path(agent: str) -> Path:
    """A shipped policy's file. Any other name is a path already."""
    return _SHIPPED / f"{agent}.safetensors" if agent in SHIPPED_POLICIES else Path(agent)


def built_in_agents(game: str) -> list[str]:
    """The names of the baselines that play a game, then of the policies trained for it."""
    baselines = [name for name, entry in BASELINES.items() if game in entry.classes]
    return baselines + [name for name, trained_on in SHIPPED_POLICIES.items() if trained_on == game]
