"""The programs that levels are made of, as the director's tables."""

import dataclasses
import functools

from danmaku_env.barrage.generator.families import FAMILIES
from danmaku_env.barrage.generator.markup import Part, element
from danmaku_env.barrage.generator.shapes import sentry
from danmaku_env.barrage.state import Library, ParameterRanges, Plan
from danmaku_env.bulletml.assembler import assemble
from danmaku_env.bulletml.code import Code
from danmaku_env.bulletml.document import parse_document
from danmaku_env.compiler.records import new_records

PatternTexts = tuple[tuple[str, str], ...]  # names and texts, in the order of the names

# By the name that level files store, in the order of their numbers.
PROGRAMS = {"sentry": sentry()} | {
    f"{family}/{index}": part for family, parts in FAMILIES.items() for index, part in enumerate(parts)
}
PROGRAM_FAMILIES = [name.partition("/")[0] for name in PROGRAMS]
SOURCES = ("sentry", *FAMILIES)  # those before FILE_SOURCE


@functools.lru_cache(maxsize=8)
def library_of(files: PatternTexts = ()) -> Library:
    """Every generated program, and then these files. Its plan is blank."""
    ranges = new_records(ParameterRanges, len(PROGRAMS))
    for row, part, family in zip(ranges, PROGRAMS.values(), PROGRAM_FAMILIES, strict=True):
        row.count, row.source = len(part.ranges), SOURCES.index(family)
        row.rows[: row.count] = [dataclasses.astuple(each) for each in part.ranges.values()]
    code = _assembled(*map(_with_parameters, PROGRAMS.values()), *(text for _, text in files))
    return Library(new_records(Plan, 1), ranges, code)


@functools.lru_cache(maxsize=1024)
def own_code(text: str) -> Code:
    """For a level that has its own BulletML: the sentry's program, and then that."""
    return _assembled(_with_parameters(PROGRAMS["sentry"]), text)


def _assembled(*texts: str) -> Code:
    return assemble(parse_document("BulletML", text.encode()) for text in texts)


def _with_parameters(part: Part) -> str:
    commands = part.commands.format_map({name: f"${index}" for index, name in enumerate(part.ranges, 1)})
    return element("bulletml", element("action", commands, label="top"))
