"""Parses .tscn and .tres files. Nothing in them is evaluated."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from gamespace.mapfile.disk import Unreadable
from gamespace.mapfile.toml import MOST_NESTING
from gamespace.sources.godot.values import (
    GODOT_3,
    TOO_NEW,
    Contents,
    Entry,
    External,
    NodeIds,
    Resource,
    corrupt,
    dictionary_of,
    scene_of,
    uid_of,
)

_BLANK = re.compile(r"(?:\s++|;[^\n]*+)*+")
_STRING = re.compile(r'[&^@]?"((?:[^"\\]++|\\.)*+)"', re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|U(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}|.)", re.DOTALL)
_NUMBER = re.compile(r"-?(?:[0-9]++\.?[0-9]*+(?:[eE][-+]?[0-9]++)?|inf\b)")
_WORD = re.compile(r"[A-Za-z_]\w*+")
_KEY = re.compile(r'[^\s="\[][^=\n"]*+')
_COLOUR = re.compile(r"#[0-9a-fA-F]++")
_NUMBERS = re.compile(r"\(((?:[-+0-9.eE,\s]++|inf_neg|inf|nan)*+)\)")
_TYPES = re.compile(r"\[[^\[\]]*+\]")

_CONSTANTS = {
    "true": True, "false": False, "null": None, "nil": None,
    "inf": np.inf, "inf_neg": -np.inf, "nan": np.nan,
}  # fmt: skip
_ESCAPED = {"n": "\n", "t": "\t", "r": "\r", "b": "\b", "f": "\f"}


def parse_text(path: Path, data: bytes) -> Contents:
    """Parses a .tscn or .tres file. Raises Unreadable."""
    reader = _opened(data)
    if not re.match(r"\[gd_(scene|resource)\b", reader.text[reader.skip() :][:20]):
        raise Unreadable("is not a Godot scene or resource, or its start is missing")
    sections = reader.sections()
    kind, header, _ = next(sections)
    main, entries = None, []
    for tag, fields, properties in sections:
        if tag == "ext_resource":
            _external(reader, path, fields)
        elif tag == "sub_resource":
            resource = Resource(reader.field(fields, "type"), properties)
            reader.known["SubResource", reader.field(fields, "id")] = resource
        elif tag == "resource":
            main = Resource(reader.field(header, "type"), properties)
        elif tag == "node":
            entries.append(_entry(reader, path, fields, properties))
        elif tag not in ("connection", "editable"):
            raise reader.fault(f"[{tag[:40]}] is not a section that Godot writes")
    if kind == "gd_scene":
        return scene_of(entries)
    if main is None:
        raise corrupt("it has no [resource] section")
    return Contents(main, [])


def text_externals(path: Path, data: bytes) -> list[External]:
    """The other files that a .tscn or .tres file names. Raises Unreadable."""
    found = []
    for tag, fields, _ in (reader := _opened(data)).sections():
        if tag == "ext_resource":
            found.append(_external(reader, path, fields))
        elif not tag.startswith("gd_"):
            break  # they all come first
    return found


def _external(reader: "_Reader", path: Path, fields: dict[str, Any]) -> External:
    """The file that an [ext_resource] section names. Later values may refer to it."""
    external = External(reader.field(fields, "path"), uid_of(fields.get("uid")), path)
    reader.known["ExtResource", reader.field(fields, "id")] = external
    return external


def _opened(data: bytes) -> "_Reader":
    try:
        return _Reader(data.decode("utf-8-sig").replace("\r\n", "\n"))
    except UnicodeDecodeError:
        raise corrupt("it is not UTF-8 text") from None


def _entry(
    reader: "_Reader", path: Path, fields: dict[str, Any], properties: dict[str, Any]
) -> Entry:
    """The node that a [node] section describes."""
    name, parent, kind, placeholder = (
        reader.field(fields, key) if key in fields or key == "name" else None
        for key in ("name", "parent", "type", "instance_placeholder")
    )
    instance = External(placeholder, None, path) if placeholder else fields.get("instance")
    if not isinstance(instance, External | None):
        raise reader.fault("a node's instance is not another file")
    groups = fields.get("groups")
    groups = tuple(map(str, groups)) if isinstance(groups, list) else ()
    own, above = fields.get("unique_id"), fields.get("parent_id_path", np.empty(0))
    if not (isinstance(own, int | None) and isinstance(above, np.ndarray)):
        raise reader.fault("a node's ids are not whole numbers")
    ids = NodeIds(own, tuple(map(int, np.nan_to_num(above))))
    return Entry(name or "", parent, kind, instance, bool(placeholder), properties, groups, ids)


def _unescaped(match: re.Match[str]) -> str:
    code = match[1]
    return chr(int(code[1:], 16)) if len(code) > 1 else _ESCAPED.get(code, code)


class _Reader:
    """A cursor that decodes the values in a text resource."""

    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.known: dict[tuple[str, str], External | Resource] = {}

    def fault(self, detail: str) -> Unreadable:
        if self.at >= len(self.text) and detail.startswith("expected"):
            detail = "it ends in the middle of a value"
        line = self.text.count("\n", 0, self.at) + 1
        if self.text.startswith(("<<<<<<<", "=======", ">>>>>>>"), self.at):
            return Unreadable(f"has the mark of an unfinished merge at line {line}; finish it")
        return corrupt(f"{detail} (line {line})")

    def field(self, fields: dict[str, Any], key: str) -> str:
        if not isinstance(fields.get(key), str | int):
            raise self.fault(f"the section that ends here has no {key}")
        return str(fields[key])

    def skip(self) -> int:
        """Moves past blanks and comments, and returns the new position."""
        if blank := _BLANK.match(self.text, self.at):
            self.at = blank.end()
        return self.at

    def take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Moves past the next token if it matches a pattern."""
        if match := pattern.match(self.text, self.skip()):
            self.at = match.end()
        return match

    def accept(self, mark: str) -> bool:
        """Moves past a punctuation mark if it comes next, and says whether it did."""
        if found := self.text.startswith(mark, self.skip()):
            self.at += len(mark)
        return found

    def expect(self, mark: str) -> None:
        if not self.accept(mark):
            raise self.fault(f"expected {mark}")

    def word(self) -> str:
        if not (match := self.take(_WORD)):
            raise self.fault("expected a name or value")
        return match[0]

    def sections(self) -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
        """Each [tag field=value] with the properties under it."""
        while self.accept("["):
            tag, fields, properties = self.word(), {}, {}
            while not self.accept("]"):
                key = self.word()
                self.expect("=")
                fields[key] = self.value(0)
            if tag in ("gd_scene", "gd_resource"):
                version = fields.get("format")
                if isinstance(version, int) and version not in (3, 4):
                    raise Unreadable(GODOT_3 if version < 3 else TOO_NEW)
            while self.skip() < len(self.text) and self.text[self.at] != "[":
                key = self.key()
                properties[key] = self.value(0)
            yield tag, fields, properties

    def key(self) -> str:
        start = self.at
        if (key := self.string()) is None and (bare := self.take(_KEY)):
            key = bare[0].strip()
        if key is None or key.startswith(("<<<<<<<", ">>>>>>>")) or not self.accept("="):
            self.at = start
            raise self.fault("a line is neither a [section] nor a property")
        return key

    def string(self) -> str | None:
        if not (match := self.take(_STRING)):
            return None
        if "\\" not in match[1]:
            return match[1]
        # Letters beyond the first 65,536 may be escaped in two halves.
        halves = _ESCAPE.sub(_unescaped, match[1]).encode("utf-16", "surrogatepass")
        return halves.decode("utf-16", "replace")

    def value(self, depth: int) -> Any:
        if depth > MOST_NESTING:
            raise self.fault("its brackets nest too deeply")
        if self.accept("["):
            return self.items("]", depth)
        if self.accept("{"):
            items = self.items("}", depth)
            if len(items) % 2:
                raise self.fault("a dictionary has a key without a value")
            return dictionary_of(items)
        if (text := self.string()) is not None:
            return text
        if match := self.take(_NUMBER):
            is_whole = len(match[0]) < 21 and match[0].lstrip("-").isdigit()
            return int(match[0]) if is_whole else float(match[0])
        if match := self.take(_COLOUR):
            return match[0]
        if self.text.startswith('"', self.at):
            raise self.fault("a text has no closing quote")
        word = self.word()
        return _CONSTANTS[word] if word in _CONSTANTS else self.call(word, depth)

    def items(self, end: str, depth: int) -> list[Any]:
        """The values up to the closing bracket `end`. A dictionary's keys and values alternate."""
        items = []
        while not self.accept(end):
            items.append(self.value(depth + 1))
            if not (self.accept(",") or self.accept(":")):
                self.expect(end)
                break
        return items

    def call(self, name: str, depth: int) -> Any:
        """The value of a constructor, such as Vector3(1, 2, 3), whose name has just been read."""
        is_reference = name in ("ExtResource", "SubResource")
        if not is_reference and name != "PackedStringArray" and (match := self.take(_NUMBERS)):
            numbers = match[1].replace("inf_neg", "-inf").strip().removesuffix(",")
            try:
                return np.array(numbers.split(",") if numbers else [], dtype=np.float64)
            except ValueError:
                raise self.fault(f"{name[:40]} holds something that is not a number") from None
        is_typed = name in ("Array", "Dictionary") and self.take(_TYPES)
        self.expect("(")
        if name == "Object":
            self.word()
            self.accept(",")
        items = self.items(")", depth)
        if is_reference:
            key = (name, str(items[0]) if items and isinstance(items[0], str | int) else "")
            if key not in self.known:
                raise self.fault(f'{name}("{key[1][:40]}") is not in the file')
            return self.known[key]
        is_wrapper = is_typed or name in ("NodePath", "StringName", "PackedByteArray")
        return items[0] if is_wrapper and len(items) == 1 else items
