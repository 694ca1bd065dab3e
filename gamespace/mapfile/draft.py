"""Edits a map file's text, and keeps its comments, order, line endings and byte order mark."""

import re
import tomllib
from codecs import BOM_UTF8
from collections.abc import Mapping, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import takewhile
from os import PathLike
from typing import Any

import tomlkit
from tomlkit.items import AoT, Array, InlineTable, Table

from gamespace.errors import KeyPath, MapError, spelled
from gamespace.mapfile import disk
from gamespace.mapfile.edit import APPEND, Edit, Tables, value_at
from gamespace.mapfile.list_text import ListText
from gamespace.mapfile.read import file_at, read_tables
from gamespace.mapfile.three_way import merge

_Splice = tuple[int, int, Sequence[Any]]
"""The start and end of some items of a list, and the items that take their place."""


class Draft:
    """A map file with changes that are not yet saved. It need not be a valid map.

    `text` is its whole state: to undo, put an earlier text back.
    """

    def __init__(self, path: str | PathLike[str]) -> None:
        self.path = file_at(path)
        read_tables(self.path)  # raises MapError unless the file is readable TOML
        self._on_disk = self.path.read_bytes()
        self._byte_order_mark = BOM_UTF8 if self._on_disk.startswith(BOM_UTF8) else b""
        text = self._on_disk.decode("utf-8-sig")
        self._newline = "\r\n" if text.count("\r\n") == text.count("\n") > 0 else "\n"
        self.text = self.saved_text = text.replace(self._newline, "\n")
        self._parsed: dict[str, tomlkit.TOMLDocument] = {}  # the last parse, keyed by its text

    @property
    def is_changed(self) -> bool:
        """Whether there is anything to save."""
        return self.content() != self._on_disk

    @property
    def is_changed_outside(self) -> bool:
        """Whether something else has changed the file since it was read or saved."""
        try:
            return self.path.read_bytes() != self._on_disk
        except OSError:
            return True

    def content(self) -> bytes:
        """What `save` would write."""
        return self._byte_order_mark + self.text.replace("\n", self._newline).encode()

    def tables(self) -> Tables:
        """The text as plain data, not yet validated."""
        return tomllib.loads(self.text)

    def apply(self, *edits: Edit) -> None:
        """Makes edits, as `mapfile.edit.applied` does in tables. Raises MapError if it cannot."""
        for edit in edits:
            if edit.variant is not None:
                edit = edit.as_written(self.tables())
            if edit.new is None:
                if not edit.removes_nothing(self.tables()):
                    self._remove(edit.key)
            elif edit.key[-1] == APPEND:
                self._append(edit.key[:-1], edit.new)
            else:
                self._set(edit.key, edit.new)

    def replay(self, before: str, after: str) -> list[KeyPath]:
        """Makes the changes that turned one text into another, and keeps all that differs here.

        Returns the keys that were changed in both ways. They stay as they are here.
        """
        if self.text == before:
            self.text = after
            return []
        return self.merge(tomllib.loads(before), tomllib.loads(after))

    def merge(self, before: Tables, after: Tables) -> list[KeyPath]:
        """As `replay`, for the changes that turned some tables into others."""
        found = merge(before, after, self.tables())
        for key_path, name in found.renames:
            self.rename(key_path, name)
        self.apply(*found.edits)
        return found.conflicts

    def has(self, key_path: KeyPath) -> bool:
        """Whether the file itself has a key, and not only a CSV file or scene that it names."""
        return value_at(self.tables(), key_path) is not None

    def rename(self, key_path: KeyPath, name: str) -> None:
        """Gives a key another name. If it is written only once, it keeps its place."""
        meant, old = self.tables(), str(key_path[-1])
        if not self.has(key_path):
            raise self._missing(key_path)
        holder = value_at(meant, key_path[:-1])
        holder[name] = holder.pop(old)
        spellings = (tomlkit.string(old).as_string(), f"'{old}'", old)
        written = rf"(?<![\w-])({'|'.join(map(re.escape, spellings))})(?=\s*[=.\]])"
        for place in re.finditer(written, self.text):
            before, after = self.text[: place.start()], self.text[place.end() :]
            text = before + tomlkit.key(name).as_string() + after
            with suppress(tomllib.TOMLDecodeError):
                if tomllib.loads(text) == meant:
                    self.text = text
                    return
        self._set((*key_path[:-1], name), holder[name])
        self._remove(key_path)

    def save(self) -> None:
        """Writes the whole file or nothing. Raises MapError if it is read-only or has changed."""
        content = self.content()
        if self.is_changed_outside:
            problem = "was changed by something else since it was read, so it was not saved"
            raise MapError(self.path, problem)
        disk.write(self.path, content)
        self._on_disk, self.saved_text = content, self.text

    def _set(self, key_path: KeyPath, value: Any) -> None:
        """Gives a key a value. Tables on the way are made, in the style of their neighbours."""
        document = self._document()
        holder: Any = document
        depth = 0
        while depth < len(key_path) - 1 and _is_holder(value_at(holder, (key_path[depth],))):
            holder, depth = holder[key_path[depth]], depth + 1
        for key in reversed(key_path[depth + 1 :]):
            value = {key: value}
        key, here = key_path[depth], key_path[: depth + 1]
        old = value_at(holder, (key,))
        if old is None and isinstance(holder, list):
            raise self._missing(key_path)
        if isinstance(old, Mapping) and isinstance(value, Mapping):
            for inner, item in value.items():
                if old.get(inner) != item:
                    self._set((*here, inner), item)
            for inner in old.keys() - value.keys():
                self._remove((*here, inner))
        elif isinstance(old, Array) and isinstance(value, list | tuple) and "\n" in old.as_string():
            self._splice(document, here, *_differences(old.unwrap(), value))
        elif isinstance(old, Mapping | AoT) and not isinstance(old, InlineTable):
            self._remove(here)
            self._set(here, value)
        else:
            is_headed = (
                old is None and isinstance(value, Mapping) and self._uses_headings(here[:-1])
            )
            holder[key] = _section(value) if is_headed else _inline(value)
            if old is None:
                _pad_braces(document, here[:-1])
            self._adopt(document)
            # Parsing is most of the time of a move. After a change of layout it must be done anew.
            if old is not None and self.text == document.as_string():
                self._parsed = {self.text: document}

    def _remove(self, key_path: KeyPath) -> None:
        """Takes a key or a list's entry away. Only the comments on its own lines go with it."""
        document = self._document()
        holder = value_at(document, key_path[:-1])
        if value_at(holder, (key_path[-1],)) is None:
            raise self._missing(key_path)
        if isinstance(holder, AoT) and len(holder) == 1:
            self._remove(key_path[:-1])
            return
        if isinstance(holder, Array) and isinstance(at := key_path[-1], int):
            self._splice(document, key_path[:-1], (at, at + 1, []))
            return
        del holder[key_path[-1]]
        _pad_braces(document, key_path[:-1])
        self._adopt(document)

    def _append(self, key_path: KeyPath, entry: Any) -> None:
        """Adds an entry to a list such as [[areas]], which is made if there is none."""
        document = self._document()
        entries = value_at(document, key_path)
        if isinstance(entries, AoT):
            entries.append(_section(entry))
        elif isinstance(entries, Array):
            self._splice(document, key_path, (len(entries), len(entries), [entry]))
            return
        elif entries is not None:
            raise MapError(self.path, f"{spelled(key_path)} must be a list")
        elif len(key_path) == 1 and isinstance(entry, Mapping):
            document[str(key_path[0])] = AoT([_section(entry)])
        else:
            self._set(key_path, [entry])
            return
        self._adopt(document)

    def _splice(self, document: tomlkit.TOMLDocument, key_path: KeyPath, *splices: _Splice) -> None:
        """Replaces some items of a list in brackets. Its other lines and comments stay."""
        written = ListText(value_at(document, key_path))
        for start, end, items in splices:
            written.splice(start, end, [_inline(item).as_string() for item in items])
        _put(document, key_path, tomlkit.value(str(written)))
        self.text = document.as_string()

    def _document(self) -> tomlkit.TOMLDocument:
        """The parsed text. It is not shared, so the caller may change it."""
        return self._parsed.pop(self.text, None) or tomlkit.parse(self.text)

    def _uses_headings(self, key_path: KeyPath) -> bool:
        """Whether a new table in this one gets a [heading]: at the top, and where others do."""
        start = r"\s*\.\s*".join([*(re.escape(str(key)) for key in key_path), ""])
        return not key_path or bool(re.search(rf"^\s*\[\s*{start}", self.text, re.MULTILINE))

    def _adopt(self, document: tomlkit.TOMLDocument) -> None:
        """Takes an edited document as the text, with its comments put back if that is safe."""
        plain = document.as_string()
        for text in (_with_comments_in_place(self.text, plain), plain):
            with suppress(tomllib.TOMLDecodeError):
                if _without_empties(tomllib.loads(text)) == _without_empties(document.unwrap()):
                    self.text = text
                    return
        raise MapError(self.path, "is laid out so that this change must be made in a text editor")

    def _missing(self, key_path: KeyPath) -> MapError:
        return MapError(self.path, f"{spelled(key_path)} is not in the file")


