"""Finding a font that can write a text, for the window and for charts. It needs no display."""

import logging
from functools import cache, lru_cache
from pathlib import Path

import pygame.font
import pygame.freetype

_LATIN = "Aa0"  # a line is written in one font, so that font needs these too
_lacking: list[str] = []  # the letters that the one warning named


def font_for(text: str, usual: Path) -> Path:
    """The font file `usual` if it has all the letters of `text`, or else the installed one that has the most.

    Warns, once a process, if some letter is in none.
    """
    letters = "".join(dict.fromkeys(each for each in text if not each.isascii() and each.isprintable()))
    return _best_font(letters, usual) if letters else usual


@lru_cache(maxsize=256)
def _best_font(letters: str, usual: Path) -> Path:
    best, missing = usual, _missing(letters, usual)
    for font in _installed_fonts() if missing else ():
        if len(fewer := _missing(_LATIN + letters, font)) < len(missing):
            best, missing = font, fewer
        if not missing:
            break
    if missing and not _lacking:
        _lacking.append(missing)
        message = "No installed font can draw %s, so boxes are shown; install one, such as Noto Sans CJK"
        logging.getLogger(__name__).warning(message, missing[:20])
    return best


def _missing(letters: str, font: Path) -> str:
    pygame.freetype.init()
    try:
        face = pygame.freetype.Font(font, 12)
        metrics = face.get_metrics(letters) if face.scalable else [None] * len(letters)
    except (OSError, pygame.error):
        return letters
    return "".join(letter for letter, found in zip(letters, metrics, strict=True) if found is None)


@cache
def _installed_fonts() -> list[Path]:
    """Sans-serif ones first, to match the rest of a picture. Last Resort has a box for every letter."""
    names = [name for name in pygame.font.get_fonts() if "lastresort" not in name]
    names.sort(key=lambda name: ("sans" not in name and "gothic" not in name, "mono" in name, name))
    return [Path(file) for file in dict.fromkeys(map(pygame.font.match_font, names)) if file]
