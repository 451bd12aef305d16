"""The agents of an evaluation by name: lists, dicts and groups of AGENTs or of live objects."""

from collections.abc import Collection, Iterable, Mapping
from importlib.machinery import PathFinder
from typing import TypeAlias

from danmaku_agents.loading.catalogue import BASELINES, SHIPPED_POLICIES
from danmaku_agents.loading.registry import AnyAgent, own_game
from danmaku_agents.loading.source import Source
from danmaku_agents.loading.sources import source_of
from danmaku_env.core.errors import DanmakuError
from danmaku_env.games import GAMES

Agents: TypeAlias = Iterable[AnyAgent] | Mapping[str, AnyAgent | list[AnyAgent]]
Groups: TypeAlias = Mapping[str, Iterable[AnyAgent] | Mapping[str, AnyAgent]]


class Entrants:
    """An entrant is what gets a row in a report: one agent, or a group of runs of one method."""

    def __init__(self, agents: Agents, groups: Groups | None = None) -> None:
        self.runs: dict[str, list[str]] = {}  # by entrant; a single agent is its own only run
        self.sources: dict[str, Source] = {}  # by run, and for an opponent
        for name, agent in _named(agents):
            if isinstance(agent, list | tuple) and name is not None:
                self._add_group(name, agent)
            else:
                source = _source(agent, name)
                self.add(source.name, [source])
        for name, runs in (groups or {}).items():
            self._add_group(name, runs)

    def add(self, name: str, runs: list[Source]) -> None:
        if not (isinstance(name, str) and name.strip() and runs):
            raise DanmakuError(f"the entry {name!r} needs a name and at least one agent")
        for source in runs:
            if name in self.runs or source.name in self.sources:
                raise DanmakuError(f"{name if name in self.runs else source.name} is named twice")
            self.sources[source.name] = source
        self.runs[name] = [source.name for source in runs]

    def add_opponent(self, agent: AnyAgent) -> str:
        """Give its name. It may be one of the entrants too."""
        source = _source(agent)
        if self.sources.setdefault(source.name, source) != source:
            raise DanmakuError(f"{source.name} names both the opponent and another agent")
        return source.name

    def _add_group(self, group: str, runs: Agents) -> None:
        named = enumerate(_named(runs), 1)
        self.add(group, [_source(run, name, f"{group}-{number}") for number, (name, run) in named])


def default_game(
    agents: Iterable[AnyAgent | Source],
    opponent: AnyAgent | None = None,
    otherwise: str = "survival",
    among: Collection[str] = GAMES,
) -> str:
    """The game that the trained ones among these agents trained on, or else that the opponent did."""
    games = sorted({game for game in map(own_game, agents) if game is not None and game in among})
    if len(games) > 1:
        raise DanmakuError(f"these agents trained on {' and '.join(games)}; choose the game with --env")
    return games[0] if games else (opponent is not None and own_game(opponent)) or otherwise


def _named(agents: object) -> list[tuple[str | None, object]]:
    if isinstance(agents, Mapping):
        return [(str(name), agent) for name, agent in agents.items()]
    several = agents if isinstance(agents, Iterable) and not isinstance(agents, str) else [agents]
    return [(None, agent) for agent in several]


def _source(agent: object, name: str | None = None, name_if_live: str | None = None) -> Source:
    if name is None and isinstance(agent, type) and _is_importable(agent):
        name = f"{agent.__module__}:{agent.__qualname__}"
    source = source_of(agent, name)
    if name is None and not source.target:
        source = source_of(agent, name_if_live)
    if source.name != source.target and source.name in (*BASELINES, *SHIPPED_POLICIES):
        raise DanmakuError(f"{source.name} is the name of a built-in agent; give yours another")
    return source


def _is_importable(agent: type) -> bool:
    package = agent.__module__.partition(".")[0]
    return package != "__main__" and "<" not in agent.__qualname__ and bool(PathFinder.find_spec(package))
