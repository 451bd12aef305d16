import pygame

from danmaku_cli import showing


def script_window(monkeypatch, keys):
    """Have the command find a display, and its window these key taps and then the close button."""
    kinds = (pygame.KEYDOWN, pygame.KEYUP)
    codes = [getattr(pygame, f"K_{key.upper()}") for key in keys]
    events = [pygame.event.Event(kind, key=code) for code in codes for kind in kinds]
    monkeypatch.setattr(showing, "has_display", lambda: True)
    monkeypatch.setattr(pygame.event, "get", lambda: [*events, pygame.event.Event(pygame.QUIT)])
