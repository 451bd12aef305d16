"""The interactive window."""

import dataclasses
import math
from collections.abc import Callable
from functools import partial

import pygame

from danmaku_env.display.drawing.painter import Painter
from danmaku_env.display.playback.pattern_show import PatternShow
from danmaku_env.display.playback.session import PEOPLE, Session
from danmaku_env.display.playback.show import Show
from danmaku_env.display.scenes.choice import scene_for
from danmaku_env.display.scenes.pursuit import PursuitScene
from danmaku_env.display.window import status_bar
from danmaku_env.display.window.key_help import help_sections
from danmaku_env.display.window.keyboard import Person
from danmaku_env.display.window.surface import current_window, open_window
from danmaku_env.display.window.transport import Transport

_PICTURES_PER_SECOND = 60
_LONGEST_TICK = 0.1  # seconds; after a stall the game goes on from where it was
_LINGER = 5.0  # seconds that an untouched window stays open after the end
_SKIP = 10.0  # seconds
_ZOOM_STEP = 1.25
_DRAG = 5  # px that a press must move to be a drag, not a click
_KEY_REPEAT = (250, 80)  # ms before the first repeat, and between the others
_PATIENCE = "one moment: an agent compiles on its first use"  # seen only while that holds the window up
_REWIND_KEYS = {pygame.K_r, pygame.K_BACKSPACE}
_REPEATING_KEYS = {pygame.K_COMMA, pygame.K_PERIOD, pygame.K_PAGEUP, pygame.K_PAGEDOWN}


