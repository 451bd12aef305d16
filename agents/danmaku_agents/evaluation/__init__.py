"""Comparing agents on the same seeds: benchmarks, leagues, their statistics and their reports."""

from danmaku_agents.evaluation.play import Episode, play_episodes

__all__ = ["Episode", "play_episodes"]
