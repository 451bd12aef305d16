"""How an emitter fires. Each shape takes the commands that its bullets go on to run.

Speeds and distances are in BulletML's units, of which the field is 115 wide. A shape fires for
ATTACK_FRAMES at most, and has a `count` and a `period`, by which it is thinned for bullets that multiply.
"""

from danmaku_env.barrage.generator.markup import (
    Part,
    Typed,
    Value,
    absolute,
    aim,
    change_speed,
    fire,
    real,
    repeat,
    sequence,
    signed,
    turn,
    wait,
    whole,
)
from danmaku_env.barrage.state import ATTACK_FRAMES

_FIRING_FRAMES = ATTACK_FRAMES - 2  # a moving emitter takes a frame to set off
_SPEED = real(0.4, 1.3, 1.4)
_FAST = real(0.6, 1.9, 1.4)


def _volleys(*commands: str, busy: Value = 0, share: int = 1) -> str:
    """`busy` is how long the commands themselves wait."""
    return repeat(f"{_FIRING_FRAMES // share}/({{period}}+{busy})", *commands, wait("{period}"))


def _row(first: Typed, step: Value, life: str, speed: Typed | Value = "{speed}") -> str:
    """`count` bullets, `step` degrees apart, at one speed."""
    return fire(first, speed, life) + repeat("{count}-1", fire(sequence(step), sequence(0), life))


def _circle(turned: str, life: str) -> str:
    return _row(sequence(f"360/{{count}}+{turned}"), "360/{count}", life)


def ring(life: str) -> Part:
    ranges = {"count": whole(12, 28, 2), "period": whole(18, 44, 0.6), "spin": signed(2, 14), "speed": _SPEED}
    return Part(_volleys(_circle("{spin}", life)), ranges)


def layered_ring(life: str) -> Part:
    """Rings within rings, all at once."""
    layer = _row(sequence("360/{count}+{spin}"), "360/{count}", life, sequence("{step}"))
    ranges = {"count": whole(10, 20, 2), "period": whole(45, 80, 0.7), "spin": signed(0, 9), "speed": _SPEED}
    ranges |= {"layers": whole(1, 4), "step": real(0.1, 0.3)}
    return Part(_volleys(_row(aim(), "360/{count}", life), repeat("{layers}", layer)), ranges)


def spiral(life: str) -> Part:
    ranges = {"count": whole(2, 6, 1.7), "period": whole(4, 9, 0.6), "spin": signed(4, 19), "speed": _SPEED}
    return Part(_volleys(_circle("{spin}", life)), ranges)


def swinging_spiral(life: str) -> Part:
    """It changes its sense every second or so."""
    there, back = (_volleys(_circle(f"{sign}{{spin}}", life), share=4) for sign in "+-")
    return Part(
        repeat(2, there, back), spiral(life).ranges | {"count": whole(4, 8, 1.6), "spin": signed(2, 7)}
    )


def fan(life: str) -> Part:
    ranges = {"count": whole(4, 10, 2), "period": whole(14, 36, 0.6), "gap": real(4, 16, 0.7), "speed": _FAST}
    return Part(_volleys(_row(aim("-{gap}*({count}-1)/2"), "{gap}", life)), ranges)


def volley_fan(life: str) -> Part:
    """It aims once, and fires several times while it drifts round."""
    again = wait(4) + _row(sequence("{spin}-{gap}*({count}-1)"), "{gap}", life)
    ranges = {
        "count": whole(3, 7, 1.8),
        "period": whole(20, 44, 0.6),
        "gap": real(8, 24, 0.7),
        "speed": _FAST,
    }
    ranges |= {"shots": whole(2, 6), "spin": signed(0, 3)}
    first = _row(aim("-{gap}*({count}-1)/2"), "{gap}", life)
    return Part(_volleys(first, repeat("{shots}", again), busy="4*{shots}"), ranges)


def rain(life: str) -> Part:
    drop = fire(absolute("180+($rand*2-1)*{spread}"), "{speed}*(0.7+$rand*0.6)", life)
    ranges = {
        "count": whole(2, 4, 1.7),
        "period": whole(5, 10, 0.6),
        "spread": real(35, 110),
        "speed": _SPEED,
    }
    return Part(_volleys(repeat("{count}", drop)), ranges)


def shotgun(life: str) -> Part:
    pellet = fire(aim("($rand*2-1)*{spread}"), "{speed}*(0.5+$rand)", life)
    ranges = {"count": whole(8, 22, 2), "period": whole(30, 60, 0.65), "spread": real(10, 50), "speed": _FAST}
    return Part(_volleys(repeat("{count}", pellet)), ranges)


def whip(life: str) -> Part:
    """Lines of bullets, each faster than the one before."""
    lash = _row(sequence("-{gap}*({count}-1)"), "{gap}", life, sequence("{step}"))
    ranges = {
        "count": whole(2, 5, 1.8),
        "period": whole(30, 60, 0.6),
        "gap": real(8, 30, 0.7),
        "speed": _SPEED,
    }
    ranges |= {"shots": whole(4, 9), "step": real(0.1, 0.32)}
    first = _row(aim("-{gap}*({count}-1)/2"), "{gap}", life)
    return Part(_volleys(first, repeat("{shots}", wait(1), lash), busy="{shots}"), ranges)


def hose(life: str) -> Part:
    """Jets that follow the player."""
    ranges = {"count": whole(2, 4, 1.7), "period": whole(4, 9, 0.7), "gap": real(14, 40), "speed": _FAST}
    ranges |= {"spread": real(0, 8)}
    return Part(_volleys(_row(aim("($rand*2-1)*{spread}-{gap}*({count}-1)/2"), "{gap}", life)), ranges)


def curtain(life: str) -> Part:
    """A row that spreads out sideways for 30 frames and then falls, with a gap near the emitter."""
    fall = wait(29) + turn(absolute(180)) + change_speed("{speed}") + life
    brick = fire(absolute(90), sequence("{spacing}/30"), fall)
    left = fire(absolute(90), "-3.3+$rand*0.3", fall) + repeat("(71+$rand*22)/{spacing}", brick)
    right = fire(absolute(90), sequence("{opening}/30"), fall) + repeat("100/{spacing}", brick)
    ranges = {"speed": real(0.45, 0.85, 1.4), "spacing": real(6.5, 10, 0.85), "opening": real(18, 28, 0.8)}
    return Part(_volleys(left, right), ranges | {"period": whole(40, 70, 0.7)})


def arc(life: str) -> Part:
    """A close-set arc, with a gap to one side of the player."""
    left = _row(aim("($rand*2-1)*14-{gap}*({count}-1)-{opening}/2"), "{gap}", life)
    ranges = {"count": whole(7, 13, 1.4), "period": whole(40, 70, 0.7), "gap": real(3, 4.5, 0.8)}
    ranges |= {"opening": real(10, 16, 0.8), "speed": _SPEED}
    return Part(_volleys(left, _row(sequence("{opening}"), "{gap}", life)), ranges)


def sentry() -> Part:
    """One aimed shot a second, so that no place is safe to stand in."""
    return Part(repeat(4, fire(aim(), "{speed}"), wait(60)), {"speed": real(1.5, 1.5, 1.5)})
