"""A batch of Barrage matches."""

from typing import Any

import numpy as np

from danmaku_env.barrage import kernel
from danmaku_env.barrage.keywords import BarrageSetup
from danmaku_env.barrage.state import Match, Report
from danmaku_env.barrage.view import BarrageView
from danmaku_env.core.arrays import Array
from danmaku_env.shooter.game import ShooterGame


class BarrageGame(ShooterGame):
    setup: BarrageSetup
    match_record = Match
    report_record = Report
    start_kernel = kernel.start
    play_kernel = kernel.play

    def __init__(self, setup: BarrageSetup, num_matches: int, threads: int = 1) -> None:
        super().__init__(setup, num_matches, threads)
        self.kernel_data = (setup.build_library(),)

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
        return version, state | {"kernel_data": ()}

    def __setstate__(self, state: tuple[str, dict[str, Any]]) -> None:
        super().__setstate__(state)
        self.kernel_data = (self.setup.build_library(),)
