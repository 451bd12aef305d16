"""A batch of Barrage matches."""

import itertools
import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from danmaku_env.barrage import kernel
from danmaku_env.barrage.keywords import BarrageSetup, Choice, check_choice
from danmaku_env.barrage.level import Level
from danmaku_env.barrage.levels_in_play import LevelsInPlay
from danmaku_env.barrage.library import library_of
from danmaku_env.barrage.state import Match, Report
from danmaku_env.barrage.view import BarrageView
from danmaku_env.core.arrays import Array, Ints
from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.game import Indices, check_indices
from danmaku_env.shooter.game import ShooterGame
from danmaku_env.shooter.state import Rules


class BarrageGame(ShooterGame):
    setup: BarrageSetup
    match_record = Match
    rules_record = Rules
    report_record = Report
    kernel = kernel.play

    def _allocate(self) -> None:
        super()._allocate()
        library = library_of(self.setup.files)._replace(plans=self.setup.plan())
        plans = self.matches["plans"][:, 0]
        self._plan_bytes = self.matches["plans"].view(np.uint8)
        self._in_play, self.tables = LevelsInPlay(plans, library), (library,)
        self._chosen: dict[int, Choice] = {}  # by match, for its next reset

    @property
    def pattern_names(self) -> list[str]:
        """The files of the `patterns` keyword, by level. Generated levels have none."""
        return [name for name, _ in self.setup.files]

    @property
    def left_out(self) -> dict[str, str]:
        """The files of the `patterns` keyword that cannot be played, each with the reason."""
        return dict(self.setup.left_out)

    def level_of(self, match: int) -> Level | None:
        """The Level that the match was given, if it was given one and not just a number."""
        return self._in_play.level_of(match)

    def choose_levels(self, matches: Indices, levels: Sequence[Any]) -> None:
        matches = check_indices("matches", matches, self.num_matches).tolist()
        if len(levels) != len(matches):
            raise DanmakuError(f"{len(matches):,} envs need {len(matches):,} levels, not {len(levels):,}")
        checked = [None if each is None else check_choice(each, self.setup.files) for each in levels]
        for match, choice in zip(matches, checked, strict=True):
            if choice is None:
                self._chosen.pop(match, None)
            else:
                self._chosen[match] = choice

    def settings(self) -> dict[str, Any]:
        """All but a callable under `levels` is fit for JSON."""
        levels = self.setup.levels
        stored = levels if callable(levels) else list(map(_stored, levels))
        return self._configuration() | ({} if levels == () else {"levels": stored})

    def settings_of(self, match: int) -> dict[str, Any]:
        settings, plan = self._configuration(), self.matches[match].plans[0]
        if not plan.is_chosen:
            return settings
        settings = {key: value for key, value in settings.items() if key not in ("start_level", "num_levels")}
        return settings | {"levels": [_stored(self.level_of(match) or int(plan.start_level))]}

    def _configuration(self) -> dict[str, Any]:
        """A match carries its level, so its snapshot fits a game with other `levels`."""
        return super().settings()

    def view(self, seat: int = 0) -> BarrageView:
        return BarrageView(self, self._check_seat(seat))

    def statistics(self, seat: int = 0) -> dict[str, Array]:
        return super().statistics(seat) | {"level": np.array(self.matches["fields"]["level"][:, 0])}

    def _prepare(self, matches: Ints, seeds: Ints) -> None:
        if self._chosen or self.setup.levels != ():
            self._write_plans(self._choices(matches.tolist(), seeds.tolist()))
        super()._prepare(matches, seeds)

    def _choices(self, matches: list[int], seeds: list[int]) -> dict[int, Choice]:
        choices = {match: self._chosen.pop(match) for match in matches if match in self._chosen}
        others = {match: seed for match, seed in zip(matches, seeds, strict=True) if match not in choices}
        levels = self.setup.levels
        if levels == () or not others:
            return choices
        if callable(levels):
            return choices | dict(zip(others, self._ask(levels, len(others)), strict=True))
        return choices | {match: levels[seed % len(levels)] for match, seed in others.items()}

    def _ask(self, levels: Callable[[int], Any], count: int) -> list[Choice]:
        try:
            answer = levels(count)
            given = list(itertools.islice(answer, count + 1)) if isinstance(answer, Iterable) else []
        except Exception as error:
            raise DanmakuError(f"the levels callable raised {type(error).__name__}: {error}") from error
        if len(given) != count:
            raise DanmakuError(f"the levels callable must give a list of {count}, not {reprlib.repr(answer)}")
        return [check_choice(each, self.setup.files) for each in given]

    def _write_plans(self, choices: dict[int, Choice]) -> None:
        levels = [each if isinstance(each, Level) else None for each in choices.values()]
        for match, choice in choices.items():
            plans = choice.plan() if isinstance(choice, Level) else self.setup.plan(choice)
            plan = plans[0]
            plan.is_chosen = plan.is_next = True
            plan.level_id = choice.id if isinstance(choice, Level) else 0
            self._plan_bytes[match] = plans.view(np.uint8)
        self._enter(choices, levels)

    def _enter(self, matches: Iterable[int], levels: Iterable[Level | None]) -> None:
        self._in_play.enter(matches, levels)
        self.tables = (self._in_play.library,)

    def _dump(self, matches: Ints) -> tuple[Any, ...]:
        return tuple(zip(super()._dump(matches), map(self.level_of, matches.tolist()), strict=True))

    def _load(self, matches: Ints, states: Sequence[Any]) -> None:
        super()._load(matches, [state for state, _ in states])
        self._enter(matches.tolist(), [level for _, level in states])

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        version, state = super().__getstate__()
        levels = list(map(self.level_of, range(self.num_matches)))
        return version, state | {"tables": (), "_plan_bytes": None, "_in_play": levels}

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        super().__setstate__(state)
        self._enter(range(self.num_matches), state[1]["_in_play"])


def _stored(choice: Choice) -> Any:
    return choice.as_dict() if isinstance(choice, Level) else choice
