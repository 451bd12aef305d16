import pygame

from danmaku_cli import showing


def script_window(monkeypatch, keys):
    """Have the command find a display, and its window these key taps and then the close button."""
    kinds = (pygame.KEYDOWN, pygame.KEYUP)
    codes = [getattr(pygame, f"K_{key if len(key) == 1 else key.upper()}") for key in keys]
    events = [pygame.event.Event(kind, key=code) for code in codes for kind in kinds]
    monkeypatch.setattr(showing, "has_display", lambda: True)
    monkeypatch.setattr(pygame.event, "get", lambda: [*events, pygame.event.Event(pygame.QUIT)])


def bulletml_ring(count, speed=1):
    """A ring a second, from an emitter that drifts to the right."""
    return f"""<bulletml><action label="top">
    <changeDirection><direction type="absolute">90</direction><term>1</term></changeDirection>
    <changeSpeed><speed>0.1</speed><term>1</term></changeSpeed>
    <repeat><times>{count}</times><action>
    <fire><direction type="sequence">7</direction><speed>{speed}</speed><bullet/></fire>
    </action></repeat><wait>60</wait></action></bulletml>"""
