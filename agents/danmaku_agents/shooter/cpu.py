"""The built-in opponent, as an agent."""

from danmaku_agents.per_match import cleared, memory_for
from danmaku_env.compiler.records import new_records
from danmaku_env.core.arrays import Ints, KeyWords
from danmaku_env.shooter.opponents.cpu_controller import decide, wake_minds
from danmaku_env.shooter.state.records import Mind
from danmaku_env.shooter.view import ShooterView


class Cpu:
    def __init__(self) -> None:
        self._minds = new_records(Mind, 0)

    def reset(self, matches: Ints, seeds: Ints) -> None:
        self._minds = cleared(self._minds, matches)
        wake_minds(self._minds, matches, seeds)

    def keys(self, view: ShooterView) -> KeyWords:
        return decide(memory_for(view, self._minds), view)
