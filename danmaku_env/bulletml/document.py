"""Reading a BulletML file into a tree whose elements and attributes are all in their right places."""

import contextlib
import logging
import os
import re
import reprlib
from dataclasses import dataclass
from typing import Any, NoReturn, TypeAlias

from lxml import etree

from danmaku_env.core.errors import DanmakuError, check_name, printable
from danmaku_env.core.files import read_bytes

SIZE_LIMIT = 2**20  # bytes
SUFFIXES = (".xml", ".bulletml")
MAX_DEPTH = 100  # of elements within elements

Element: TypeAlias = Any

_ACTION, _BULLET = "action actionRef", "bullet bulletRef"
_REFERENCES = ("actionRef", "fireRef", "bulletRef")
_COMMANDS = f"{_ACTION} fire fireRef repeat wait vanish changeDirection changeSpeed accel"
# By element, the groups of children that it may hold: exactly one (1), at most one (?) or any number (*).
_CHILDREN: dict[str, dict[str, str]] = {
    "bulletml": {"action fire bullet": "*"},
    "action": {_COMMANDS: "*"},
    "fire": {"direction": "?", "speed": "?", _BULLET: "1"},
    "bullet": {"direction": "?", "speed": "?", _ACTION: "*"},
    "repeat": {"times": "1", _COMMANDS: "*"},
    "changeDirection": {"direction": "1", "term": "1"},
    "changeSpeed": {"speed": "1", "term": "1"},
    "accel": {"horizontal": "?", "vertical": "?", "term": "1"},
    "vanish": {},
    **{name: {"param": "*"} for name in _REFERENCES},
}
_TYPES = {
    "bulletml": ("none", "vertical", "horizontal"),
    "direction": ("aim", "absolute", "relative", "sequence"),
    **dict.fromkeys(("speed", "horizontal", "vertical"), ("absolute", "relative", "sequence")),
}
_LABELLED = f"{_ACTION} {_BULLET} fire fireRef".split()
# Games add such elements and attributes for how a bullet looks. They change nothing that a player must dodge.
_LOOKS = (
    *("sprite", "texture", "image", "graphic", "appearance", "scale", "changeScale"),
    *("color", "colour", "changeColor", "tint", "alpha", "opacity", "blend"),
)
_DECLARED = re.compile(rb"(\xef\xbb\xbf)?<\?xml[^>]*encoding\s*=\s*.([\w.:-]{1,40})['\"]")
# What Windows and Java write under these names. Python lacks the name, or some of the characters.
_CODE_PAGES = {
    **dict.fromkeys(("shift-jis", "sjis", "windows-31j", "cswindows31j", "windows-932"), "cp932"),
    **dict.fromkeys(("euc-kr", "ks-c-5601-1987", "windows-949"), "cp949"),
    "gb2312": "gbk",
    "big5": "cp950",
    "windows-874": "cp874",
}

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Document:
    name: str
    root: Element

    def refuse(self, element: Element, problem: object) -> NoReturn:
        raise DanmakuError(f"{self.name}, line {element.sourceline}: {problem}") from None

    def check_labels(self, warn: bool = True) -> None:
        """A label that is defined twice is refused if a reference could mean either, and else only named."""
        used = {(each.tag.removesuffix("Ref"), each.get("label")) for each in self.root.iter(*_REFERENCES)}
        firsts: dict[tuple[str, str], Element] = {}
        for element in self.root.xpath("//action[@label] | //fire[@label] | //bullet[@label]"):
            key = element.tag, element.get("label")
            first: Element = firsts.setdefault(key, element)
            if first is not element:
                problem = f"{key[0]} label {reprlib.repr(key[1])} is also defined on line {first.sourceline}"
                if key in used and etree.tostring(first) != etree.tostring(element):
                    self.refuse(element, problem)
                if warn:
                    _log.warning(printable(f"{self.name}, line {element.sourceline}: {problem}"))
                    warn = False

    def as_text(self) -> str:
        """The same however the file was saved: no comments, namespace or layout."""
        return str(etree.tostring(self.root, encoding="unicode"))


def read_document(path: str | os.PathLike[str]) -> Document:
    document = parse_document(str(path), read_bytes(path, SIZE_LIMIT))
    document.check_labels()
    return document


def is_bulletml(path: str | os.PathLike[str]) -> bool:
    return os.fspath(path).lower().endswith(SUFFIXES)


def as_content(text: str) -> bytes:
    """Text has been decoded already, so the encoding that it declares no longer holds."""
    return re.sub(r"^\ufeff?\s*<\?xml[^>]*>", "", text).encode(errors="replace")


