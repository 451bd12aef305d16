"""The one window that pygame gives a process."""

import os
import sys

import pygame

from danmaku_env.core.errors import DanmakuError
from danmaku_env.display.drawing import sprites
from danmaku_env.display.drawing.palette import PINK

_DISPLAY_VARIABLES = ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")
_UNSEEN_DRIVERS = ("dummy", "offscreen")
_LARGEST_SCALE = 1.5
_DESKTOP_SHARE = 0.85


def has_display() -> bool:
    """Whether a window would be seen by anyone."""
    # Left to search by itself, SDL prints Wayland's complaints on a server.
    if sys.platform == "linux" and not any(map(os.environ.get, _DISPLAY_VARIABLES)):
        return False
    was_open = pygame.display.get_init()
    try:
        pygame.display.init()
    except pygame.error:
        return False
    seen = pygame.display.get_driver() not in _UNSEEN_DRIVERS
    if not was_open:
        pygame.display.quit()  # while it is up, SDL turns SIGTERM into an event that nobody would read
    return seen


def open_window(size: tuple[int, int]) -> pygame.Surface:
    """A resizable window of these proportions, as large as suits the desktop."""
    try:
        pygame.display.init()
        if pygame.display.get_driver() == "x11":
            # Or else SDL sends each picture through OpenGL, which without a GPU costs more than drawing it.
            os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
        desktop = pygame.display.get_desktop_sizes()[0]
        fit = min(_DESKTOP_SHARE * room / side for room, side in zip(desktop, size, strict=True))
        scale = min(fit, _LARGEST_SCALE)
        pygame.display.set_caption("danmaku-env")
        pygame.display.set_icon(pygame.transform.smoothscale(sprites.bubble(PINK), (64, 64)))
        window = pygame.display.set_mode([round(side * scale) for side in size], pygame.RESIZABLE)
        pygame.key.stop_text_input()  # an input method would keep the keys for itself
        return window
    except pygame.error as error:
        raise DanmakuError(f"cannot open a window: {error}") from error


def current_window() -> pygame.Surface | None:
    return pygame.display.get_surface() if pygame.display.get_init() else None
