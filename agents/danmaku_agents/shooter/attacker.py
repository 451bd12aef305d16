"""The tutorial's complete player."""

from danmaku_agents.shooter.blocks import Combined
from danmaku_agents.shooter.dodger import Dodger
from danmaku_agents.shooter.gunners import Charger


class Attacker(Combined):
    def __init__(self) -> None:
        super().__init__(Dodger(), Charger())
