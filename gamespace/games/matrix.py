"""Reads a CSV table of travel times, which stands in for a map in the games.

Rows are starts and columns are goals. A time is a number of seconds, m:ss, or has a unit. An empty
cell is no way, but where a whole triangle is empty the times are the same both ways.
"""

import math
import re
import unicodedata
from collections.abc import Iterable
from itertools import chain, compress
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats
from gamespace.errors import MapError
from gamespace.mapfile.spreadsheet import (
    MOST_TITLE_ROWS,
    Numbers,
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
LONGEST_TIME = 1e12

_NO_TABLE = (
    "is not a table of times; name the places in the first row and again in the first column, "
    "and put the time from each row's place to each column's in the cells"
)
_NO_WAY = {"", "-", "\u2013", "\u2014", "x", "inf", "infinity", "∞", "no way", "n/a", "na"}
_UNITS = {"s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1, "h": 3600}
_UNITS |= {"min": 60, "mins": 60, "minute": 60, "minutes": 60}
_WITH_UNIT = re.compile(rf"(.*\d)\s*({'|'.join(_UNITS)})\.?", re.IGNORECASE)
_CLOCK = re.compile(r"'?(?:(\d{1,6}):(?=[0-5]?\d:))?(\d{1,6}):([0-5]\d(?:[.,]\d+)?)")
# Of the bare numbers that one group matches, all are written with the same decimal mark, or none.
_BARE = re.compile(
    r"(?=.*[1-9])(?:(\d{1,9})|([1-9]\d?\d?\.\d{3})|([1-9]\d?\d?,\d{3})|(\d{1,9}\.\d+)|(\d{1,9},\d+))",
    re.ASCII,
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
        where = [f"line {error.line}"] * bool(error.line)
        where += [f"column {quoted(column)}" for column in error.columns]
        raise MapError(path, ": ".join(filter(None, [", ".join(where), error.problem]))) from None


def _find_table(text: str) -> tuple[str, _Table]:
    """The header is the row that names the most of the rows under it."""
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
    """For a table that names its rows at the right."""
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
    """A square with zeros on its diagonal, under a row of names or none: then they are 1, 2, ..."""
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
    return " ".join(unicodedata.normalize("NFKC", _name(label)).casefold().split())


def _times(table: _Table, separator: str) -> Floats:
    every = list(chain.from_iterable(cells for _, cells in table.rows))
    # A large table has a million cells, so the first bare number of each form speaks for the rest.
    firsts: dict[int | str | None, int] = {}
    forms = [bare.lastindex if (bare := _BARE.fullmatch(cell)) else cell for cell in every]
    for at, form in enumerate(forms):
        firsts.setdefault(form, at)
    size = len(table.places)
    where = {
        every[at]: (table.rows[at // size].line, table.places[at % size]) for at in firsts.values()
    }
    numbers = Numbers((_amount(cell)[0] for cell in where), separator)
    seconds = {cell: _seconds(cell, numbers, *place) for cell, place in where.items()}
    _require_one_scale((cell for cell in seconds if 0 < seconds[cell] < math.inf), where)
    # The mark in 1,250 may have turned out to stand for thousands.
    marks = {
        form: "." if seconds[every[at]] == float(every[at].replace(",", ".")) else ""
        for form, at in firsts.items()
        if isinstance(form, int)
    }
    times = np.array(
        [
            float(cell.replace(".", ",").replace(",", marks[form]))
            if isinstance(form, int)
            else seconds[cell]
            for cell, form in zip(every, forms, strict=True)
        ]
    ).reshape(size, size)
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


def _amount(cell: str) -> tuple[str, int]:
    """A cell's number, and the seconds in its unit."""
    found = _WITH_UNIT.fullmatch(cell)
    return (found[1], _UNITS[found[2].casefold()]) if found else (cell, 1)


def _seconds(cell: str, numbers: Numbers, line: int, column: str) -> float:
    if cell.casefold() in _NO_WAY:
        return math.inf
    if clock := _CLOCK.fullmatch(cell):
        hours, minutes, seconds = clock.groups("0")
        return 3600 * int(hours) + 60 * int(minutes) + float(seconds.replace(",", "."))
    amount, unit = _amount(cell)
    if not re.fullmatch(r"[-+\u2212\d\s.,'\u2019eE]+", amount):
        raise Unreadable(f"{quoted(cell)} is not a time such as 90, 1:30 or 1.5 min", line, column)
    time = unit * numbers.read(amount, line, column)
    if not 0 <= time <= LONGEST_TIME:
        problem = f"{quoted(cell)} is not a possible time; leave the cell empty if there is no way"
        raise Unreadable(problem, line, column)
    return time


def _require_one_scale(times: Iterable[str], where: dict[str, tuple[int, str]]) -> None:
    """Refuses the cells that could be out by a factor of 60."""
    cells = list(times)
    clocks = [cell for cell in cells if ":" in cell]
    if clocks and all(re.fullmatch(r"\d+:\d+:00", cell) for cell in clocks):
        for cell in (cell for cell in clocks if not re.match("0+:", cell)):
            raise Unreadable(
                f"{quoted(cell)} may be hours, or what a spreadsheet makes of {cell[:-3]}; "
                "write the times in seconds",
                *where[cell],
            )
    if others := clocks or [cell for cell in cells if _amount(cell)[1] > 1]:
        for cell in (cell for cell in cells if ":" not in cell and _amount(cell)[0] == cell):
            raise Unreadable(
                f"{quoted(cell)} may be seconds or minutes, beside {quoted(others[0])}; "
                f"write {cell} s or {cell} min",
                *where[cell],
            )
