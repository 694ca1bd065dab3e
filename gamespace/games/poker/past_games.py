"""Reads a CSV file of past CityPoker games: how fast each team went, and how long it searched."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gamespace.errors import MapError
from gamespace.games.matrix import located
from gamespace.mapfile.fields import LARGEST
from gamespace.mapfile.spreadsheet import Row, Spreadsheet, Unreadable, plain, quoted
from gamespace.phrases import number, suggest

_FIGURES = ("speed", "travel_time", "search_time")
_GAPS = ("", "?", "-", "\u2013", "\u2014", "na", "n/a", "#n/a", "nan", "null", "none")
_MOST_PROBLEMS = 20


@dataclass(frozen=True)
class Record:
    """A team went from `start` to `goal`, and searched there. None is a gap."""

    line: int
    team: str
    start: str | None
    goal: str
    speed: float | None
    travel_time: float | None
    search_time: float | None


def folded(name: str) -> str:
    """A team's or place's name in the form in which its spellings compare equal."""
    return plain(name) or name


def read_past_games(path: Path, places: Sequence[str]) -> list[Record]:
    """The records in a CSV file. Raises MapError, with all that is wrong."""
    try:
        sheet = Spreadsheet(path, ("team", "from", "to", *_FIGURES), _FIGURES)
    except Unreadable as error:
        raise MapError(path, located(error)) from None
    absent = [f'a column "{column}"' for column in ("team", "to") if column not in sheet.titles]
    if not sheet.titles.keys() & _FIGURES:
        absent.append('a column "speed", "travel_time" or "search_time"')
    if absent:
        raise MapError(path, *(f"line {sheet.line}: the header needs {one}" for one in absent))

    names = {folded(place): place for place in places} | {place: place for place in places}
    records, problems = [], []
    for row in sheet.rows:
        try:
            records.append(_record(sheet, row, names))
        except Unreadable as error:
            problems.append(located(error))
        if len(problems) == _MOST_PROBLEMS:
            raise MapError(path, *problems, f"the rows after line {row.line} were not read")
    if problems or not records:
        raise MapError(path, *problems or ["has no rows under its header"])
    return records


def _record(sheet: Spreadsheet, row: Row, names: dict[str, str]) -> Record:
    def is_gap(column: str) -> bool:
        return row.cells.get(column, "").casefold() in _GAPS

    def place(column: str) -> str | None:
        typed = row.cells.get(column, "")
        if (found := names.get(typed) or names.get(folded(typed))) or is_gap(column):
            return found
        advice = suggest(typed, names.values())
        raise Unreadable(f"{quoted(typed)} is not a place; {advice}", row.line, column)

    def figure(column: str) -> float | None:
        if is_gap(column):
            return None
        value, least = sheet.number(row, column), 0 if column == "search_time" else 1 / LARGEST
        if not least <= value <= LARGEST:
            limit = f"{'more than' if least else 'at least'} 0, and at most {LARGEST:g}"
            raise Unreadable(f"{number(value)} must be {limit}", row.line, column)
        return value

    start, goal = place("from"), place("to")
    speed, travel_time, search_time = map(figure, _FIGURES)
    if "team" not in row.cells or goal is None:
        raise Unreadable("is empty", row.line, "team" if goal else "to")
    if speed and travel_time:
        raise Unreadable("has both a speed and a travel_time; keep one", row.line)
    if (speed or travel_time) and start in (None, goal):
        raise Unreadable("must name the other place that the team came from", row.line, "from")
    return Record(row.line, row.cells["team"], start, goal, speed, travel_time, search_time)
