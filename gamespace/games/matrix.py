"""Reads a CSV table of travel times, which stands in for a map in the games.

Rows are starts and columns are goals. A time is a number of seconds, m:ss, or has a unit. An empty
cell is no way, but where a whole triangle is empty the times are the same both ways.
"""

import math
import re
import unicodedata
from itertools import compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.games.typed_times import read_times
from gamespace.mapfile.spreadsheet import (
    MOST_TITLE_ROWS,
    Unreadable,
    quoted,
    records_of,
    separators,
    text_of,
)
from gamespace.phrases import suggest

TABLE_SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".xls", ".ods", ".numbers")
"""Of files that are meant as a table. A workbook is told how to become one."""

MOST_PLACES = 1000

_NO_TABLE = (
    "is not a table of times; name the places in the first row and again in the first column, "
    "and put the time from each row's place to each column's in the cells"
)
_ZERO = re.compile(r"[0:.,]*0\s*[a-z]*")


class _Record(NamedTuple):
    """One row of the file, with its line number."""

    line: int
    cells: list[str]


class _Table(NamedTuple):
    """The part of a file that holds the times, still as text."""

    places: list[str]
    rows: list[_Record]  # a row for each place, with a cell for each
    is_directed: bool = False  # whether an empty triangle means that there are no ways back


def read_matrix(path: Path) -> tuple[list[str], Floats]:
    """The places, and the time from each (row) to each (column), which is inf for no way."""
    try:
        separator, table = _find_table(text_of(path))
        return table.places, _times(table, separator)
    except Unreadable as error:
        raise MapError(path, located(error)) from None


def located(error: Unreadable) -> str:
    """A spreadsheet's fault after its line and column, as far as those are known."""
    where = [f"line {error.line}"] if error.line else []
    where += [f"column {quoted(column)}" for column in error.columns]
    return f"{', '.join(where)}: {error.problem}" if where else error.problem


def _find_table(text: str) -> tuple[str, _Table]:
    """The separator that a file uses, and its table.

    The header is the row that names the most of the rows under it, with any separator.
    """
    readings, faults = {}, []
    for separator in filter(text.__contains__, separators(text)):
        try:
            readings[separator] = _records(text, separator)
        except Unreadable as error:
            faults.append(error)  # quotes that make no sense with this separator may with another
    most, found = 1, None
    turned = [(separator, _last_column_first(records)) for separator, records in readings.items()]
    for separator, records in [*readings.items(), *turned]:
        labels = [_folded(next(filter(None, cells))) for _, cells in records]
        for at, (_, cells) in enumerate(records[:MOST_TITLE_ROWS]):
            below = set(labels[at + 1 :])
            if len(below) > most and (count := len(below & set(map(_folded, cells)))) > most:
                most, found = count, (separator, records[at:])
    for separator, records in readings.items():
        if (table := _without_labels(records)) and len(table.places) >= most:
            return separator, table
    if found:
        return found[0], _with_labels(found[1][0], found[1][1:])
    if faults:
        raise faults[0]
    raise Unreadable(_NO_TABLE)


def _last_column_first(records: list[_Record]) -> list[_Record]:
    """The rows with their last cells moved to the front, for a table that is named at the right."""
    last = max((len(cells) for _, cells in records), default=0) - 1
    return [
        _Record(line, [*(cells[last:] or [""]), *cells[:last]] if cells[1:] else cells)
        for line, cells in records
    ]


def _records(text: str, separator: str) -> list[_Record]:
    """The rows that hold something, without the empty columns at the left."""
    records = []
    for line, cells in records_of(text, separator):
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            records.append(_Record(line, cells))
        if len(cells) > MOST_PLACES + 1:
            raise Unreadable(f"has more than {MOST_PLACES} places; keep those in the game", line)
    rows = (cells for _, cells in records if sum(map(bool, cells)) > 1)
    margin = min((cells.index(next(filter(None, cells))) for cells in rows), default=0)
    return [_Record(line, cells[margin:]) for line, cells in records if cells[margin:]]


