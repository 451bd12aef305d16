"""A level as a value: all that decides one episode, apart from the player's keys."""

import dataclasses
import functools
import hashlib
import json
import operator
import os
import pkgutil
import reprlib
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

from danmaku_env.barrage import export
from danmaku_env.barrage.attacks import (
    BULLETML,
    Attack,
    Emitters,
    Numbers,
    check_list,
    drawn_script,
    emitters_of,
    families_in,
    has_generated_shape,
    mutated_script,
    rows_of,
    script_of,
)
from danmaku_env.barrage.generator.families import FAMILY_SETS
from danmaku_env.barrage.pattern_files import playable_text
from danmaku_env.barrage.plans import check_families, check_pressure, entry_frames_for, level_head, unpacked
from danmaku_env.barrage.state import (
    EPISODE_FRAMES,
    MAX_FRAMES,
    SCRIPT_ATTACKS,
    SCRIPT_EMITTERS,
    SENTRY_PROGRAM,
)
from danmaku_env.bulletml.document import SIZE_LIMIT, SUFFIXES, as_content, is_bulletml
from danmaku_env.core.errors import DanmakuError, check_integer, check_name, check_number, printable
from danmaku_env.core.files import check_output, read_bytes, replacing
from danmaku_env.core.streams import MAX_SEED
from danmaku_env.shooter.kinds import DIFFICULTIES

FORMAT = 1
MAX_BYTES = 4 * SIZE_LIMIT
SPLIT_NAMES = {"train": "training", "test": "test"}
_KIND = "danmaku-level"
_ALL_ENTER = "all_enter"  # marks a level of which older versions would have left emitters out


class _ReadFromScript:
    """Most levels are only played, so their Attack objects are made when first asked for."""

    def __get__(self, level: "Level | None", owner: type) -> Any:
        if level is None:
            return None  # the field's default
        script = level._script or level._drawn_script()
        return vars(level).setdefault("emitters", emitters_of(script, level.bulletml is not None))


