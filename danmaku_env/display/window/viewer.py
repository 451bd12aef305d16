"""The interactive window."""

import dataclasses
import math
from collections.abc import Callable
from functools import partial
from typing import Any

import pygame

from danmaku_env.display.drawing.painter import Painter
from danmaku_env.display.drawing.palette import CYAN, RED
from danmaku_env.display.drawing.render_state import PEOPLE
from danmaku_env.display.playback.abreast import Abreast
from danmaku_env.display.playback.pattern_show import PatternShow
from danmaku_env.display.playback.session import Session
from danmaku_env.display.playback.show import Show
from danmaku_env.display.scenes.choice import scene_for
from danmaku_env.display.scenes.pursuit import PursuitScene
from danmaku_env.display.window import status_bar
from danmaku_env.display.window.key_help import as_labelled, help_sections
from danmaku_env.display.window.keyboard import Person, key_of, legends
from danmaku_env.display.window.surface import current_window, open_window
from danmaku_env.display.window.transport import Transport

_PICTURES_PER_SECOND = 60
_LONGEST_TICK = 0.1  # seconds; after a stall the game goes on from where it was
_LINGER = 5.0  # seconds that an untouched window stays open after the end
_INTERLUDE = 2.0  # seconds between the episodes of a run that is training
_AGENTS_TIME = 0.012  # seconds of each picture in which agents play for comparison, while no person does
_SKIP = 10.0  # seconds
_ZOOM_STEP = 1.25
_DRAG = 5  # px that a press must move to be a drag, not a click
_KEY_REPEAT = (250, 80)  # ms before the first repeat, and between the others
_PATIENCE = "one moment: an agent compiles on its first use"  # seen only while that holds the window up
_PROMPT = "Press an arrow or Space to play"
_REWIND_KEYS = {pygame.K_r, pygame.K_BACKSPACE}
# Commands that a second person may press by mistake. They need a pause, or else they do nothing at all.
_NEAR_SECOND_PERSON, _NEVER_WITH_TWO = set(b"\t123behrtn"), set(b"rtn")
_REPEATING_KEYS = {pygame.K_COMMA, pygame.K_PERIOD, pygame.K_PAGEUP, pygame.K_PAGEDOWN}


