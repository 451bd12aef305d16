"""A batch of Survival, Versus or Blitz matches."""

import dataclasses
from typing import Any

from danmaku_env.core.arrays import Ints
from danmaku_env.duel import kernel
from danmaku_env.duel.keywords import MODES, DuelSetup, check_start_frames
from danmaku_env.duel.observe import clearance, entities, features, images, screen  # noqa: F401 (their overrides)
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.state import Match
from danmaku_env.duel.view import DuelView
from danmaku_env.shooter.game import ShooterGame
from danmaku_env.shooter.rewards import Report


class DuelGame(ShooterGame):
    setup: DuelSetup
    match_record = Match
    rules_record = Rules
    report_record = Report
    view_class = DuelView
    kernel = kernel.play

    def __init__(self, setup: DuelSetup, *others: Any) -> None:
        super().__init__(setup, *others)
        if "start_frame" in MODES[self.name].keywords:
            self.upcoming = {"start_frame": [setup.start_frames] * self.num_matches}

    def check_upcoming(self, keyword: str, value: object) -> tuple[int, int]:
        return check_start_frames(value)

    def settings_of(self, match: int) -> dict[str, Any]:
        record = self.matches[match]
        own = (int(record.earliest_start_frame), int(record.latest_start_frame))
        return dataclasses.replace(self.setup, start_frames=own).as_keywords() | self.limits.as_keywords()

    def _prepare(self, matches: Ints, seeds: Ints) -> None:
        for match in matches.tolist() if self.upcoming else ():
            record = self.matches[match]
            record.earliest_start_frame, record.latest_start_frame = self.upcoming["start_frame"][match]
        super()._prepare(matches, seeds)