class Viewer:
    """Opens the window when it is made. `run` plays the show in it until it is closed."""

    def __init__(self, show: Show) -> None:
        self.show = show
        self.scene = scene_for(show.render_state())
        self.is_open = True
        self._people = [Person(index) for index in range(len(PEOPLE))]
        self.transport = Transport(show, self._people)
        self._own_seat = next(iter(show.people), 0)
        self._switched_on: set[str] = set()  # of help, hit boxes and reasoning
        self._held: set[int] = set()
        self._pressed_at: tuple[int, int] | None = None  # while the mouse button is down and has not dragged
        self._closes_in: float | None = _LINGER  # None once a person has touched anything
        self._commands = self._bind_keys()
        width, height = self.scene.size()
        self.painter = Painter(open_window((width, height + status_bar.BAR_HEIGHT)))
        pygame.key.set_repeat(*_KEY_REPEAT)
        self._draw(_PATIENCE)

    def run(self) -> None:
        clock = pygame.time.Clock()
        try:
            while self.is_open:
                self.tick(min(clock.tick(_PICTURES_PER_SECOND) / 1000, _LONGEST_TICK))
        finally:
            pygame.display.quit()

    def tick(self, seconds: float) -> None:
        """Take in the waiting events, let this much time pass, and draw."""
        for event in pygame.event.get():
            self._handle(event)
        if not self.is_open:
            return
        show, rewinding = self.show, bool(self._held & _REWIND_KEYS)
        show.explaining = "reasoning" in self._switched_on and not rewinding
        if isinstance(show, PatternShow):
            show.reload_if_changed()
        if rewinding:
            self.transport.rewind(seconds)
        elif "help" not in self._switched_on:
            self.transport.play(seconds)
        if show.ended and self._closes_in is not None:
            self._closes_in -= seconds
            self.is_open = self._closes_in > 0
        self._draw()

    def _bind_keys(self) -> dict[int, Callable[[], object]]:
        show, transport = self.show, self.transport
        commands: dict[int, Callable[[], object]] = {
            pygame.K_ESCAPE: self._escape,
            pygame.K_SPACE: transport.toggle_pause,
            pygame.K_COMMA: partial(transport.single_step, -1),
            pygame.K_PERIOD: partial(transport.single_step, 1),
            pygame.K_HOME: partial(transport.seek, 0),
            pygame.K_END: lambda: transport.seek(show.length),
            pygame.K_PAGEUP: partial(transport.skip, -_SKIP),
            pygame.K_PAGEDOWN: partial(transport.skip, _SKIP),
            pygame.K_0: self.scene.camera.reset,
            pygame.K_b: partial(self._switch, "hit boxes"),
            pygame.K_e: self._switch_reasoning,
        }
        commands |= dict.fromkeys((pygame.K_h, pygame.K_F1), partial(self._switch, "help"))
        commands |= dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), partial(transport.change_speed, -1))
        faster = (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS)
        commands |= dict.fromkeys(faster, partial(transport.change_speed, 1))
        if isinstance(show, Session):
            seats = {pygame.K_TAB: self._own_seat, pygame.K_1: 0, pygame.K_2: 1, pygame.K_3: 2}
            commands |= {key: partial(self._hand_over, show, seat) for key, seat in seats.items()}
            if not show.is_replay:
                commands[pygame.K_t] = partial(self._restart, show, 0)
                commands[pygame.K_n] = partial(self._restart, show, 1)
        if isinstance(show, PatternShow):
            commands[pygame.K_p] = partial(show.turn_pattern, -1)
            commands[pygame.K_n] = partial(show.turn_pattern, 1)
            commands[pygame.K_k] = partial(show.turn_level, -1)
            commands[pygame.K_l] = partial(show.turn_level, 1)
        return commands

    def _handle(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._closes_in = None
        if event.type == pygame.QUIT:
            self.is_open = False
        elif event.type == pygame.KEYDOWN:
            self._press(event.key, getattr(event, "mod", 0))
        elif event.type == pygame.KEYUP:
            self._held.discard(event.key)
            for person in self._people:
                person.release(event.key)
        elif event.type == pygame.MOUSEWHEEL:
            self.scene.camera.zoom_at(self.painter.point(pygame.mouse.get_pos()), _ZOOM_STEP**event.y)
        elif event.type == pygame.MOUSEMOTION and any(event.buttons):
            self._drag(event.pos, event.rel)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._pressed_at = event.pos
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and self._pressed_at:
            self._click(event.pos)

    def _press(self, key: int, modifiers: int) -> None:
        is_repeat = key in self._held
        self._held.add(key)
        if key in self._commands:
            # Alt-Tab is for the desktop.
            if (not is_repeat or key in _REPEATING_KEYS) and not modifiers & pygame.KMOD_LALT:
                self._commands[key]()
            return
        for person in self._people:
            person.press(key, is_repeat)

    def _escape(self) -> None:
        if "help" in self._switched_on:
            self._switch("help")
        else:
            self.is_open = False

    def _switch(self, overlay: str) -> None:
        self._switched_on ^= {overlay}

    def _switch_reasoning(self) -> None:
        self._switch("reasoning")
        self._draw(_PATIENCE)

    def _restart(self, session: Session, seeds_on: int) -> None:
        session.restart(seeds_on)
        self.transport.paused = False
        self.transport.seek(0)

    def _hand_over(self, session: Session, seat: int) -> None:
        if session.hand_over(seat) and seat in session.people:
            self._people[session.people[seat]].forget()

    def _drag(self, pixel: tuple[int, int], motion: tuple[int, int]) -> None:
        if self._pressed_at and math.dist(pixel, self._pressed_at) < _DRAG:
            return
        self._pressed_at = None
        if not self._scrub(pixel):
            self.scene.camera.pan(motion[0] / self.painter.scale, motion[1] / self.painter.scale)

    def _click(self, pixel: tuple[int, int]) -> None:
        self._pressed_at = None
        if self._scrub(pixel) or not isinstance(self.scene, PursuitScene):
            return
        if cell := self.scene.cell_at(self.painter, pixel):
            for seat, person in self.show.people.items():
                self._people[person].click(self.show.game.view(seat), *cell)

    def _scrub(self, pixel: tuple[int, int]) -> bool:
        """If the pixel is on the status bar, go to its frame."""
        width, height = self.painter.surface.get_size()
        on_bar = pixel[1] >= height - status_bar.BAR_HEIGHT * self.painter.scale
        if on_bar:
            self.transport.seek(round(self.show.length * pixel[0] / width))
        return on_bar

    def _draw(self, notice: str = "") -> None:
        window, show = current_window(), self.show
        assert window is not None
        width, height = window.get_size()
        scale = min(width / self.scene.box.width, height / (self.scene.box.height + status_bar.BAR_HEIGHT))
        picture = pygame.Rect(0, 0, width, height - round(status_bar.BAR_HEIGHT * scale))
        state = dataclasses.replace(show.render_state(), hit_boxes="hit boxes" in self._switched_on)
        self.painter = self.scene.draw(window, state, picture)
        status = self._status()._replace(hint=notice) if notice else self._status()
        status_bar.draw_status(Painter(window, scale, 0, picture.bottom), width / scale, status)
        if isinstance(show, PatternShow) and show.problem:
            status_bar.draw_problem(self.painter, self.scene.box, show.problem)
        if "help" in self._switched_on:
            status_bar.draw_help(self.painter, self.scene.box, help_sections(self.scene, show))
        pygame.display.flip()

    def _status(self) -> status_bar.Status:
        show, transport = self.show, self.transport
        state = "paused" if transport.paused else "ended" if show.ended else f"{transport.speed:g}x"
        if self._held & _REWIND_KEYS:
            state = "rewinding"
        if isinstance(show, PatternShow):
            hint = f"N pattern  ·  K L {show.preview.level_name}"
        elif show.ended:
            more = "T again  ·  N next" if pygame.K_t in self._commands else "Esc close"
            hint = f"{more}  ·  {'R rewind' if self._closes_in is None else 'any key to stay'}"
        else:
            hint = f"Tab {'hand over' if self._own_seat in show.people else 'take over'}  ·  E reasoning"
        if isinstance(show, Session) and (best := show.best.summary(show.game)):
            state = f"{state}  ·  {best}"
        progress = show.frame / max(show.length, 1)
        return status_bar.Status(f"frame {show.frame:,}  ·  {state}", f"{hint}  ·  H help", progress)
