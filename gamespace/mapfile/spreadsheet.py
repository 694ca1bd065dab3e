"""Reads a CSV file as a spreadsheet saves it: finds the header, and reads numbers and switches."""

import csv
import io
import json
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice
from pathlib import Path

from gamespace.mapfile import disk
from gamespace.phrases import listed

MOST_BYTES = 64 * disk.MEGABYTE
MOST_ROWS = 1_000_000
MOST_TITLE_ROWS = 100
NOT_UTF_8 = 'is not UTF-8 text; save it as "CSV UTF-8"'
# A true minus sign, and the full-width figures of an East Asian keyboard.
_PLAIN_FIGURES = {0x2212: ord("-")} | {ord(mark) + 0xFEE0: ord(mark) for mark in "+-.,0123456789"}
_SWITCHES = dict.fromkeys(["true", "yes", "y", "1", "1.0", "1,0", "x"], True)
_SWITCHES |= dict.fromkeys(["false", "no", "n", "0", "0.0", "0,0"], False)


class Unreadable(disk.Unreadable):
    """What is wrong, and on which line and in which columns if that is known."""

    def __init__(self, problem: str, line: int = 0, *columns: str) -> None:
        super().__init__(problem)
        self.problem, self.line, self.columns = problem, line, columns


@dataclass(frozen=True)
class Row:
    """A row under the header, with the line of the file on which it starts."""

    line: int
    cells: dict[str, str]  # those of known columns that are not empty


class Numbers:
    """Reads numbers with the decimal mark that a file's `cells` show it to use."""

    def __init__(self, cells: Iterable[str], separator: str) -> None:
        # A cell that is a number with only one of the two marks shows that the file uses that one.
        readings = map(_readings, set(cells))
        self._marks = {mark for found in readings if len(found) == 1 for mark in found}
        self._separator = separator

    def read(self, cell: str, line: int, column: str) -> float:
        """A cell's value. Raises Unreadable if it is no number, or could be either of two.

        >>> Numbers(["1,250", "0,5"], ";").read("1,250", 2, "x")
        1.25
        """
        readings = _readings(cell)
        if not readings:
            problem = f"{quoted(cell)} is not a number such as 12.5" if cell else "is empty"
            raise Unreadable(problem, line, column)
        if len(set(readings.values())) == 1:
            return next(iter(readings.values()))
        # 1,250 has two readings. The file's other numbers may show which mark is the decimal one.
        if len(self._marks) == 1:
            return readings[next(iter(self._marks))]
        if self._separator == "," and "." in cell and not self._marks:
            return readings["."]
        small, large = sorted(readings.values(), key=abs)
        advice = f"write {large:.0f} or {cell}0"
        raise Unreadable(f"{quoted(cell)} may be {large:.0f} or {small}; {advice}", line, column)

    def decimal_mark(self, cells: Iterable[tuple[int, str]]) -> str:
        """The mark for a whole file, given some of its cells with their lines.

        Raises Unreadable if one of them could be either of two numbers.
        """
        for line, cell in cells:
            if len(set(_readings(cell).values())) > 1:
                self.read(cell, line, "")
        return "," if self._marks == {","} else "."


