"""The programs that a game draws from, as the director's tables."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any

from danmaku_env.barrage.generator.families import FAMILIES
from danmaku_env.barrage.generator.markup import Part, element
from danmaku_env.barrage.generator.shapes import sentry
from danmaku_env.barrage.pattern_files import PatternTexts
from danmaku_env.barrage.state import Family, ParameterRanges
from danmaku_env.bulletml.assembler import assemble
from danmaku_env.bulletml.code import Code
from danmaku_env.bulletml.document import parse_document
from danmaku_env.compiler.records import new_records


def generated_programs(families: Sequence[str]) -> list[tuple[str, Part]]:
    """Each with its family's name, by program."""
    return [("sentry", sentry()), *((name, variant) for name in families for variant in FAMILIES[name])]


@functools.lru_cache(maxsize=8)
def program_tables(families: tuple[str, ...], files: PatternTexts) -> tuple[Any, Any, Code]:
    """The families, ranges and code of a Library."""
    generated = generated_programs(families)
    family_rows, ranges = (
        new_records(Family, len(families)),
        new_records(ParameterRanges, len(generated) + len(files)),
    )
    names = [name for name, _ in generated]
    family_rows[:] = [(names.index(name), names.count(name)) for name in families]
    for row, (_, part) in zip(ranges, generated, strict=False):
        row.count = len(part.ranges)
        row.rows[: row.count] = [dataclasses.astuple(each) for each in part.ranges.values()]
    texts = [*((name, _with_parameters(part)) for name, part in generated), *files]
    return family_rows, ranges, assemble(parse_document(name, text.encode()) for name, text in texts)


def _with_parameters(part: Part) -> str:
    commands = part.commands.format_map({name: f"${index}" for index, name in enumerate(part.ranges, 1)})
    return element("bulletml", element("action", commands, label="top"))