def _is_holder(item: Any) -> bool:
    """Whether a value holds others: a table or a list."""
    return isinstance(item, Mapping | list)


def _without_empties(value: Any) -> Any:
    """Plain data without its empty tables and lists, which a file may leave unsaid."""
    if not isinstance(value, dict):
        return value
    items = ((key, _without_empties(item)) for key, item in value.items())
    return {key: item for key, item in items if item not in ({}, [])}


def _section(table: Mapping[str, Any]) -> Table:
    """A table that is written under a [heading]."""
    section = tomlkit.table()
    for key, value in table.items():
        section[key] = _inline(value)
    return section


def _inline(value: Any) -> Any:
    """A value that is written on one line."""
    if isinstance(value, Mapping):
        pairs = (
            f"{tomlkit.key(k).as_string()} = {_inline(v).as_string()}" for k, v in value.items()
        )
        return tomlkit.value(f"{{ {', '.join(pairs)} }}" if value else "{}")
    if isinstance(value, list | tuple):
        return tomlkit.value(f"[{', '.join(_inline(item).as_string() for item in value)}]")
    return tomlkit.item(value)


def _put(document: tomlkit.TOMLDocument, key_path: KeyPath, item: Any) -> None:
    value_at(document, key_path[:-1])[key_path[-1]] = item