class Spreadsheet:
    """The rows under a header that has some of the `known` columns. `numeric` ones hold numbers."""

    def __init__(
        self, path: Path, known: Sequence[str], numeric: Sequence[str], most_rows: int = MOST_ROWS
    ) -> None:
        text = text_of(path)
        self._known = {plain(column): column for column in known}
        self._separator, self.line = self._find_header(text)
        records = (record for record in records_of(text, self._separator) if record[0] >= self.line)
        header = next(records)[1]
        places = self._places(header)
        self.titles = {column: header[at] for column, at in places.items()}
        self.rows: list[Row] = []
        unused: set[int] = set()
        for line, cells in records:
            filled = [cell for cell in cells if cell]
            if cells == header or (len(filled) == 1 and filled[0].startswith(("#", "```"))):
                continue
            if any(cells[len(header) :]):
                raise Unreadable(
                    f"has {len(cells)} cells, and the header {len(header)}; "
                    f"put quotes round a cell that holds {quoted(self._separator)}",
                    line,
                )
            held = {name: cells[at] for name, at in places.items() if any(cells[at : at + 1])}
            if held:
                self.rows.append(Row(line, held))
                unused.update(at for at, cell in enumerate(cells) if cell)
            if len(self.rows) > most_rows + 1:  # one may be a total
                raise Unreadable(f"has more than {most_rows:,} rows, which is the limit")
        self.unused = [
            quoted(header[at]) if header[at] else str(at + 1)
            for at in sorted(unused - set(places.values()))
        ]
        """The columns that hold something but are not known: each one's title, or its number."""
        numbers = (row.cells.get(column, "") for row in self.rows for column in numeric)
        self._numbers = Numbers(numbers, self._separator)

    def number(self, row: Row, column: str) -> float:
        return self._numbers.read(row.cells.get(column, ""), row.line, column)

    def switch(self, row: Row, column: str) -> bool:
        if (cell := row.cells[column]).casefold() not in _SWITCHES:
            problem = f"{quoted(cell)} must be true or false, yes or no, or 1 or 0"
            raise Unreadable(problem, row.line, column)
        return _SWITCHES[cell.casefold()]

    def _find_header(self, text: str) -> tuple[str, int]:
        """The separator, and the first line, that give the most known columns."""
        most, found = 1, None
        for separator in separators(text):
            # Quotes that make no sense with this separator may with another.
            with suppress(Unreadable):
                for line, cells in islice(records_of(text, separator), MOST_TITLE_ROWS):
                    if (count := len(self._known.keys() & map(plain, cells))) > most:
                        most, found = count, (separator, line)
        if found is None:
            columns = listed(list(self._known.values())[:3])
            raise Unreadable(f"has no header; add a row that names the columns, such as {columns}")
        return found

    def _places(self, header: list[str]) -> dict[str, int]:
        """The index of each known column. A title that is nearly a known one is an error."""
        places: dict[str, int] = {}
        for at, title in enumerate(header):
            column = self._known.get(plain(title))
            if column and places.setdefault(column, at) != at:
                raise Unreadable(f"has two columns named {quoted(title)}; keep one", self.line)
        absent = [word for word, column in self._known.items() if column not in places]
        for title in header:
            word = plain(re.sub(r"[(\[].*", "", title))
            close = [other for other in absent if sorted(other) == sorted(word)]
            close += get_close_matches(word, absent, cutoff=0.75)
            if close and plain(title) not in self._known:
                raise Unreadable(
                    f'{quoted(title)} is not a known column; did you mean "{self._known[close[0]]}"'
                    "? If not, give it a title that is less alike",
                    self.line,
                )
        return places


def quoted(cell: str) -> str:
    return json.dumps(cell[:60], ensure_ascii=False)


def plain(title: str) -> str:
    """A word without its letter case, spaces or punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", title).casefold())


def text_of(path: Path) -> str:
    """A CSV file's text, with plain line ends. Raises Unreadable."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise Unreadable('is a workbook; save its sheet as "CSV UTF-8"')
    try:
        text = disk.read_bytes(path, "table", MOST_BYTES).decode("utf-8-sig")
    except disk.Unreadable as error:
        raise Unreadable(str(error)) from None
    except UnicodeDecodeError:
        raise Unreadable(NOT_UTF_8) from None
    if "\0" in text:
        raise Unreadable(NOT_UTF_8)
    return re.sub(r"\r\n?", "\n", text)


def separators(text: str) -> str:
    """The separators that a file may use: the one that it states, or else all the usual ones."""
    stated = re.match(r'"?sep=([^"\r\n])', text, re.IGNORECASE)
    return stated[1] if stated else ",;\t|"


def records_of(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row's first line, and its cells."""
    # macOS may spell é as an e and an accent, and a web page may leave spaces of no width.
    text = unicodedata.normalize("NFC", text).replace("\u200b", "")
    # A space typed after a closing quote would be an error to the strict reader.
    text = re.sub(rf'" +(?={re.escape(separator)}|$)', '"', text, flags=re.MULTILINE)
    reader = csv.reader(
        io.StringIO(text), delimiter=separator, skipinitialspace=separator != " ", strict=True
    )
    line = 1
    try:
        for cells in reader:
            yield line, [cell.strip() for cell in cells]
            line = reader.line_num + 1
    except csv.Error as error:
        raise Unreadable(f"has a quote that does not close its cell ({error})", line) from None


def _readings(cell: str) -> dict[str, float]:
    """A cell's value for each decimal mark with which it is a number."""
    cell = re.sub(r"[\s'\u2019]", " ", cell.translate(_PLAIN_FIGURES).removeprefix("'"))
    readings = {}
    for mark, other in (".,", ",."):
        whole = rf"\d*|[1-9]\d{{0,2}}([{other} ]\d{{3}})+"
        if re.fullmatch(rf"[-+]?(?=[{mark}]?\d)({whole})([{mark}]\d*)?([eE][-+]?\d+)?", cell):
            readings[mark] = float(re.sub(f"[{other} ]", "", cell).replace(mark, "."))
    return readings
