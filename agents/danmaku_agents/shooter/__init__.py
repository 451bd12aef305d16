"""The hand-coded agents of the shooters, and the blocks to build others from."""

from danmaku_agents.shooter.blocks import Combined, Masked
from danmaku_agents.shooter.dodger import Dodger
from danmaku_agents.shooter.gunners import Charger, Tapper

__all__ = ["Charger", "Combined", "Dodger", "Masked", "Tapper"]
