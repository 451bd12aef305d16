"""The envs' `human` and `rgb_array` render modes."""

import weakref

import pygame

from danmaku_env.core.arrays import Bytes
from danmaku_env.core.lineup import Lineup
from danmaku_env.display.drawing.painter import pixels_of
from danmaku_env.display.drawing.render_state import RenderState
from danmaku_env.display.scenes.choice import render, scene_for
from danmaku_env.display.window.surface import current_window, open_window
from danmaku_env.recording.recorder import player_names

# A process has one window, so the envs that show themselves stand side by side in it.
_sharing: "weakref.WeakKeyDictionary[EnvRenderer, None]" = weakref.WeakKeyDictionary()


class EnvRenderer:
    """Once a person closes the window, `human` envs go on unseen and at full speed."""

    def __init__(self, render_mode: str, fps: float) -> None:
        self._to_window = render_mode == "human"
        self._fps = fps
        self._clock = pygame.time.Clock()
        self._dismissed = False

    def render(self, lineup: Lineup, match: int) -> Bytes | None:
        if self._dismissed:
            return None
        state = RenderState.of(lineup.game, player_names(lineup, "learner"), match)
        if self._to_window:
            self._show(state)
            return None
        return pixels_of(render(state))

    def close(self) -> None:
        if self in _sharing:
            del _sharing[self]
            if not _sharing:
                pygame.display.quit()

    def _show(self, state: RenderState) -> None:
        scene = scene_for(state)
        _sharing[self] = None
        if current_window() is None:
            open_window(scene.size())
        if any(event.type == pygame.QUIT for event in pygame.event.get()):
            for renderer in list(_sharing):
                renderer._dismissed = True
                renderer.close()
            return
        window = current_window()
        assert window is not None
        width = window.get_width() // len(_sharing)
        area = pygame.Rect(list(_sharing).index(self) * width, 0, width, window.get_height())
        scene.draw(window, state, area=area)
        pygame.display.flip()
        self._clock.tick(self._fps)
