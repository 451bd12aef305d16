"""One pattern alone, for the people who write them."""

import copy
import dataclasses
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

from danmaku_env.core.errors import DanmakuError
from danmaku_env.core.game import Snapshot
from danmaku_env.core.keys import HEADING_X, HEADING_Y, SLOW
from danmaku_env.display.drawing.render_state import Emitter, RenderState
from danmaku_env.display.playback.checkpoints import Checkpoints
from danmaku_env.display.playback.show import Show
from danmaku_env.shooter.kinds import HALF_WIDTH, HEIGHT

if TYPE_CHECKING:
    from danmaku_env.barrage.preview import BulletMLPreview
    from danmaku_env.duel.preview import PatternPreview

# It plays one of a source's patterns. All that changes is in its game, or a plain value.
Preview: TypeAlias = "BulletMLPreview | PatternPreview"

_FAST, _SLOW = 3.0, 1.0  # px a frame at which the arrows move the emitter


class PatternShow(Show):
    """The person's arrows move the emitter. `problem` says why the file's last change was not loaded."""

    _checkpoints: Checkpoints[tuple[Preview, Snapshot]]

    def __init__(self, load: Callable[[str, Any], Preview], source: str, level: float) -> None:
        self.people = {0: 0}
        self.problem = ""
        self._load, self._source = load, source
        self._begin(load(source, level))
        self._stamp = self._file_stamp()

    @property
    def length(self) -> int:
        return len(self._words)

    def step(self, words: Mapping[int, int]) -> None:
        if self.frame < self.length:
            del self._words[self.frame :]
            self._checkpoints.forget_after(self.frame)
        self._words.append(words[0])
        self._advance()

    def seek(self, frame: int) -> None:
        frame = min(max(frame, 0), self.length)
        start, (preview, snapshot) = self._checkpoints.before(frame)
        if not start <= self.frame <= frame:
            self.preview, self.frame = copy.copy(preview), start
            self.game.restore(snapshot)
        while self.frame < frame:
            self._advance()

    def render_states(self) -> list[RenderState]:
        preview = self.preview
        keys = [self._words[self.frame - 1] if self.frame else 0]
        emitter = Emitter(preview.level, preview.x, preview.y)
        return [dataclasses.replace(RenderState.of(self.game, [preview.name]), keys=keys, emitter=emitter)]

    def summary(self) -> str:
        self.seek(self.length)
        preview, dropped = self.preview, self.game.statistics()["dropped"][0]
        what = f"{preview.name} at {preview.level_name} {preview.level:g}"
        line = f"{what}: at most {self._most_bullets} bullets in {self.length} frames"
        return f"{line}; {dropped:,} bullets or commands were dropped" if dropped else line

    def turn_pattern(self, steps: int) -> None:
        names = self.preview.names
        self._select(names[(names.index(self.preview.name) + steps) % len(names)], self.preview.level)

    def turn_level(self, steps: int) -> None:
        self._select(self.preview.name, self.preview.level_after(steps))

    def reload_if_changed(self) -> None:
        """A file that does not load leaves the last good pattern playing."""
        stamp = self._file_stamp()
        if stamp == self._stamp:
            return
        self._stamp = stamp
        try:
            preview: Any = self._load(self._source, self.preview.level)
            if self.preview.name not in preview.names and Path(self._source, self.preview.name).is_file():
                self._load(str(Path(self._source, self.preview.name)), 0)  # raises why it was left out
        except DanmakuError as error:
            self.problem = str(error)
            return
        if self.preview.name in preview.names:
            preview.select(self.preview.name, preview.level)
        self.problem = ""
        self._begin(preview)

    def _file_stamp(self) -> tuple[int, int] | None:
        """Of the source, or in a folder of the file that is shown."""
        source = Path(self._source)
        try:
            status = (source / self.preview.name if source.is_dir() else source).stat()
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size

    def _select(self, name: str, level: Any) -> None:
        self.preview.select(name, level)
        self._begin(self.preview)

    def _begin(self, preview: Preview) -> None:
        self.preview, self.game, self.frame = preview, preview.game, 0
        self._words, self._most_bullets = bytearray(), 0
        self._checkpoints = Checkpoints(self._state())

    def _state(self) -> tuple[Preview, Snapshot]:
        return copy.copy(self.preview), self.game.snapshot()

    def _advance(self) -> None:
        preview, word = self.preview, self._words[self.frame]
        speed = _SLOW if word & SLOW else _FAST
        preview.x = min(max(preview.x + float(HEADING_X[word]) * speed, -HALF_WIDTH), HALF_WIDTH)
        preview.y = min(max(preview.y + float(HEADING_Y[word]) * speed, 0.0), HEIGHT)
        preview.advance()
        self.frame += 1
        view: Any = self.game.view(0)
        self._most_bullets = max(self._most_bullets, int(view.bullets.count[0]))
        if self._checkpoints.wants(self.frame):
            self._checkpoints.keep(self.frame, self._state())
