"""Writing BulletML. A name in braces, such as {count}, is a parameter, which each level draws anew."""

from dataclasses import dataclass, field
from typing import TypeAlias

Value: TypeAlias = str | float
Typed: TypeAlias = tuple[str, Value]  # a type, and an expression


@dataclass(frozen=True)
class ParameterRange:
    """Drawn evenly from `low` to `high`, then multiplied by 1 at rank 0 and by `gain` at rank 1."""

    low: float
    high: float
    gain: float = 1.0
    whole: bool = False
    signed: bool = False  # negative half of the time


def real(low: float, high: float, gain: float = 1.0) -> ParameterRange:
    return ParameterRange(low, high, gain)


def whole(low: float, high: float, gain: float = 1.0) -> ParameterRange:
    return ParameterRange(low, high, gain, whole=True)


def signed(low: float, high: float) -> ParameterRange:
    return ParameterRange(low, high, signed=True)


@dataclass(frozen=True)
class Part:
    """Commands, and the ranges of the parameters in them."""

    commands: str = ""
    ranges: dict[str, ParameterRange] = field(default_factory=dict)


def element(name: str, *content: Value, **attributes: str) -> str:
    written = "".join(f' {key}="{value}"' for key, value in attributes.items())
    return f"<{name}{written}>{''.join(map(str, content))}</{name}>"


def aim(value: Value = 0) -> Typed:
    return "aim", value


def absolute(value: Value) -> Typed:
    return "absolute", value


def relative(value: Value) -> Typed:
    return "relative", value


def sequence(value: Value) -> Typed:
    return "sequence", value


def _typed(name: str, value: Typed | Value) -> str:
    kind, expression = value if isinstance(value, tuple) else absolute(value)
    return element(name, expression, type=kind)


def fire(direction: Typed, speed: Typed | Value, life: str = "") -> str:
    bullet = element("bullet", element("action", life) if life else "")
    return element("fire", _typed("direction", direction), _typed("speed", speed), bullet)


def repeat(times: Value, *commands: str) -> str:
    return element("repeat", element("times", times), element("action", *commands))


def wait(frames: Value) -> str:
    return element("wait", frames)


def turn(direction: Typed, term: Value = 1) -> str:
    return element("changeDirection", _typed("direction", direction), element("term", term))


def change_speed(speed: Typed | Value, term: Value = 1) -> str:
    return element("changeSpeed", _typed("speed", speed), element("term", term))


def accelerate(x: Value, y: Value, term: Value) -> str:
    return element("accel", _typed("horizontal", x), _typed("vertical", y), element("term", term))


VANISH = "<vanish/>"