def parse_document(name: str, content: bytes) -> Document:
    document = Document(name, _parse_xml(name, content))
    for element in document.root.iter():
        element.tag = element.tag.rpartition("}")[2]
    if document.root.tag != "bulletml":
        document.refuse(document.root, f"not BulletML: it begins with <{document.root.tag[:40]}>")
    for key in set(document.root.attrib) - {"type"}:  # such as a schema's place, or the pattern's name
        del document.root.attrib[key]
    _check(document, document.root, 1)
    etree.cleanup_namespaces(document.root)
    return document


def _in_unicode(name: str, content: bytes) -> bytes:
    """Python decodes it, since the other encodings that lxml knows depend on the platform."""
    if not (declared := _DECLARED.match(content)):
        return content
    encoding = "utf-8" if declared[1] else declared[2].decode().lower().replace("_", "-").removeprefix("x-")
    try:
        text = content.decode("utf-8" if encoding == "utf-16" else _CODE_PAGES.get(encoding, encoding))
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        raise DanmakuError(
            f"{name}, line {line}: not valid XML: not the {encoding} that it declares"
        ) from None
    except (LookupError, UnicodeError):
        raise DanmakuError(f"{name}: unknown encoding {encoding!r}; save it as UTF-8") from None
    return as_content(text)


def _parse_xml(name: str, content: bytes) -> Element:
    """Any fault is refused but a namespace that is no URI, as when Shift_JIS has made an overline of a ~."""
    options = {"load_dtd": False, "no_network": True, "remove_comments": True, "remove_pis": True}
    parser, root = etree.XMLParser(recover=True, resolve_entities="internal", **options), None
    with contextlib.suppress(etree.XMLSyntaxError):
        root = etree.fromstring(_in_unicode(name, content), parser)
    for fault in parser.error_log.filter_from_errors():
        if fault.type != etree.ErrorTypes.WAR_NS_URI:
            raise DanmakuError(f"{name}, line {fault.line}: not valid XML: {' '.join(fault.message.split())}")
    if root is None:
        raise DanmakuError(f"{name}: not valid XML: it holds no element")
    return root


def _check(document: Document, element: Element, depth: int) -> None:
    try:
        if depth > MAX_DEPTH:
            raise DanmakuError(f"elements nest deeper than the limit of {MAX_DEPTH}")
        _check_attributes(element)
        _check_text(element)
    except DanmakuError as error:
        document.refuse(element, error)
    groups = _CHILDREN.get(element.tag, {})
    allowed = " ".join(groups).split()
    for child in list(element):
        if element.tag in _CHILDREN and _only_looks(child):
            element.remove(child)
            continue
        if child.tag not in allowed:
            holds = f"it takes {', '.join(allowed)}" if allowed else "it takes no elements"
            document.refuse(child, f"<{child.tag[:40]}> cannot stand in <{element.tag}>; {holds}")
        _check(document, child, depth + 1)
    for group, amount in groups.items():
        count = sum(child.tag in group.split() for child in element)
        if (amount == "1" and count != 1) or (amount == "?" and count > 1):
            wanted = " or ".join(f"<{tag}>" for tag in group.split())
            document.refuse(element, f"<{element.tag}> takes one {wanted}, and this has {count}")
    if element.tag == "repeat" and (len(element) < 2 or (len(element) > 2 and element[0].tag != "times")):
        document.refuse(element, "<repeat> takes its <times>, and then what to repeat")


def _only_looks(element: Element) -> bool:
    return element.tag in _LOOKS and next(element.iter(*_CHILDREN, *_TYPES, "wait"), None) is None


def _check_attributes(element: Element) -> None:
    for key, value in element.attrib.items():
        if key == "type" and element.tag in _TYPES:
            check_name(f"type of <{element.tag}>", value, _TYPES[element.tag])
        elif key in _LOOKS:
            del element.attrib[key]
        elif not (key == "label" and element.tag in _LABELLED):
            raise DanmakuError(f"<{element.tag}> has no attribute {reprlib.repr(key)}")


def _check_text(element: Element) -> None:
    """Also takes the layout out."""
    if element.tag not in _CHILDREN:
        element.text = " ".join((element.text or "").split())
        return
    stray = "".join(text or "" for text in (element.text, *(child.tail for child in element))).strip()
    if stray:
        raise DanmakuError(f"<{element.tag}> holds the stray text {reprlib.repr(stray)}")
    element.text = None
    for child in element:
        child.tail = None
