"""Finds the files of a playtest, and the layout of those that are tables of text."""

import codecs
import glob
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Literal

from gamespace.errors import MapError
from gamespace.mapfile import disk
from gamespace.mapfile.playtest_table import COLUMNS, Column
from gamespace.mapfile.spreadsheet import (
    MOST_TITLE_ROWS,
    NOT_UTF_8,
    Numbers,
    Unreadable,
    plain,
    quoted,
    records_of,
    separators,
)
from gamespace.phrases import listed

Kind = Literal["csv", "json", "parquet"]

MOST_FILES = 10_000
NUMERIC: tuple[Column, ...] = ("time", "x", "y", "z")

_HEAD = 1 << 16  # bytes, from which a table's layout is read
_KINDS: dict[str, Kind] = {
    ".csv": "csv",
    ".tsv": "csv",
    ".txt": "csv",
    ".jsonl": "json",
    ".ndjson": "json",
    ".json": "json",
    ".parquet": "parquet",
}
# Other titles that leave no doubt, as `plain` writes them. A time in another unit is not one.
_OTHER_TITLES: dict[Column, str] = {
    "time": r"(time(in)?)?seconds|time(in)?(s|secs?)",
    "player": r"player(name|id)",
    "x": r"(pos|position|location)?x(pos|position)?(m|cm|px)?",
    "y": r"(pos|position|location)?y(pos|position)?(m|cm|px)?",
    "z": r"(pos|position|location)?z(pos|position)?(m|cm|px)?",
}


@dataclass(frozen=True)
class CsvLayout:
    """How a CSV file is written."""

    separator: str
    header_line: int  # from 1
    titles: list[str]
    decimal_mark: str


def find(patterns: Iterable[str | Path], folder: Path = Path()) -> list[Path]:
    """The files that some paths, folders or patterns name from `folder`. Raises MapError."""
    found: dict[Path, Path] = {}
    for typed in map(str, patterns):
        pattern = folder / typed
        if pattern.is_dir():
            paths = sorted(one for one in pattern.iterdir() if one.suffix.lower() in _KINDS)
        elif pattern.exists() or not set(typed) & set("*?["):
            paths = [pattern]
        else:
            matches = glob.iglob(typed, root_dir=folder, recursive=True)  # noqa: PTH207
            paths = sorted(folder / one for one in islice(matches, MOST_FILES + 1))
        if not paths:
            raise MapError(pattern, "matches no CSV, JSON Lines or Parquet file")
        found |= {path.resolve(): path for path in paths}
        if len(found) > MOST_FILES:
            raise MapError(pattern, f"makes more than {MOST_FILES:,} files, which is the limit")
    return list(found.values())


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Turns what is unreadable in a block into a MapError about `path`."""
    try:
        yield
    except disk.Unreadable as error:
        raise MapError(path, f"line {error.line}: {error}" if error.line else str(error)) from None


def kind_of(path: Path) -> Kind:
    """A recording's format, by its name. Raises Unreadable if it has none, or cannot be opened."""
    with disk.opened(path, "recording"):
        if kind := _KINDS.get(path.suffix.lower()):
            return kind
    raise Unreadable('is no kind of recording; save it as "CSV UTF-8", .jsonl or .parquet')


def columns_in(titles: Sequence[str], renamed: Mapping[Column, str]) -> dict[Column, int]:
    """The index of each column among some titles, whatever their case and punctuation."""
    words = [plain(title) for title in titles]
    taken = set(map(plain, renamed.values()))
    found: dict[Column, int] = {}
    for column in COLUMNS:
        word = plain(renamed.get(column, column))
        # Files with the default titles may stand beside those with the game's own.
        if word not in words and column not in taken:
            alike = [one for one in words if _usual_title(one) == column]
            word = alike[0] if len(alike) == 1 else column
        if words.count(word) > 1:
            raise Unreadable(f"has two columns named {quoted(titles[words.index(word)])}; keep one")
        if word in words and (word not in taken or column in renamed):
            found[column] = words.index(word)
    return found


def _usual_title(word: str) -> str:
    """The column that a plain title stands for, or else the title itself.

    >>> [_usual_title(plain(title)) for title in ("Pos X", "Time (s)", "Time (ms)")]
    ['x', 'time', 'timems']
    """
    return next((one for one, other in _OTHER_TITLES.items() if re.fullmatch(other, word)), word)


def require_use(titles: Sequence[str], found: Collection[str], axes: Sequence[str]) -> None:
    """Raises Unreadable unless a file's columns give positions, events or results."""
    missing = [axis for axis in axes if axis not in found]
    if not missing or (len(missing) == len(axes) and {"event", "winner"} & set(found)):
        return
    has = listed(map(quoted, filter(None, titles)), most=12) or "no columns"
    raise Unreadable(
        f"has no column {listed(missing, 'or')}; it has {has}. Name the right ones in the map "
        f'file, such as [playtest] columns = {{ {missing[0]} = "pos_{missing[0]}" }}'
    )


def csv_layout(path: Path, renamed: Mapping[Column, str]) -> CsvLayout:
    """Finds the header under any titles, the separator and the decimal mark. Raises Unreadable."""
    text = _head(path)
    known = {*COLUMNS, *(_usual_title(plain(title)) for title in renamed.values())}
    headers = []
    for separator in separators(text):
        with suppress(Unreadable):  # quotes that make no sense with one separator may with another
            for line, cells in islice(records_of(text, separator), MOST_TITLE_ROWS):
                words = {_usual_title(plain(cell)) for cell in cells}
                score = len(known & words), len(cells) > 1, -line
                headers.append((score, separator, line, cells))
    if not headers:
        raise Unreadable("has no header; add a row that names the columns, such as time, x and y")
    _, separator, header_line, titles = max(headers)
    places = {name: at for name, at in columns_in(titles, renamed).items() if name in NUMERIC}
    cells_by_line = []
    with suppress(Unreadable):  # the head may end within quotes
        for line, row in records_of(text, separator):
            if line > header_line:
                cells_by_line += [(line, row[at]) for at in places.values() if at < len(row)]
    numbers = Numbers((cell for _, cell in cells_by_line), separator)
    return CsvLayout(separator, header_line, titles, numbers.decimal_mark(cells_by_line))


def _head(path: Path) -> str:
    """A file's first whole lines."""
    with disk.opened(path, "recording") as file:
        head = file.read(_HEAD)
    try:
        text = codecs.getincrementaldecoder("utf-8-sig")().decode(head)
    except UnicodeDecodeError:
        raise Unreadable(NOT_UTF_8) from None
    if "\0" in text:
        raise Unreadable(NOT_UTF_8)
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return text if len(head) < _HEAD else text.rpartition("\n")[0]
