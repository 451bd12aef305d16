"""Which agent sits where, in the commands that open a window."""

import dataclasses
from contextlib import suppress
from pathlib import Path
from typing import Any

from danmaku_agents import controller
from danmaku_agents.learner_keywords import without_learner_keywords
from danmaku_agents.loading.agent_spec import AgentSpec
from danmaku_agents.loading.registry import named_maker
from danmaku_agents.loading.source import Source
from danmaku_agents.loading.sources import source_of
from danmaku_agents.policies.loading import BEST_POLICY, LATEST_POLICY
from danmaku_agents.printing import say
from danmaku_agents.training.run_folder import RunFolder
from danmaku_env import Controller, DanmakuError, Lineup, make_game
from danmaku_env.games import GAMES, describe


def check_opponent(game: str, opponent: str | None) -> None:
    if opponent is not None and not describe(game).has_opponent:
        duel = next(name for name, other in GAMES.items() if other.is_duel)
        raise DanmakuError(f"{game} has no opponent; add --env {duel}")


def match_keywords(game: str, keywords: dict[str, Any]) -> dict[str, Any]:
    """Those under which agents play as they do in a benchmark, and on the same levels."""
    from danmaku_agents.evaluation.settings import scoring_keywords

    return without_learner_keywords(scoring_keywords(game, keywords))


def make_lineup(game: str, keywords: dict[str, Any], names: list[str | None]) -> Lineup:
    return Lineup(make_game(game, **keywords), make_agents(game, names))


def make_agents(game: str, names: list[str | None]) -> list[Controller | None]:
    return [None if name is None else controller(name, game)() for name in names]


def note_other_limits(agents: list[str], keywords: dict[str, Any]) -> None:
    from danmaku_agents.evaluation.reports.training import limits_text

    for agent in dict.fromkeys(agents):
        limits = getattr(source_of(agent).training(), "limits", None)
        if limits is not None and (own := limits_text(limits)) != (here := limits_text(keywords)):
            say(f"{agent} trained under {own or 'no limits'}, and plays here under {here or 'none'}.")


class RunFollower:
    """Gives the seats whose agent is a run folder the newest weights there.

    A run that has finished begins with its best ones, as in a benchmark.
    """

    def __init__(self, names: list[str | None]) -> None:
        sources = {seat: source_of(name) for seat, name in enumerate(names) if name}
        self._runs = {
            seat: source
            for seat, source in sources.items()
            if source.path.parent == Path(AgentSpec.parse(source.name).name)
        }
        self._seen = {seat: _newest(run) for seat, run in self._runs.items() if not _is_training(run)}

    def has_more(self) -> bool:
        return any(
            _is_training(run) or _newest(run) != self._seen.get(seat) for seat, run in self._runs.items()
        )

    def renew(self, lineup: Lineup) -> None:
        for seat, run in self._runs.items():
            if (newest := _newest(run)) and newest != self._seen.get(seat):
                source = dataclasses.replace(run, target=str(newest[1]))
                frames = getattr(source.training(), "frames", None)
                name = run.name if frames is None else f"{run.name} at {frames:,} frames"
                maker = named_maker(dataclasses.replace(source, name=name), lineup.game.name)
                lineup.controllers[seat] = maker()
                self._seen[seat] = newest
                say(f"Taking up the newest weights, {newest[1]}")


def _newest(run: Source) -> tuple[int, Path] | None:
    """The policy that was written last, with its time. A run that is being started anew has none."""
    files = (run.path.with_name(name) for name in (BEST_POLICY, LATEST_POLICY))
    return max(((file.stat().st_mtime_ns, file) for file in files if file.exists()), default=None)


def _is_training(run: Source) -> bool:
    with suppress(DanmakuError):  # a folder of policies alone
        return not RunFolder(run.path.parent).stored_progress().finished
    return False