def _without_labels(records: list[_Record]) -> _Table | None:
    """A table whose rows have no names, if the file ends in a square with zeros on its diagonal.

    The row above the square names the places. Without one they are 1, 2 and so on.
    """
    records = [record for record in records if len(record.cells) > 1]
    size = len(records[-1].cells) if records else 0
    rows, above = records[-size:], records[:-size]
    if not size or len(rows) < size:
        return None
    if not all(len(c) == size and _ZERO.fullmatch(c[at]) for at, (_, c) in enumerate(rows)):
        return None
    if above and len(above[-1].cells) == size and all(above[-1].cells):
        return _Table(_places(above[-1].cells, above[-1].line), rows)
    return _Table([str(at + 1) for at in range(size)], rows)


def _with_labels(header: _Record, records: list[_Record]) -> _Table:
    """A table whose rows start with their places' names. The rows may be in any order."""
    corner, *titles = header.cells
    if corner in (cells[0] for _, cells in records if cells != header.cells) and corner:
        corner, titles = "", header.cells  # a header may leave out the corner
    places = _places(titles, header.line)
    names = {_folded(place): place for place in places} | {place: place for place in places}
    rows: dict[str, _Record] = {}
    for line, (label, *cells) in records:
        place = names.get(_name(label)) or names.get(_folded(label))
        if [label, *cells] == header.cells or (place is None and not cells):
            continue  # the header again, or a remark
        if place is None:
            left = [other for other in places if other not in rows]
            advice = suggest(label, left) if left else "add one, or delete the row"
            raise Unreadable(f"the row {quoted(label)} has no column; {advice}", line)
        if place in rows:
            raise Unreadable(f"{quoted(place)} is on line {rows[place].line} too; keep one", line)
        if len(cells) > len(places):
            raise Unreadable(
                f"has {len(cells)} times for {len(places)} places; "
                "put quotes round a time that has a decimal comma",
                line,
            )
        rows[place] = _Record(line, cells + [""] * (len(places) - len(cells)))
    for at, place in enumerate(places):
        # A column of remarks is passed over.
        if place not in rows and any(cells[at][:1].isdigit() for _, cells in rows.values()):
            raise Unreadable("has no row; add one, or delete the column", header.line, place)
    if len(rows) < 2:
        raise Unreadable(_NO_TABLE)
    kept = [place in rows for place in places]
    places = list(compress(places, kept))
    ordered = [_Record(rows[p].line, list(compress(rows[p].cells, kept))) for p in places]
    # That is how `gamespace distances` heads its table, in which every empty cell is meant.
    return _Table(places, ordered, is_directed=corner == "from")


def _places(titles: list[str], line: int) -> list[str]:
    places = list(map(_name, titles))
    for at, place in enumerate(places):
        if not place:
            raise Unreadable(f"place {at + 1} has no name; name its column, or delete it", line)
        if place in places[:at]:
            raise Unreadable(f"has two columns named {quoted(place)}; keep one", line)
    return places


def _name(label: str) -> str:
    """A place's name, without the apostrophe that marks it as text in a spreadsheet."""
    return re.sub(r"^'(?=\s*[-=+@])", "", label)


def _folded(label: str) -> str:
    """A name with no regard to letter case, spacing or the form of its letters."""
    return " ".join(unicodedata.normalize("NFKC", _name(label)).casefold().split())


def _times(table: _Table, separator: str) -> Floats:
    """The table's seconds. Where one whole triangle of it is empty, the other stands for both."""
    size, every = len(table.places), [cell for _, cells in table.rows for cell in cells]

    def location(at: int) -> tuple[int, str]:
        return table.rows[at // size].line, table.places[at % size]

    times = np.array(read_times(every, separator, location)).reshape(size, size)
    for at, (line, cells) in enumerate(table.rows):
        if 0 < times[at, at] < math.inf:
            problem = f"the time from a place to itself must be 0 or empty, not {quoted(cells[at])}"
            raise Unreadable(problem, line, table.places[at])
    np.fill_diagonal(times, 0)
    is_empty = np.array([not cell for cell in every]).reshape(size, size)
    above = np.triu_indices(size, 1)
    if not table.is_directed and (is_empty[above].all() or is_empty.T[above].all()):
        np.minimum(times, times.T, out=times)
    return times