class _Itself:
    """Through this, `dataclasses.replace` hands the old level to the new one."""

    def __get__(self, level: "Level | None", owner: type) -> Any:
        return level


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Level:
    """One episode of Barrage. Edit it with `dataclasses.replace` or `with_attack`, which give a new level."""

    # For each emitter, the attacks that it fires in turn. If left out, the generator draws them.
    emitters: Emitters = _ReadFromScript()  # type: ignore[assignment]
    pressure: float = 1.0  # from -1 to 5; a difficulty's name stands for 0, 1, 2 or 3
    number: int = 0  # with the split, it seeds the generator and BulletML's $rand
    split: str = "train"
    families: tuple[str, ...] = FAMILY_SETS["train"]  # to draw from, and any others that its attacks have
    rank: float | None = None  # a constant one, in place of the pressure's rising rank
    entry_frames: tuple[int, ...] | None = None  # of the first emitters, in place of the pressure's
    bulletml: str | None = None  # the text that the program "bulletml" runs
    name: str = ""
    _old: dataclasses.InitVar["Level | None"] = _Itself()
    if TYPE_CHECKING:
        _script: bytes = dataclasses.field(init=False)  # the attacks; empty if the generator draws just those

    def __post_init__(self, _old: "Level | None") -> None:
        fields = vars(self)
        emitters = fields.pop("emitters")
        if not isinstance(self.name, str) or not isinstance(self.bulletml, str | None):
            raise DanmakuError("a level's name and bulletml must be text")
        fields["pressure"], fields["families"] = check_pressure(self.pressure), check_families(self.families)
        fields["number"] = check_integer("the level", self.number, 0, MAX_SEED - 1)
        check_name("split", self.split, SPLIT_NAMES)
        if _old is not None and emitters is _old.emitters:
            emitters = self._kept_from(_old)
        if self.rank is not None:
            fields["rank"] = check_number("rank", self.rank, 0, 1)
        if self.bulletml is not None:
            fields["bulletml"] = playable_text(self.name or BULLETML, as_content(self.bulletml))
            emitters = [[Attack(BULLETML)]] if emitters is None else emitters
        script = b"" if emitters is None else script_of(emitters, self.bulletml is not None)
        if script and self.bulletml is None:
            fields["families"] = check_families({*self.families, *families_in(script)})
        # Attacks that are just what the generator draws are left to it, so that they go on past frame 1,200.
        fields["_script"] = b"" if script and script == self._drawn_script() else script
        if self.entry_frames is not None:
            frames = check_list("entry_frames", self.entry_frames, len(self.emitters))
            fields["entry_frames"] = tuple(
                check_integer("an entry frame", each, 0, MAX_FRAMES) for each in frames
            )
            if list(frames) != sorted(frames):
                raise DanmakuError(f"entry_frames must be in rising order, not {frames}")

    def _kept_from(self, old: "Level") -> Emitters | None:
        """The generator draws its attacks again. Edited ones stay, and may not pass for another level's."""
        if not old._script:
            return None
        fixed = ("number", "split") if has_generated_shape(old._script) else ()
        changed = [name for name in fixed if getattr(self, name) != getattr(old, name)]
        if old.bulletml is None and not families_in(old._script) <= {*self.families}:
            changed.append("families")
        if changed:
            raise DanmakuError(
                f"the attacks of {old.title} would stay as they are, so its {changed[0]} cannot change; "
                "generate the level that you want, and edit that"
            )
        return old.emitters

    @classmethod
    def generate(
        cls, number: int, difficulty: str | float = "normal", split: str = "train", families: Any = "train"
    ) -> "Level":
        """The level of this number in an env with these keywords. `difficulty` may also be a pressure."""
        return cls(number=number, pressure=check_pressure(difficulty), split=split, families=families)

    @classmethod
    def from_bulletml(cls, path: str | os.PathLike[str], rank: float = 0.5) -> "Level":
        """What `danmaku watch --pattern` shows: one emitter that runs the file again and again."""
        text = playable_text(str(path), read_bytes(path, SIZE_LIMIT), warn=True)
        return cls(bulletml=text, name=Path(path).name, rank=rank)

    def mutated(self, seed: int) -> "Level":
        """This level with one attack changed. The same seed gives the same change."""
        seed = (check_integer("the seed", seed, 0, 2**64 - 1) ^ self.id) & MAX_SEED
        plans = unpacked(self.packed_plan, self.number)
        child = object.__new__(type(self))  # all but its script has been checked
        vars(child).update(self._header(), _script=mutated_script(self._script, plans, seed))
        return child

    def with_attack(self, emitter: int, attack: int, **changes: Any) -> "Level":
        """With `emitters[emitter][attack]` changed. A keyword is one of its fields or of its numbers."""
        emitters = [list(attacks) for attacks in self.emitters]
        attacks = emitters[check_integer("the emitter", emitter, 0, len(emitters) - 1)]
        old = attacks[check_integer("the attack", attack, 0, len(attacks) - 1)]
        fields = {name: changes.pop(name) for name in vars(old) if name in changes}
        numbers = fields.pop(
            "numbers", old.numbers if fields.get("program", old.program) == old.program else {}
        )
        attacks[attack] = dataclasses.replace(old, **fields, numbers={**numbers, **changes})
        return dataclasses.replace(self, emitters=tuple(map(tuple, emitters)))

    @functools.cached_property
    def id(self) -> int:
        """A positive 63-bit digest of the whole level, which `info["level_id"]` repeats."""
        return digest_of(repr(_header_values(vars(self))).encode() + self._script)

    @property
    def title(self) -> str:
        if self.name or self.bulletml:
            return (self.name or BULLETML) + ("" if self.rank is None else f" at rank {self.rank:g}")
        pressure = dict(enumerate(DIFFICULTIES)).get(self.pressure, f"pressure {self.pressure:g}")  # type: ignore[call-overload]
        if self._script and not has_generated_shape(self._script):
            return f"a hand-built level on {pressure}"
        return f"{'edited ' * bool(self._script)}{SPLIT_NAMES[self.split]} level {self.number} on {pressure}"

    def save(self, path: str | os.PathLike[str], overwrite: bool = False) -> None:
        """Write JSON, or with the suffix .xml BulletML that other programs can play. `load` reads both."""
        check_output(path, ".json", *SUFFIXES, overwrite=overwrite)
        text = json.dumps(self.as_dict(all_attacks=True), indent=1) + "\n"
        with replacing(path) as draft:
            draft.write_bytes(self.as_bulletml() if is_bulletml(path) else text.encode())

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Level":
        """Read what `save` wrote. BulletML from elsewhere, or edited since, is read as by `from_bulletml`."""
        content = read_bytes(path, MAX_BYTES)
        first = content.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n")[:1]  # past any byte order mark
        is_xml = first == b"<" or (first != b"{" and is_bulletml(path))
        document = export.note_in(str(path), content) if is_xml else content
        if document is None:
            return cls.from_bulletml(path)
        try:
            return cls.from_dict(json.loads(document, object_pairs_hook=_without_repeats))
        except DanmakuError as error:
            raise DanmakuError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise DanmakuError(f"{path}: not a level, since it is not valid JSON: {error}") from None

    def as_bulletml(self, frames: int = EPISODE_FRAMES) -> bytes:
        text = self.bulletml or export.as_one_file(unpacked(self.packed_plan, self.number), frames)
        return export.with_note(text, json.dumps(self.as_dict()))

    def as_dict(self, all_attacks: bool = False) -> dict[str, Any]:
        """Fit for JSON. Attacks that the generator would draw are left out unless they are asked for."""
        header = {
            name: list(each) if isinstance(each, tuple) else each for name, each in self._header().items()
        }
        document = {"kind": _KIND, "format": FORMAT, **header}
        if self._script or all_attacks:
            document["emitters"] = [
                [vars(attack) | {"numbers": dict(attack.numbers)} for attack in attacks]
                for attacks in self.emitters
            ]
        if not all_attacks and self._entry_frames() != self._entry_frames(all_enter=False):
            document[_ALL_ENTER] = True
        return document

    @classmethod
    def from_dict(cls, document: object, played_before: bool = False) -> "Level":
        """A level that was `played_before`, as in a recording, plays as it did, with any faults it had."""
        if not isinstance(document, Mapping) or document.get("kind") != _KIND:
            raise DanmakuError(f'not a level, which would have "kind": "{_KIND}"')
        version = check_integer("format", document.get("format"), 1, 2**31)
        if version > FORMAT:
            raise DanmakuError(f"level format {version} is newer than format {FORMAT}; upgrade danmaku-env")
        others = ("kind", "format", _ALL_ENTER)
        fields = _fields_of(cls, {key: document[key] for key in document if key not in others})
        if fields.get("emitters") is not None:
            emitters = check_list("emitters", fields["emitters"], SCRIPT_EMITTERS)
            fields["emitters"] = [_attacks_from(*each, played_before) for each in enumerate(emitters)]
        level = cls(**fields)
        if played_before and _ALL_ENTER not in document:
            fewer = level._entry_frames(all_enter=False)
            return level if fewer == level._entry_frames() else dataclasses.replace(level, entry_frames=fewer)
        return level

    @functools.cached_property
    def packed_plan(self) -> bytes:
        """For the director, which is told the number apart."""
        options = (self.rank, self._entry_frames(), self.bulletml is not None, rows_of(self._script).size)
        return level_head(self.pressure, self.split, self.families, *options) + self._script

    def _entry_frames(self, all_enter: bool = True) -> tuple[int, ...] | None:
        if self.entry_frames is not None or not self._script:
            return self.entry_frames
        rows, all_enter = rows_of(self._script), all_enter and not has_generated_shape(self._script)
        has_sentry = bool(rows["program"][0, 0] == SENTRY_PROGRAM)
        return entry_frames_for(len(rows), self.pressure, has_sentry, all_enter)

    def _drawn_script(self) -> bytes:
        return drawn_script(unpacked(level_head(self.pressure, self.split, self.families), self.number))

    def _header(self) -> dict[str, Any]:
        return dict(zip(_HEADER, _header_values(vars(self)), strict=True))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Level) and self.id == other.id

    def __hash__(self) -> int:
        return self.id

    def __getstate__(self) -> dict[str, Any]:
        return self._header() | {"_script": self._script}

    def __repr__(self) -> str:
        return f"<Level: {printable(self.title)}>"

    def _repr_png_(self) -> bytes:
        """A notebook shows it as a picture. The display stands on the games, so it is not imported here."""
        return bytes(pkgutil.resolve_name("danmaku_env.display.playback.notebook:level_png")(self))


