"""A batch of Survival or Versus matches."""

from danmaku_env.duel import kernel
from danmaku_env.duel.observe import clearance, entities, features, images, screen  # noqa: F401 (their overrides)
from danmaku_env.duel.rulebook import Rules
from danmaku_env.duel.state import Match
from danmaku_env.shooter.game import ShooterGame
from danmaku_env.shooter.rewards import Report


class DuelGame(ShooterGame):
    match_record = Match
    rules_record = Rules
    report_record = Report
    kernel = kernel.play
