"""A batch of Barrage matches."""

from typing import Any

import numpy as np

from danmaku_env.barrage import kernel
from danmaku_env.barrage.keywords import BarrageSetup
from danmaku_env.barrage.state import Match, Report
from danmaku_env.barrage.view import BarrageView
from danmaku_env.core.arrays import Array
from danmaku_env.shooter.game import ShooterGame
from danmaku_env.shooter.limits import NO_LIMITS, Limits
from danmaku_env.shooter.state import Rules


class BarrageGame(ShooterGame):
    setup: BarrageSetup
    match_record = Match
    rules_record = Rules
    report_record = Report
    kernel = kernel.play

    def __init__(
        self, setup: BarrageSetup, num_matches: int, threads: int = 1, limits: Limits = NO_LIMITS
    ) -> None:
        super().__init__(setup, num_matches, threads, limits)
        self.tables = (setup.build_library(),)

    @property
    def pattern_names(self) -> list[str]:
        """The files of the `patterns` keyword, by level. Generated levels have none."""
        return [name for name, _ in self.setup.files]

    def view(self, seat: int = 0) -> BarrageView:
        return BarrageView(self, self._check_seat(seat))

    def statistics(self, seat: int = 0) -> dict[str, Array]:
        return super().statistics(seat) | {"level": np.array(self.matches["fields"]["level"][:, 0])}

    def __getstate__(self) -> tuple[str, dict[str, Any]]:
        version, state = super().__getstate__()
        return version, state | {"tables": ()}

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        super().__setstate__(state)
        self.tables = (self.setup.build_library(),)
