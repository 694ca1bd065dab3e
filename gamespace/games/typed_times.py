"""Reads the times in a table's cells as people type them: 90, 1:30, 1.5 min, or none."""

import math
import re
from collections.abc import Callable, Mapping, Sequence

from gamespace.mapfile.fields import LARGEST
from gamespace.mapfile.spreadsheet import Numbers, Unreadable, quoted

Location = tuple[int, str]
"""A cell's line, and the name of its column."""

_NO_WAY = {"", "-", "\u2013", "\u2014", "x", "inf", "infinity", "∞", "no way", "n/a", "na"}
_UNITS = {"s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1, "h": 3600}
_UNITS |= {"min": 60, "mins": 60, "minute": 60, "minutes": 60}
_WITH_UNIT = re.compile(rf"(.*\d)\s*({'|'.join(_UNITS)})\.?", re.IGNORECASE)
_CLOCK = re.compile(r"'?(?:(\d{1,6}):(?=[0-5]?\d:))?(\d{1,6}):([0-5]\d(?:[.,]\d+)?)")
# The forms of a bare number, one for each group: 125, 1.250, 1,250, 1.25 and 1,25. All the numbers
# of one form have the same decimal mark, or none.
_BARE = re.compile(
    r"(?=.*[1-9])(?:(\d{1,9})|([1-9]\d?\d?\.\d{3})|([1-9]\d?\d?,\d{3})|(\d{1,9}\.\d+)|(\d{1,9},\d+))",
    re.ASCII,
)


def read_times(
    cells: Sequence[str], separator: str, location: Callable[[int], Location]
) -> list[float]:
    """The seconds in each cell, which are inf for no way.

    Raises Unreadable, with the `location` of the cell's index, if a time is wrong or ambiguous.

    >>> read_times(["1:30", "1,5 min", "12 s", ""], ";", lambda at: (at, "a"))
    [90.0, 90.0, 12.0, inf]
    """
    # A large table has a million cells, so only the first bare number of each form is read in full.
    forms = [bare.lastindex if (bare := _BARE.fullmatch(cell)) else cell for cell in cells]
    firsts: dict[int | str | None, int] = {}
    for at, form in enumerate(forms):
        firsts.setdefault(form, at)
    where = {cells[at]: location(at) for at in firsts.values()}
    numbers = Numbers((_amount(cell)[0] for cell in where), separator)
    seconds = {cell: _seconds(cell, numbers, *place) for cell, place in where.items()}
    _require_one_scale([cell for cell in seconds if 0 < seconds[cell] < math.inf], where)
    # The mark in 1,250 may have turned out to stand for thousands.
    marks = {
        form: "." if seconds[cells[at]] == float(cells[at].replace(",", ".")) else ""
        for form, at in firsts.items()
        if isinstance(form, int)
    }
    return [
        float(cell.replace(".", ",").replace(",", marks[form]))
        if isinstance(form, int)
        else seconds[cell]
        for cell, form in zip(cells, forms, strict=True)
    ]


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
    if not 0 <= time <= LARGEST:
        problem = f"{quoted(cell)} is not a possible time; leave the cell empty if there is no way"
        raise Unreadable(problem, line, column)
    return time


def _require_one_scale(cells: Sequence[str], where: Mapping[str, Location]) -> None:
    """Raises Unreadable for a cell that could be out by a factor of 60."""
    clocks = [cell for cell in cells if ":" in cell]
    hours = [cell for cell in clocks if not re.match("0+:", cell)]
    if hours and all(re.fullmatch(r"\d+:\d+:00", cell) for cell in clocks):
        cell = hours[0]
        raise Unreadable(
            f"{quoted(cell)} may be hours, or what a spreadsheet makes of {cell[:-3]}; "
            "write the times in seconds",
            *where[cell],
        )
    minutes = clocks or [cell for cell in cells if _amount(cell)[1] > 1]
    bare = [cell for cell in cells if ":" not in cell and _amount(cell)[0] == cell]
    if minutes and bare:
        cell = bare[0]
        raise Unreadable(
            f"{quoted(cell)} may be seconds or minutes, beside {quoted(minutes[0])}; "
            f"write {cell} s or {cell} min",
            *where[cell],
        )
