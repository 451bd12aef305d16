"""The text of the help overlay."""

from danmaku_env.display.window.status_bar import HelpSection

_SHOOTER = (
    ("arrows, Shift", "move; move slowly and activate spirits"),
    ("Z or right Ctrl", "tap to shoot, hold to charge"),
    ("X or Enter", "bomb"),
    ("W A S D,  F,  G,  Q", "a second person: move, shoot, bomb, slow"),
)
_PURSUIT = (
    ("arrows, or click a lit cell", "move"),
    ("Z", "strike the weakest prey in range"),
    ("X, or click your unit", "end the turn"),
    ("W A S D,  F,  G", "a second person: move, strike, end the turn"),
)
_SEATS = (
    ("Tab", "hand your seat to its agent, or take it back"),
    ("1  2  3", "the same for that seat"),
)
_PATTERN = (
    ("arrows, Shift", "move the emitter; slowly"),
    ("P  N", "previous and next pattern"),
    ("K  L", "lower and higher level"),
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


def help_sections(kind: str) -> list[HelpSection]:
    """`kind` is a game's name, or `pattern`."""
    playing = _PATTERN if kind == "pattern" else (*(_PURSUIT if kind == "pursuit" else _SHOOTER), *_SEATS)
    return [("PLAY", playing), ("TIME", _TIME), ("VIEW", _VIEW)]
