"""People's keys and clicks, as key words."""

from collections import deque
from typing import Any

import pygame

from danmaku_env.core.keys import BOMB, DOWN, LEFT, RIGHT, SHOT, SLOW, UP

# The first person has a second set of buttons beside the arrows, which leaves the left half to the other.
_LAYOUTS = (
    {
        pygame.K_UP: UP,
        pygame.K_DOWN: DOWN,
        pygame.K_LEFT: LEFT,
        pygame.K_RIGHT: RIGHT,
        pygame.K_z: SHOT,
        pygame.K_x: BOMB,
        pygame.K_LSHIFT: SLOW,
        pygame.K_RCTRL: SHOT,
        pygame.K_RETURN: BOMB,
        pygame.K_RSHIFT: SLOW,
    },
    {
        pygame.K_w: UP,
        pygame.K_s: DOWN,
        pygame.K_a: LEFT,
        pygame.K_d: RIGHT,
        pygame.K_f: SHOT,
        pygame.K_g: BOMB,
        pygame.K_q: SLOW,
    },
)
_TYPE_AHEAD = 4  # key presses that wait for their turn in Pursuit
# By scancode, the keys whose meaning depends on the layout, as a US keyboard has them.
_US_KEYS = {
    **dict(enumerate("abcdefghijklmnopqrstuvwxyz1234567890", pygame.KSCAN_A)),
    **dict(enumerate("-=[]\\#;'`,./", pygame.KSCAN_MINUS)),
}


def key_of(event: pygame.event.Event) -> int:
    """A key counts by its place, so the one beside left Shift is Z under every layout."""
    letter = _US_KEYS.get(getattr(event, "scancode", 0))
    return ord(letter) if letter else int(event.key)


def legends() -> dict[str, str]:
    """For each US letter, what a Latin layout that is in use has in its place."""
    # Indexed by a key, this gives the item at its scancode.
    scancodes: Any = pygame.key.ScancodeWrapper(range(512))  # type: ignore[arg-type]
    places = {scancodes[ord(own)]: own for own in _US_KEYS.values()}
    return {us.upper(): places.get(place, us).upper() for place, us in _US_KEYS.items() if us.isalpha()}


class Person:
    """One person's half of the keyboard."""

    def __init__(self, index: int) -> None:
        self._layout = _LAYOUTS[index]
        self._held: set[int] = set()
        self._presses: deque[int] = deque(maxlen=_TYPE_AHEAD)
        self._destination: tuple[int, int, int] | None = None  # the unit, and the cell that was clicked

    def press(self, key: int, is_repeat: bool) -> None:
        """A held key's repeats do not pile up, or a unit would walk on after it is let go."""
        if key in self._layout and not (is_repeat and self._presses):
            self._held.add(key)
            self._presses.append(self._layout[key])

    def release(self, key: int) -> None:
        self._held.discard(key)

    def forget(self) -> None:
        """Drop the presses and the click that have not been played."""
        self._presses.clear()
        self._destination = None

    def click(self, view: Any, x: int, y: int) -> None:
        """In Pursuit: walk to a lit cell. A click on the unit itself ends its turn."""
        if view.turn[0] == view.seat and view.reachable[0, y, x]:
            self.forget()
            self._destination = int(view.mover[0]), x, y
            if not view.key_towards(0, x, y):
                self._presses.append(0)

    def word(self) -> int:
        """In the shooter: what is held, and what was tapped since the last frame, however briefly."""
        word = 0
        for bit in (*self._presses, *(self._layout[key] for key in self._held)):
            word |= bit
        self.forget()
        return word

    def move(self, view: Any) -> int | None:
        """In Pursuit: the next key word, or None until the person has chosen one."""
        while self._presses:
            self._destination = None
            if (word := self._presses.popleft()) != SLOW:
                return word
        if self._destination is not None:
            unit, x, y = self._destination
            if unit == view.mover[0] and (word := int(view.key_towards(0, x, y))):
                return word
        self._destination = None
        return None
