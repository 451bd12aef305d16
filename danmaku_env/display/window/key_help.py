"""The text of the help overlay."""

from danmaku_env.display.drawing.scene import KeyHelp, Scene
from danmaku_env.display.playback.pattern_show import PatternShow
from danmaku_env.display.playback.session import Session
from danmaku_env.display.playback.show import Show
from danmaku_env.display.window.status_bar import HelpSection

_SEATS = (
    ("Tab", "hand your seat to its agent, or take it back"),
    ("1  2  3", "the same for that seat"),
)
_EPISODES = (("T  N", "this level or seed again, and the next one"),)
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
    ("E", "the agents' reasoning"),
    ("H or F1,  Esc", "this help;  close"),
)


def help_sections(scene: Scene, show: Show) -> list[HelpSection]:
    seats = _SEATS if len(show.game.seats) > 1 else _SEATS[:1]
    playing: KeyHelp = _PATTERN if isinstance(show, PatternShow) else (*scene.controls, *seats)
    if isinstance(show, Session) and not show.is_replay:
        playing = (*playing, *_EPISODES)
    return [("PLAY", playing), ("TIME", _TIME), ("VIEW", _VIEW)]