class Viewer:
    """Opens the window when it is made. `run` plays the show in it until it is closed.

    While `goes_on()`, one episode of an agent follows another.
    """

    def __init__(self, show: Show, goes_on: Callable[[], bool] = bool) -> None:
        self.show, self._goes_on = show, goes_on
        self.scene = scene_for(*show.render_states())
        self.is_open = True
        self._people = [Person(index) for index in range(len(PEOPLE))]
        self.transport = Transport(show, self._people)
        self._own_seat = next(iter(show.people), 0)
        self._switched_on: set[str] = set()  # of help, hit boxes, reasoning and observation
        self._held: set[int] = set()
        self._pressed_at: tuple[int, int] | None = None  # while the mouse button is down and has not dragged
        self._stays_open = bool(show.people) and isinstance(show, Session)  # and once anything is touched
        self._since_end = 0.0  # seconds
        self._commands = self._bind_keys()
        width, height = self.scene.size()
        self.painter = Painter(open_window((width, height + status_bar.BAR_HEIGHT)))
        pygame.key.set_repeat(*_KEY_REPEAT)
        self._legends = legends()
        self._draw(_PATIENCE)
        if isinstance(show, Session) and show.people:
            show.warm_up()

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
        show, transport, rewinding = self.show, self.transport, bool(self._held & _REWIND_KEYS)
        show.explaining = "reasoning" in self._switched_on and not rewinding
        show.observing = "observation" in self._switched_on and not rewinding
        if isinstance(show, PatternShow):
            show.reload_if_changed()
            transport.go()
        if rewinding:
            transport.rewind(seconds)
        elif "help" in self._switched_on:
            transport.stand_still()
        else:
            transport.play(seconds)
        if isinstance(show, Session) and show.comparison and (show.ended or transport.is_waiting):
            show.comparison.play_agents([int(show.game.seeds[0])], _AGENTS_TIME)
        self._since_end = self._since_end + seconds if show.ended and not transport.paused else 0.0
        self._go_on_or_close()
        self._draw()

    def _go_on_or_close(self) -> None:
        if self._since_end > _INTERLUDE and not self.show.people and self._goes_on():
            self._commands[pygame.K_n]()
        elif self._since_end > _LINGER and not self._stays_open:
            self.is_open = False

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
            pygame.K_e: partial(self._switch, "reasoning"),
            pygame.K_o: partial(self._switch, "observation"),
        }
        commands |= dict.fromkeys((pygame.K_h, pygame.K_F1), partial(self._switch, "help"))
        commands |= dict.fromkeys((pygame.K_MINUS, pygame.K_KP_MINUS), partial(transport.change_speed, -1))
        faster = (pygame.K_EQUALS, pygame.K_PLUS, pygame.K_KP_PLUS)
        commands |= dict.fromkeys(faster, partial(transport.change_speed, 1))
        if isinstance(show, Session):
            seats = {pygame.K_TAB: self._own_seat, pygame.K_1: 0, pygame.K_2: 1, pygame.K_3: 2}
            commands |= {key: partial(self._hand_over, show, seat) for key, seat in seats.items()}
        if isinstance(show, Session | Abreast) and not show.is_replay:
            commands |= dict.fromkeys((pygame.K_t, pygame.K_F5), partial(self._restart, show, 0))
            commands |= dict.fromkeys((pygame.K_n, pygame.K_F6), partial(self._restart, show, 1))
        if isinstance(show, PatternShow):
            commands[pygame.K_p] = partial(show.turn_pattern, -1)
            commands[pygame.K_n] = partial(show.turn_pattern, 1)
            commands[pygame.K_k] = partial(show.turn_level, -1)
            commands[pygame.K_l] = partial(show.turn_level, 1)
        return commands

    def _handle(self, event: pygame.event.Event) -> None:
        if event.type in (pygame.KEYDOWN, pygame.MOUSEBUTTONDOWN):
            self._stays_open = True
        if event.type == pygame.QUIT:
            self.is_open = False
        elif event.type == pygame.KEYDOWN:
            self._press(key_of(event), getattr(event, "mod", 0))
        elif event.type == pygame.KEYUP:
            self._held.discard(key_of(event))
            for person in self._people:
                person.release(key_of(event))
        elif event.type == pygame.KEYMAPCHANGED:
            self._legends = legends()
        elif event.type == pygame.MOUSEWHEEL:
            (x, y), tile = self.painter.point(pygame.mouse.get_pos()), self.scene.box
            self.scene.camera.zoom_at((x % tile.width, y % tile.height), _ZOOM_STEP**event.y)
        elif event.type == pygame.MOUSEMOTION and any(event.buttons):
            self._drag(event.pos, event.rel)
        elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
            self._pressed_at = event.pos
        elif event.type == pygame.MOUSEBUTTONUP and event.button == pygame.BUTTON_LEFT and self._pressed_at:
            self._click(event.pos)

    def _press(self, key: int, modifiers: int) -> None:
        ignored = _NEVER_WITH_TWO if self.transport.paused else _NEAR_SECOND_PERSON
        if len(self.show.people) > 1 and key in ignored:
            return
        is_repeat = key in self._held
        self._held.add(key)
        is_ours = not modifiers & pygame.KMOD_LALT  # Alt-Tab is for the desktop
        if key in self._commands:
            if is_ours and (not is_repeat or key in _REPEATING_KEYS):
                self._commands[key]()
            return
        if is_ours and not is_repeat and key not in _REWIND_KEYS:
            self.transport.go()
        for person in self._people:
            person.press(key, is_repeat)

    def _escape(self) -> None:
        if "help" in self._switched_on:
            self._switch("help")
        else:
            self.is_open = False

    def _switch(self, overlay: str) -> None:
        self._switched_on ^= {overlay}
        self._draw(_PATIENCE)

    def _restart(self, show: Session | Abreast, seeds_on: int) -> None:
        show.restart(seeds_on)
        self.transport.paused, self._since_end = False, 0.0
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
            self.transport.go()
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
        whole = self.scene.whole
        scale = min(width / whole.width, height / (whole.height + status_bar.BAR_HEIGHT))
        picture = pygame.Rect(0, 0, width, height - round(status_bar.BAR_HEIGHT * scale))
        added: dict[str, Any] = {"hit_boxes": "hit boxes" in self._switched_on, "legends": self._legends}
        states = [dataclasses.replace(state, **added) for state in show.render_states()]
        self.painter = self.scene.draw(window, *states, area=picture)
        bar, hint = Painter(window, scale, 0, picture.bottom), notice or "  ·  ".join(self._hints())
        progress = show.frame / max(show.length, 1)
        status_bar.draw_status(bar, width / scale, self._state(), as_labelled(hint, self._legends), progress)
        if isinstance(show, PatternShow) and show.problem:
            status_bar.draw_notice(self.painter, whole, show.problem, RED)
        elif self.transport.is_waiting and not notice:
            status_bar.draw_notice(self.painter, self.scene.camera.arena, _PROMPT, CYAN)
        if "help" in self._switched_on:
            status_bar.draw_help(self.painter, whole, help_sections(self.scene, show, self._legends))
        pygame.display.flip()

    def _state(self) -> str:
        show, transport = self.show, self.transport
        state = "paused" if transport.paused else "ended" if show.ended else f"{transport.speed:g}x"
        if self._held & _REWIND_KEYS:
            state = "rewinding"
        if isinstance(show, Session) and show.comparison and (best := show.comparison.best()):
            state = f"{state}  ·  {best}"
        return f"frame {show.frame:,}  ·  {state}"

    def _hints(self) -> list[str]:
        show = self.show
        if isinstance(show, PatternShow):
            return ["N pattern", f"K L {show.preview.level_name}", "H help"]
        if len(show.people) > 1:
            return ["F5 again", "F6 next"] * (not show.is_replay) + ["Backspace rewind", "F1 help"]
        if show.ended:
            more = ["Esc close"] if show.is_replay else ["T again", "N next"]
            return [*more, "R rewind" if self._stays_open else "any key to stay", "H help"]
        seat = [f"Tab {'hand over' if self._own_seat in show.people else 'take over'}"]
        return [*seat * isinstance(show, Session), "E reasoning", "O observation", "H help"]