_HEADER = [field.name for field in dataclasses.fields(Level) if field.name != "emitters"]
_header_values = operator.itemgetter(*_HEADER)


def digest_of(content: bytes) -> int:
    return int.from_bytes(hashlib.sha256(content).digest()[:8]) >> 1 or 1


def ids_by_number(generated: Level) -> Callable[[int], int]:
    """The `id` of this level with another number. It is fast enough for every reset."""
    header = repr(_header_values(vars(generated) | {"number": ...})).encode().replace(b"Ellipsis", b"%d")
    return lambda number: digest_of(header % number)


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, count in Counter(key for key, _ in pairs).most_common(1):
        if count > 1:
            raise DanmakuError(f"the key {reprlib.repr(key)} is given twice")
    return dict(pairs)


def _fields_of(kind: Any, given: object) -> dict[str, Any]:
    if not isinstance(given, Mapping):
        raise DanmakuError(f"{reprlib.repr(given)} should map the fields of {kind.__name__} to values")
    names = [field.name for field in dataclasses.fields(kind)]
    return {check_name("key", key, names): value for key, value in given.items()}


def _attacks_from(emitter: int, attacks: object, played_before: bool) -> list[Attack]:
    unnamed: dict[str, Any] = {"program": None}  # refused with the list of programs
    made = []
    for index, attack in enumerate(check_list(f"emitters[{emitter}]", attacks, SCRIPT_ATTACKS)):
        try:
            fields = unnamed | _fields_of(Attack, attack)
            if played_before and isinstance(fields.get("numbers"), Mapping):
                fields["numbers"] = Numbers(fields["numbers"])
            made.append(Attack(**fields))
        except DanmakuError as error:
            raise DanmakuError(f"emitters[{emitter}][{index}]: {error}") from None
    return made


def save_level(path: str | os.PathLike[str], level: int, overwrite: bool = False, **keywords: Any) -> None:
    """Write a level as BulletML 0.21. `keywords` are the env's difficulty, families, split and max_frames."""
    for keyword in keywords:
        check_name("level keyword", keyword, ("difficulty", "families", "split", "max_frames"))
    frames = keywords.pop("max_frames", EPISODE_FRAMES)
    content = Level.generate(level, **keywords).as_bulletml(frames)
    check_output(path, *SUFFIXES, overwrite=overwrite or export.is_unedited(path))
    with replacing(path) as draft:
        draft.write_bytes(content)
