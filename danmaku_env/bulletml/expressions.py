"""Parsing BulletML's arithmetic into postfix tokens."""

import re
import reprlib

from danmaku_env.bulletml.code import LARGEST, MAX_PENDING_VALUES, Symbol
from danmaku_env.core.errors import DanmakuError

Postfix = list[tuple[Symbol, float]]

_WORD = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?|\$\w*|\S", re.ASCII)
_VARIABLES = {"$rank": (Symbol.RANK, 0.0), "$rand": (Symbol.RAND, 0.0)} | {
    f"${index}": (Symbol.PARAMETER, float(index)) for index in range(1, 10)
}
_OPERATORS = {"+": Symbol.ADD, "-": Symbol.SUBTRACT, "*": Symbol.MULTIPLY, "/": Symbol.DIVIDE}
_BINDING = {
    None: 0,
    Symbol.ADD: 1,
    Symbol.SUBTRACT: 1,
    Symbol.MULTIPLY: 2,
    Symbol.DIVIDE: 2,
    Symbol.NEGATE: 3,
}


def parse_expression(text: str) -> Postfix:
    try:
        return _postfix(_WORD.findall(" ".join(text.split())))
    except DanmakuError as error:
        raise DanmakuError(f"bad expression {reprlib.repr(text.strip())}: {error}") from None


def _postfix(words: list[str]) -> Postfix:
    output: Postfix = []
    waiting: list[Symbol | None] = []  # None is an open bracket

    def release(binding: int) -> None:
        while waiting and (symbol := waiting[-1]) is not None and _BINDING[symbol] >= binding:
            if symbol == Symbol.DIVIDE and output[-1] == (Symbol.NUMBER, 0.0):
                raise DanmakuError("it divides by zero")
            output.append((symbol, 0.0))
            waiting.pop()

    wants_value = True
    for word in words:
        if len(waiting) >= MAX_PENDING_VALUES:
            raise DanmakuError(f"it nests deeper than the limit of {MAX_PENDING_VALUES}")
        if wants_value and word in "(-":
            waiting.append(None if word == "(" else Symbol.NEGATE)
        elif wants_value and word != "+":
            output.append(_value(word))
            wants_value = False
        elif word == ")":
            release(1)
            if not waiting:
                raise DanmakuError("a ) closes nothing")
            waiting.pop()
        elif not wants_value:
            if word not in _OPERATORS:
                raise DanmakuError(f"{reprlib.repr(word)} stands where + - * or / should")
            release(_BINDING[_OPERATORS[word]])
            waiting.append(_OPERATORS[word])
            wants_value = True
    if wants_value:
        raise DanmakuError("it ends where a number should stand")
    release(1)
    if waiting:
        raise DanmakuError("a ( is never closed")
    return output


def _value(word: str) -> tuple[Symbol, float]:
    if word in _VARIABLES:
        return _VARIABLES[word]
    try:
        return Symbol.NUMBER, min(float(word), LARGEST)
    except ValueError:
        raise DanmakuError(f"{reprlib.repr(word)} is not a number, $rank, $rand or $1 to $9") from None
