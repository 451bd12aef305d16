"""Turning BulletML documents into the interpreter's tables."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from danmaku_env.bulletml.code import MAX_TOPS, NO_ACTIONS, Code, Command, Mode, Op, Program, Symbol, Token
from danmaku_env.bulletml.document import Document, Element
from danmaku_env.bulletml.expressions import Postfix, parse_expression
from danmaku_env.compiler.records import dtype_of, new_records
from danmaku_env.core.errors import DanmakuError, check_name

_MISSING_PARAMETER: Postfix = [(Symbol.NUMBER, 1.0)]
_ZERO: Postfix = [(Symbol.NUMBER, 0.0)]
_PARAMETER = re.compile(r"\$([1-9])")


@dataclass
class _Command:
    op: int
    first_token: int
    end_token: int
    mode: int = 0
    y_mode: int = 0
    target: int = 0
    parameters: int = 0
    tint: int = 0


def assemble(documents: Iterable[Document]) -> Code:
    commands: list[_Command] = []
    tokens: Postfix = []
    tops = [_Assembler(document, commands, tokens).assemble() for document in documents]
    programs = new_records(Program, len(tops))
    for program, starts in zip(programs, tops, strict=True):
        program.top_count, program.tops[: len(starts)] = len(starts), starts
    tables: list[Any] = [
        np.array([tuple(vars(command).values()) for command in commands], dtype_of(Command)),
        np.array(tokens, dtype_of(Token)),
    ]
    return Code(programs, *tables)


class _Assembler:
    """Appends one document. A labelled element becomes a subroutine, and so do a bullet's actions."""

    def __init__(self, document: Document, commands: list[_Command], tokens: Postfix) -> None:
        self._document, self._commands, self._tokens = document, commands, tokens
        root = document.root
        self._horizontal = root.get("type") == "horizontal"
        self._labels = {
            tag: {each.get("label"): each for each in root.iter(tag) if "label" in each.attrib}
            for tag in ("action", "fire", "bullet")
        }
        self._tints = {bullet: tint for tint, bullet in enumerate(self._labels["bullet"].values(), 1)}
        self._parameter_counts: dict[Element, int] = {}
        # Each is a command whose target is not known yet, what writes that target, and its element.
        self._links: list[tuple[_Command, Callable[[Element], None], Element]] = []

    def assemble(self) -> list[int]:
        """Gives the first command of each top action."""
        root = self._document.root
        tops = [each for each in root.iter("action") if each.get("label", "").startswith("top")]
        if not tops:
            self._document.refuse(
                root, 'no <action> has a label that begins with "top", so nothing would run'
            )
        if len(tops) > MAX_TOPS:
            self._document.refuse(tops[MAX_TOPS], f"more top actions than the limit of {MAX_TOPS}")
        starts = []
        for top in tops:
            starts.append(len(self._commands))
            self._call(Op.CALL, top, self._own_parameters([top]))
            self._add(Op.END)
        # What nothing refers to is assembled too, for its mistakes.
        self._links += [(_Command(Op.CALL, 0, 0), self._subroutine, each) for each in root]
        written: dict[tuple[object, Element], int] = {}
        while self._links:
            command, write, element = self._links.pop()
            if (write, element) not in written:
                written[write, element] = len(self._commands)
                write(element)
            command.target = written[write, element]
        return starts

    def _add(self, op: Op, *operands: Postfix, **fields: int) -> _Command:
        first = len(self._tokens)
        self._tokens += [token for operand in operands for token in operand]
        self._commands.append(_Command(op, first, len(self._tokens), **fields))
        return self._commands[-1]

    def _value(self, element: Element) -> Postfix:
        try:
            return parse_expression(element.text)
        except DanmakuError as error:
            self._document.refuse(element, f"<{element.tag}> has a {error}")

    def _parameter_count(self, element: Element) -> int:
        """A call passes just as many as its subroutine reads."""
        if element not in self._parameter_counts:
            read = _PARAMETER.findall(" ".join(element.itertext()))
            self._parameter_counts[element] = int(max(read, default=0))
        return self._parameter_counts[element]

    def _own_parameters(self, readers: list[Element]) -> list[Postfix]:
        count = max(map(self._parameter_count, readers), default=0)
        return [[(Symbol.PARAMETER, index + 1.0)] for index in range(count)]

    def _call(self, op: Op, callee: Element, arguments: list[Postfix], ending: int = 0) -> None:
        count = self._parameter_count(callee)
        passed = (arguments + [_MISSING_PARAMETER] * count)[:count]
        self._links.append((self._add(op, *passed, parameters=ending), self._subroutine, callee))

    def _refer(self, reference: Element, op: Op = Op.CALL, ending: int = 0) -> None:
        tag = reference.tag.removesuffix("Ref")
        labels = self._labels[tag]
        try:
            if "label" not in reference.attrib:
                raise DanmakuError(f"<{reference.tag}> needs a label")
            if not labels:
                raise DanmakuError(
                    f"unknown {tag} label {reference.get('label')[:80]!r}; no {tag} has a label"
                )
            label = reference.get("label")
            callee = labels[label if label in labels else check_name(f"{tag} label", label, labels)]
        except DanmakuError as error:
            self._document.refuse(reference, error)
        self._call(op, callee, [self._value(parameter) for parameter in reference], ending)

    def _subroutine(self, element: Element) -> None:
        count = self._parameter_count(element)
        if element.tag == "action" and len(element) and element[-1].tag == "actionRef":
            for child in element[:-1]:
                self._write(child)
            self._refer(element[-1], Op.TAIL_CALL, count)
        else:
            self._write(element)
            self._add(Op.RETURN, parameters=count)

    def _life(self, bullet: Element) -> None:
        for index, action in enumerate(_actions_of(bullet)):
            if index:
                self._add(Op.NEXT_ACTION)
            self._write(action)
        self._add(Op.END)

    def _write(self, element: Element) -> None:
        match element.tag:
            case "action":
                for child in element:
                    self._write(child)
                if not len(element):
                    self._add(Op.WAIT, _ZERO)
            case "actionRef" | "fireRef" | "bulletRef":
                self._refer(element)
            case "fire":
                self._set_course(element)
                self._write(next(element.iterchildren("bullet", "bulletRef")))
            case "bullet":
                self._bullet(element)
            case "repeat":
                self._add(Op.REPEAT, self._value(element.find("times")))
                body = len(self._commands)
                for child in element:
                    self._write(child)  # <times> writes nothing
                self._add(Op.AGAIN, target=body)
            case "wait":
                self._add(Op.WAIT, self._value(element))
            case "vanish":
                self._add(Op.VANISH)
            case "changeDirection":
                self._direction(Op.CHANGE_DIRECTION, element.find("direction"), self._term(element))
            case "changeSpeed":
                self._speed(Op.CHANGE_SPEED, element.find("speed"), self._term(element))
            case "accel":
                self._accel(element)

    def _term(self, change: Element) -> Postfix:
        return self._value(change.find("term"))

    def _set_course(self, element: Element) -> None:
        for speed in element.iterchildren("speed"):
            self._speed(Op.SPEED, speed)
        for direction in element.iterchildren("direction"):
            self._direction(Op.DIRECTION, direction)

    def _direction(self, op: Op, direction: Element, *before: Postfix) -> None:
        mode, value = _mode(direction, "aim"), self._value(direction)
        if self._horizontal and mode == Mode.ABSOLUTE:
            value += [(Symbol.NUMBER, 90.0), (Symbol.SUBTRACT, 0.0)]
        self._add(op, *before, value, mode=mode)

    def _speed(self, op: Op, speed: Element, *before: Postfix) -> None:
        self._add(op, *before, self._value(speed), mode=_mode(speed))

    def _bullet(self, bullet: Element) -> None:
        self._set_course(bullet)
        actions = _actions_of(bullet)
        fire = self._add(
            Op.FIRE, *self._own_parameters(actions), target=NO_ACTIONS, tint=self._tints.get(bullet, 0)
        )
        if any(action.tag == "actionRef" or len(action) for action in actions):
            self._links.append((fire, self._life, bullet))

    def _accel(self, accel: Element) -> None:
        x, y = accel.find("horizontal"), accel.find("vertical")
        x, y = (y, x) if self._horizontal else (x, y)
        along_x, along_y = (_ZERO if part is None else self._value(part) for part in (x, y))
        sign: Postfix = [(Symbol.NEGATE, 0.0)] if self._horizontal else []
        self._add(Op.ACCELERATE, self._term(accel), along_x, along_y + sign, mode=_mode(x), y_mode=_mode(y))


def _mode(element: Element | None, default: str = "absolute") -> Mode:
    return Mode.ABSENT if element is None else Mode[element.get("type", default).upper()]


def _actions_of(bullet: Element) -> list[Element]:
    """In the order in which libbulletml runs them."""
    return [*bullet.iterchildren("action"), *bullet.iterchildren("actionRef")]
