"""Finds the line of a map file, a CSV file or a level that a verdict or an error is about."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gamespace.errors import Cells, Origin, Problem, TextMark, spelled
from gamespace.mapfile.disk import beside

Key = tuple[str | int, ...]

_TOKEN_KINDS = (
    r'"""(?:\\.|[^\\])*?"{3,5}',  # strings of several lines
    r"'''.*?'{3,5}",
    r'"(?:\\.|[^"\\\n])*"',  # strings of one line
    r"'[^'\n]*'",
    r"#[^\n]*",  # a comment
    r"[][{}=,.\n]",  # punctuation
    r"[^][{}=,.\s#\"']+",  # a bare key or value
)
_TOKEN = re.compile("|".join(_TOKEN_KINDS), re.S)


class Place(NamedTuple):
    """A line of a file, from 1."""

    path: Path
    line: int


def _search(mark: TextMark) -> Place | None:
    """Where a level's text has an object. A binary file, or one that is gone, has none."""
    with suppress(OSError, UnicodeError):
        text = mark.path.read_text(encoding="utf-8")
        if match := re.search(mark.regex, text):
            return Place(mark.path, text.count("\n", 0, match.end()) + 1)
    return None


class LineNumbers:
    """The line on which each key of a map file first appears. No TOML library reports that."""

    def __init__(self, path: Path) -> None:
        self._path, self._search = path, cache(_search)
        self._lines: dict[str, int] = {}
        self._tokens: list[tuple[str, int]] = []  # a stack of the unread ones, with their lines
        # A file that cannot be read, or not to its end, still has a first line.
        with suppress(OSError, ValueError, IndexError, RecursionError):
            if path.suffix.lower() == ".toml":
                self._scan(path.read_text(encoding="utf-8-sig"))

    def of_verdict(self, check_id: str, nodes: Sequence[str], variant: str | None) -> int:
        """The line of the first of `nodes` that is in the file, or else of the check's table."""
        keys: list[Key] = [*(("nodes", node) for node in nodes), ("checks", check_id), (check_id,)]
        return self._first_of(keys, variant)

    def of_problem(self, problem: Problem) -> int:
        """The line of a problem's key. If that is missing, the table that lacks it counts."""
        if problem.line:
            return problem.line
        key = () if isinstance(problem.origin, Cells) else problem.key
        return self._first_of([key[:size] for size in range(len(key), 0, -1)], problem.variant)

    def of_origin(self, origin: Origin, variant: str | None) -> Place:
        """The line of a row or of a level's object, or else of the key that brings it in."""
        if isinstance(origin, Cells):
            if self._path.is_file() and (sheet := beside(self._path, origin.file)).is_file():
                return Place(sheet, origin.line or 1)
            return Place(self._path, self._first_of([("csv",)], variant))
        if origin.mark and (place := self._search(origin.mark)):
            return place
        role: list[Key] = [("roles", origin.role)] if origin.role else []
        return Place(self._path, self._first_of([*role, ("source",)], variant))

    def _first_of(self, keys: Sequence[Key], variant: str | None) -> int:
        """The line of the first of some keys that the file has. A variant's own key comes first."""
        under: list[Key] = [("variants", variant), ()] if variant else [()]
        names = (spelled(start + key) for key in (*keys, ()) for start in under)
        return next((self._lines[name] for name in names if name in self._lines), 1)

    def _scan(self, text: str) -> None:
        """Walks through the file's headers and pairs by recursive descent, and marks each key."""
        line, seen = 1, 0
        for token in _TOKEN.finditer(text + "\n"):
            line, seen = line + text.count("\n", seen, token.start()), token.start()
            if not token[0].startswith("#"):
                self._tokens.append((token[0], line))
        self._tokens.reverse()
        table: Key = ()
        entries: Counter[Key] = Counter()
        while self._tokens:
            if self._takes("["):
                table = self._header(entries)
            elif not self._takes("\n"):
                self._pair(table)

    def _header(self, entries: Counter[Key]) -> Key:
        """Reads the rest of a [table] or [[list]] header. `entries` counts those of each list."""
        is_list, line = self._takes("["), self._tokens[-1][1]
        *outer, last = self._key("]")
        table: Key = ()
        for part in outer:
            table += (part,)
            if entries[table]:  # a table inside a list belongs to its latest entry
                table += (entries[table] - 1,)
        table += (last,)
        if is_list and self._takes("]"):
            entries[table] += 1
            table += (entries[table] - 1,)
        self._mark(table, line)
        return table

    def _takes(self, *words: str) -> bool:
        """Consumes the next token if it is one of `words`, and returns whether it was."""
        if self._tokens[-1][0] not in words:
            return False
        self._tokens.pop()
        return True

    def _key(self, end: str) -> Key:
        """Reads a dotted key, and the token that ends it."""
        parts: list[str] = []
        while (word := self._tokens.pop()[0]) != end:
            if word != ".":
                parts.append(tomllib.loads(f"key = {word}")["key"] if word[0] in "\"'" else word)
        return tuple(parts)

    def _pair(self, table: Key) -> None:
        line = self._tokens[-1][1]
        self._value(table + self._key("="), line)

    def _value(self, key: Key, line: int) -> None:
        self._mark(key, line)
        if self._takes("{"):
            while not self._takes("}"):
                if not self._takes(",", "\n"):
                    self._pair(key)
        elif self._takes("["):
            index = 0
            while not self._takes("]"):
                if not self._takes(",", "\n"):
                    self._value((*key, index), self._tokens[-1][1])
                    index += 1
        else:
            self._tokens.pop()
            while self._tokens[-1][0] not in ("\n", ",", "]", "}"):
                self._tokens.pop()

    def _mark(self, key: Key, line: int) -> None:
        for size in range(1, len(key) + 1):
            self._lines.setdefault(spelled(key[:size]), line)