def _pad_braces(document: tomlkit.TOMLDocument, key_path: KeyPath) -> None:
    """Evens out the spaces that tomlkit leaves in an inline table that gains or loses a key."""
    if isinstance(table := value_at(document, key_path), InlineTable):
        inner = table.as_string()[1:-1]
        if "\n" not in inner:
            space = " " if inner.startswith(" ") and table else ""
            _put(document, key_path, tomlkit.value(f"{{{space}{inner.strip()}{space}}}"))


def _differences(old: Sequence[Any], new: Sequence[Any]) -> list[_Splice]:
    """What turns one list into another, from the end backwards."""
    if len(old) == len(new) and all(isinstance(item, list) for item in old):
        # A corner that has moved to where another was is still the same corner.
        return [(at, at + 1, [item]) for at, item in enumerate(new) if item != old[at]]
    steps = SequenceMatcher(None, [*map(repr, old)], [*map(repr, new)], False).get_opcodes()
    return [(a, b, new[c:d]) for kind, a, b, c, d in reversed(steps) if kind != "equal"]


def _with_comments_in_place(before: str, after: str) -> str:
    """tomlkit gives the comments above a heading to the table before it. This gives them back."""
    old, new = (text.removesuffix("\n").split("\n") for text in (before, after))
    start = _common_start(old, new)
    kept = _common_start(old[start:][::-1], new[start:][::-1])
    head, tail = old[:start], old[len(old) - kept :]
    gone, added = old[start : len(old) - kept], new[start : len(new) - kept]
    if any(added) and not any(gone):
        # Lines were only added. They go above the comments that head what follows them.
        tail = gone + tail
        while any(tail) and head and _is_comment_or_blank(head[-1]):
            tail.insert(0, head.pop())
        added = "\n".join(added).strip("\n").split("\n")
        gap = [""] * (added[0].startswith("[") and any(head[-1:]))
        return "\n".join([*head, *gap, *added, *tail]) + "\n"
    if not any(map(_is_comment_or_blank, gone)):
        return after
    # Lines were removed, and took comments with them. Those are put back.
    for kind, a, b, c, d in SequenceMatcher(None, gone, added, autojunk=False).get_opcodes():
        head += added[c:d]
        for line in gone[a:b] if kind != "equal" else ():
            if _is_comment_or_blank(line) and (line not in added if line else any(head[-1:])):
                head.append(line)
    return "\n".join([*head, *tail]).rstrip("\n") + "\n"


def _common_start(old: list[str], new: list[str]) -> int:
    """How many lines at the start are the same."""
    return len(list(takewhile(bool, map(str.__eq__, old, new))))


def _is_comment_or_blank(line: str) -> bool:
    return line.lstrip()[:1] in ("", "#")
