"""Finds the line of a map file that a verdict or an error is about."""

import re
import tomllib
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from gamespace.errors import Cells, Problem, spelled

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


class LineNumbers:
    """The line on which each key first appears. No TOML library reports that."""

    def __init__(self, path: Path) -> None:
        self._lines: dict[str, int] = {}
        self._tokens: list[tuple[str, int]] = []  # a stack of the unread ones, with their lines
        # A file that cannot be read, or not to its end, still has a first line.
        with suppress(OSError, ValueError, IndexError, RecursionError):
            if path.suffix.lower() == ".toml":
                self._scan(path.read_text(encoding="utf-8-sig"))

    def of_verdict(self, check_id: str, nodes: Sequence[str], variant: str | None) -> int:
        """The line of the first of `nodes` that is in the file, or else of the check's table."""
        under: list[Key] = [("variants", variant), ()] if variant else [()]
        keys: list[Key] = [*(("nodes", node) for node in nodes), ("checks", check_id), (check_id,)]
        names = [spelled(start + key) for key in keys for start in under] + [spelled(under[0])]
        return next((self._lines[name] for name in names if name in self._lines), 1)

    def of_problem(self, problem: Problem) -> int:
        """The line of a problem's key. If that is missing, the table that lacks it counts."""
        if problem.line:
            return problem.line
        key = () if isinstance(problem.origin, Cells) else problem.key
        under: list[Key] = [("variants", problem.variant), ()] if problem.variant else [()]
        keys = (start + key[:size] for size in range(len(key), -1, -1) for start in under)
        return next((self._lines[name] for name in map(spelled, keys) if name in self._lines), 1)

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
