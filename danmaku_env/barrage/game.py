"""A batch of Barrage matches."""

import itertools
import reprlib
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np

from danmaku_env.barrage import kernel
from danmaku_env.barrage.keywords import BarrageSetup, Choice, Levels, check_choice, check_levels
from danmaku_env.barrage.level import Level
from danmaku_env.barrage.levels_in_play import LevelsInPlay
from danmaku_env.barrage.state import Match, Report, RoomyMatch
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

    def __init__(self, setup: BarrageSetup, *others: Any) -> None:
        super().__init__(setup, *others)
        self.upcoming = {"levels": [setup.levels] * self.num_matches}

    def _allocate(self) -> None:
        super()._allocate()
        self._in_play = LevelsInPlay(self.matches, self.setup)
        self._chosen: dict[int, Choice] = {}  # by match, for its next reset

    @property
    def tables(self) -> tuple[Any, ...]:  # type: ignore[override]
        return (self._in_play.library,)

    @property
    def pattern_names(self) -> list[str]:
        """The files of the `patterns` keyword, by level. Generated levels have none."""
        return [name for name, _ in self.setup.files]

    @property
    def left_out(self) -> dict[str, str]:
        """The files of the `patterns` keyword that cannot be played, each with the reason."""
        return dict(self.setup.left_out)

    @property
    def overflows(self) -> Ints:
        """By match, the bullets and actions that were dropped. A division by zero loses neither."""
        fields = self.matches["fields"][:, 0]
        return np.array(fields["dropped"] - fields["zero_divisions"])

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

    def check_upcoming(self, keyword: str, value: object) -> Levels:
        return check_levels(value, self.setup.files)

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
        by_match = dict(zip(matches.tolist(), seeds.tolist(), strict=True))
        self._in_play.choose(by_match, self._choices(by_match))
        super()._prepare(matches, seeds)

    def _choices(self, seeds: dict[int, int]) -> dict[int, Choice]:
        upcoming, choices = self.upcoming["levels"], {}
        asking: dict[int, list[int]] = {}  # matches, by the id of their callable, which is asked once for all
        for match, seed in seeds.items():
            levels = upcoming[match]
            if match in self._chosen:
                choices[match] = self._chosen.pop(match)
            elif callable(levels):
                asking.setdefault(id(levels), []).append(match)
            elif levels:
                choices[match] = levels[seed % len(levels)]
        for group in asking.values():
            choices.update(zip(group, self._ask(upcoming[group[0]], len(group)), strict=True))
        return choices

    def _ask(self, levels: Callable[[int], Any], count: int) -> list[Choice]:
        try:
            answer = levels(count)
            given = list(itertools.islice(answer, count + 1)) if isinstance(answer, Iterable) else []
        except Exception as error:
            raise DanmakuError(f"the levels callable raised {type(error).__name__}: {error}") from error
        if len(given) != count:
            raise DanmakuError(f"the levels callable must give a list of {count}, not {reprlib.repr(answer)}")
        return [check_choice(each, self.setup.files) for each in given]

    def _dump(self, matches: Ints) -> tuple[Any, ...]:
        return tuple(zip(super()._dump(matches), map(self.level_of, matches.tolist()), strict=True))

    def _load(self, matches: Ints, states: Sequence[Any]) -> None:
        super()._load(matches, [state for state, _ in states])
        self._in_play.enter(
            {match: level for match, (_, level) in zip(matches.tolist(), states, strict=True)}
        )

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        version, state = super().__getstate__()
        return version, state | {
            "_in_play": {match: self.level_of(match) for match in range(self.num_matches)}
        }

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        super().__setstate__(state)
        self._in_play.enter(state[1]["_in_play"])


class RoomyBarrageGame(BarrageGame):
    """With room for eight times the bullets, it shows what the game drops."""

    match_record = RoomyMatch


def _stored(choice: Choice) -> Any:
    return choice.as_dict() if isinstance(choice, Level) else choice
