"""One pattern alone, for the people who write them."""

import copy
import dataclasses
from collections.abc import Mapping
from pathlib import Path

from danmaku_env.core.errors import DanmakuError
from danmaku_env.display.drawing.moment import Emitter, Moment
from danmaku_env.display.playback.checkpoints import Checkpoints
from danmaku_env.display.playback.show import Show
from danmaku_env.shooter.kinds import MAX_LEVEL
from danmaku_env.shooter.preview import PatternStage


class PatternShow(Show):
    """The person's arrows move the emitter. `problem` says why the file's last change was not loaded."""

    def __init__(self, source: str, level: int) -> None:
        self.people = {0: 0}
        self.problem = ""
        self._source = source
        self._stamp = self._file_stamp()
        self._begin(PatternStage(source, level))

    @property
    def length(self) -> int:
        return len(self._words)

    @property
    def ended(self) -> bool:
        return False

    def step(self, words: Mapping[int, int]) -> None:
        if self.frame < self.length:
            del self._words[self.frame :]
            self._stages.forget_after(self.frame)
        self._words.append(words[0])
        self._advance()

    def seek(self, frame: int) -> None:
        frame = min(max(frame, 0), self.length)
        start, stage = self._stages.before(frame)
        if not start <= self.frame <= frame:
            self._stage, self.frame = copy.deepcopy(stage), start
            self.game = self._stage.game
        while self.frame < frame:
            self._advance()

    def moment(self) -> Moment:
        stage = self._stage
        keys = [self._words[self.frame - 1] if self.frame else 0]
        emitter = Emitter(stage.level, stage.x, stage.y)
        return dataclasses.replace(Moment.of(self.game, [stage.name]), keys=keys, emitter=emitter)

    def turn_pattern(self, steps: int) -> None:
        names = list(self._stage.names)
        self._select(names[(names.index(self._stage.name) + steps) % len(names)], self._stage.level)

    def turn_level(self, steps: int) -> None:
        self._select(self._stage.name, min(max(self._stage.level + steps, 1), MAX_LEVEL))

    def reload_if_changed(self) -> None:
        """A file that does not load leaves the last good pattern playing."""
        stamp = self._file_stamp()
        if stamp == self._stamp:
            return
        self._stamp = stamp
        try:
            stage = PatternStage(self._source, self._stage.level)
        except DanmakuError as error:
            self.problem = str(error)
            return
        if self._stage.name in stage.names:
            stage.select(self._stage.name, stage.level)
        self.problem = ""
        self._begin(stage)

    def _file_stamp(self) -> tuple[int, int] | None:
        try:
            status = Path(self._source).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def _select(self, name: str, level: int) -> None:
        self._stage.select(name, level)
        self._begin(self._stage)

    def _begin(self, stage: PatternStage) -> None:
        self._stage, self.game, self.frame = stage, stage.game, 0
        self._words = bytearray()
        self._stages: Checkpoints[PatternStage] = Checkpoints(copy.deepcopy(stage))

    def _advance(self) -> None:
        self._stage.advance(self._words[self.frame])
        self.frame += 1
        if self._stages.wants(self.frame):
            self._stages.keep(self.frame, copy.deepcopy(self._stage))
