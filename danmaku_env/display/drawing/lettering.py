"""Text in the font that pygame carries, so that it looks the same everywhere, unless that lacks a letter."""

from functools import lru_cache
from pathlib import Path

import pygame

from danmaku_env.display.drawing.fonts import font_for
from danmaku_env.display.drawing.palette import Colour

_LONGEST = 200  # characters; no line in the picture has room for more
_OVERSAMPLING = 3  # small text drawn directly has uneven gaps between its letters
_SHRUNK = 0.6  # the share of its size down to which a line shrinks to fit
_USUAL_FONT = Path(pygame.__file__).with_name(pygame.font.get_default_font())


@lru_cache(maxsize=64)
def _font(file: Path, pixels: int) -> pygame.font.Font:
    pygame.font.init()
    # Other libraries call pygame.quit() when their envs close, and no font outlives that.
    pygame.register_quit(_font.cache_clear)
    return pygame.font.Font(file, max(1, pixels))


@lru_cache(maxsize=512)
def lettered(text: str, pixels: int, colour: Colour, room: int) -> pygame.Surface:
    """One line, which is made smaller if it is wider than `room` pixels, and at last loses its middle."""
    if len(text) > _LONGEST:
        text = text[: _LONGEST // 2] + text[-_LONGEST // 2 :]
    line = whole = "".join(letter if letter.isprintable() and letter <= "\uffff" else "?" for letter in text)
    font = _font(font_for(whole, _USUAL_FONT), pixels * _OVERSAMPLING)
    kept = len(whole) // 2
    while kept and font.size(line)[0] * _SHRUNK > room * _OVERSAMPLING:
        line = f"{whole[: kept - 1]}…{whole[-kept:]}"
        kept -= 1
    large = font.render(line, True, colour)
    divisor = max(_OVERSAMPLING, large.get_width() / max(room, 1))
    return pygame.transform.smoothscale(large, [max(1, int(side / divisor)) for side in large.get_size()])
