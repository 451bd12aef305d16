"""The text of the help overlay."""

import re
from collections.abc import Mapping

from danmaku_env.display.drawing.scene import KeyHelp, Scene
from danmaku_env.display.playback.pattern_show import PatternShow
from danmaku_env.display.playback.session import Session
from danmaku_env.display.playback.show import Show
from danmaku_env.display.window.status_bar import HelpSection

_SEATS = (
    ("Tab", "hand your seat to its agent, or take it back"),
    ("1  2  3", "the same for that seat"),
)
_EPISODES = (("T  N,  or F5  F6", "this level or seed again, and the next one"),)
_TWO_PEOPLE = (("with two people", "R, T and N do nothing; Tab, digits and the view's letters need a pause"),)
_PATTERN = (
    ("arrows, Shift", "move the emitter; slowly"),
    ("P  N", "previous and next pattern"),
    ("K  L", "lower and higher level, or rank"),
)
_TIME = (
    ("Space", "pause"),
    ("comma,  period", "one frame back and forward"),
    ("minus,  equals", "slower and faster"),
    ("R or Backspace, held", "rewind"),
    ("Home, End, Page Up, Down", "start, end, ten seconds back and forward"),
    ("click the timeline", "go to that frame"),
)
_VIEW = (
    ("wheel, drag, 0", "zoom, pan, whole view"),
    ("B", "hit boxes (in Pursuit, attack ranges)"),
    ("E  O", "the agents' reasoning, and what a policy observes"),
    ("H or F1,  Esc", "this help;  close"),
)


def help_sections(scene: Scene, show: Show, legends: Mapping[str, str]) -> list[HelpSection]:
    playing = [*_PATTERN] if isinstance(show, PatternShow) else []
    if isinstance(show, Session):
        playing += [*scene.controls, *_SEATS[: len(show.game.seats)]]
    if not isinstance(show, PatternShow) and not show.is_replay:
        playing += _EPISODES + _TWO_PEOPLE * (len(show.people) > 1)
    sections: dict[str, KeyHelp] = {"PLAY": playing, "TIME": _TIME, "VIEW": _VIEW}
    return [
        (heading, [(as_labelled(keys, legends), action) for keys, action in rows])
        for heading, rows in sections.items()
    ]


def as_labelled(text: str, legends: Mapping[str, str]) -> str:
    """With the letters that this keyboard has on the keys that are named."""
    return re.sub(r"\b[A-Z]\b", lambda letter: legends.get(letter[0], letter[0]), text)
