"""Copies CSV, JSON Lines and Parquet files into the table `records`, with DuckDB.

Every statement is made of this module's own words and of numbers. Paths, titles and cells are only
ever bound as parameters, so none of them can be run as SQL.
"""

import glob
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import duckdb

from gamespace.mapfile.playtest_table import COLUMNS, Column, PlaytestTable
from gamespace.mapfile.spreadsheet import NOT_UTF_8, Unreadable, quoted
from gamespace.playtest import files, limits
from gamespace.progress import announce

Connection = duckdb.DuckDBPyConnection

_SETTINGS: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "allow_community_extensions": False,
    "python_enable_replacements": False,
    "memory_limit": "768MB",  # beyond which it works on the disk
    "threads": 2,  # each takes its share of that memory
}

_SCHEMA = r"""
CREATE TABLE records (
    file INTEGER, line BIGINT, match TEXT, round TEXT, player TEXT, team TEXT, event TEXT,
    winner TEXT, time DOUBLE, x DOUBLE, y DOUBLE, z DOUBLE, problem TEXT, cell TEXT
);
CREATE VIEW usable AS SELECT * FROM records WHERE problem IS NULL;
CREATE MACRO tidy(cell) AS
    coalesce(trim(cell::TEXT, ' "''' || chr(9) || chr(160) || chr(8203)), '');
-- A spreadsheet may save round 3 as 3.0 in one file and as 3 in the next.
CREATE MACRO label(cell) AS CASE WHEN suffix(cell, '0')
    THEN regexp_replace(cell, '^(\d+)[.,]0+$', '\1') ELSE lower(nfc_normalize(cell)) END;
CREATE MACRO bounded(value) AS CASE WHEN abs(value) < 1e15 THEN value END;
CREATE MACRO ungrouped(cell) AS CASE
    WHEN regexp_full_match(cell, '[-+]?\d{1,3}([,''\x{2019}\pZ]\d{3})+(\.\d*)?')
    THEN regexp_replace(cell, '[^-\d.]', '', 'g') ELSE cell END;
CREATE MACRO number(cell) AS bounded(coalesce(
    try_cast(cell AS DOUBLE), try_cast(ungrouped(replace(cell, chr(8722), '-')) AS DOUBLE)
));
CREATE MACRO clock(cell) AS CASE
    WHEN regexp_full_match(cell, '\d+:\d\d(\.\d+)?')
    THEN 60 * try_cast(split_part(cell, ':', 1) AS DOUBLE)
        + try_cast(split_part(cell, ':', 2) AS DOUBLE)
    WHEN contains(cell, ':')
    THEN coalesce(epoch(try_cast(cell AS TIMESTAMP)), epoch(try_cast(cell AS INTERVAL))) END;
"""

_LABELS: tuple[Column, ...] = ("match", "round", "player", "team", "event", "winner")
_CSV = "read_csv($path, auto_detect = false, header = false, strict_mode = false, parallel = false"


@dataclass(frozen=True)
class UnusedRows:
    """The rows of one file that cannot be used for one reason."""

    file: str
    reason: str
    count: int
    first_row: int  # counted from 1 under the header, without empty lines
    first_cell: str

    def __str__(self) -> str:
        cell = f" ({quoted(self.first_cell)})" if self.first_cell else ""
        rows = "1 row" if self.count == 1 else f"{self.count:,} rows"
        return f"{self.file}: {rows} left out: {self.reason}, first in row {self.first_row}{cell}"


class Leftovers(NamedTuple):
    """What the files hold that is not used, and the columns that none of them has."""

    rows: list[UnusedRows]
    titles: list[str]  # of the files' other columns
    missing: list[Column]


class _Table(NamedTuple):
    """One file as a query whose columns are c0, c1 and so on, and `is_broken`."""

    query: str
    parameters: dict[str, Any]
    titles: list[str]
    why_broken: str = ""
    decimal_mark: str = "."
    rows: int = 0  # if the file says so without being read


@contextmanager
def connected(paths: Sequence[Path]) -> Iterator[Connection]:
    """A temporary database that can read only in the folders of `paths`, and load no extension."""
    with (
        TemporaryDirectory(prefix="gamespace-") as folder,
        duckdb.connect(Path(folder, "playtest.duckdb"), config=_SETTINGS) as database,
    ):
        folders = {str(path.resolve().parent) for path in paths}
        database.execute("SET allowed_directories = ?", [[*folders, *map(glob.escape, folders)]])
        database.execute("SET enable_external_access = false; SET enable_progress_bar = false")
        database.execute("SET lock_configuration = true")
        database.execute(_SCHEMA)
        yield database


def read(
    database: Connection, paths: Sequence[Path], settings: PlaytestTable, axes: Sequence[str]
) -> Leftovers:
    """Fills `records`. A position needs the columns in `axes`. Raises MapError for a bad file."""
    limits.require_size(paths)
    tables, stated, rows = [], 0, 0
    for path in paths:
        with files.naming(path), _explained():
            kind = files.kind_of(path)
            tables.append(_OPENERS[kind](database, path, settings))
        limits.require_rows(path, stated := stated + tables[-1].rows)
    alike = Counter(tuple(table.titles) for table in tables)
    others: dict[str, None] = {}
    missing = list(COLUMNS)
    for number, (path, table) in enumerate(zip(paths, tables, strict=True)):
        announce(f"Reading {path.name}")
        # Where no column tells the matches apart, files with the same header are a match each.
        match = str(path) if alike[tuple(table.titles)] > 1 else ""
        with files.naming(path), _explained():
            found = files.columns_in(table.titles, settings.columns)
            files.require_use(table.titles, found, axes)
            constants = {"file": number, "match": match, "most": limits.MOST_ROWS - rows + 1}
            constants["ticks"] = settings.ticks_per_second
            rows += _insert(database, table, found, axes, constants)
        limits.require_rows(path, rows)
        others |= {one: None for at, one in enumerate(table.titles) if at not in found.values()}
        missing = [column for column in missing if column not in found]
    unused = database.execute(
        """SELECT file, problem, count(*), min(line), arg_min(cell, line) FROM records
        WHERE problem IS NOT NULL GROUP BY ALL ORDER BY 1, 4"""
    )
    left_out = [UnusedRows(str(paths[file]), *rest) for file, *rest in unused.fetchall()]
    return Leftovers(left_out, [*filter(None, others)], missing)


@contextmanager
def _explained() -> Iterator[None]:
    """Turns DuckDB's complaints about a file into Unreadable, without its advice on options."""
    try:
        yield
    except (duckdb.InvalidInputException, duckdb.IOException, duckdb.ConversionException) as error:
        if "unicode" in str(error).lower():
            raise Unreadable(NOT_UTF_8) from None
        lines = [line for line in str(error).splitlines() if line.strip()]
        cause = lines[2 if len(lines) > 2 and lines[1].startswith("Original Line") else 0]
        line = re.search(r"on Line: (\d+)", lines[0])
        problem = f"cannot be read: {cause.split('Error: ')[-1]}"
        raise Unreadable(problem, int(line[1]) if line else 0) from None


def _literally(path: Path) -> str:
    """A path that DuckDB takes neither for a pattern nor for an address."""
    return glob.escape(str(path.resolve()))


def _open_csv(database: Connection, path: Path, settings: PlaytestTable) -> _Table:
    layout = files.csv_layout(path, settings.columns)
    width = len(layout.titles)
    columns = ", ".join(f"'c{at}': 'TEXT'" for at in range(width + 1))
    query = f"""SELECT *, tidy(c{width}) <> '' AS is_broken FROM {_CSV}, columns = {{{columns}}},
        delim = $separator, quote = '"', escape = '"', skip = $skip, null_padding = true)"""
    given = {"path": _literally(path), "separator": layout.separator, "skip": layout.header_line}
    return _Table(query, given, layout.titles, "more cells than the header", layout.decimal_mark)


def _open_json(database: Connection, path: Path, settings: PlaytestTable) -> _Table:
    lines = f"""
        SELECT CASE WHEN json_valid(line) AND prefix(ltrim(line), '{{') THEN line END AS entry
        FROM {_CSV}, columns = {{'line': 'TEXT'}}, delim = $separator, quote = '', escape = '')
        WHERE trim(line) <> ''"""
    given = {"path": _literally(path), "separator": "\x1f"}  # which JSON never holds
    keys = database.execute(f"SELECT DISTINCT unnest(json_keys(entry)) FROM ({lines})", given)
    if not (titles := sorted(key for (key,) in keys.fetchall())):
        raise Unreadable('is not JSON Lines: one object on each line, such as {"x": 1, "y": 2}')
    ways = {title: [title] for title in titles}
    for title in settings.columns.values():  # "position.0" is the first entry of "position"
        if title not in ways and title.split(".")[0] in ways:
            ways[title] = title.split(".")
    pointers = [
        "".join("/" + key.replace("~", "~0").replace("/", "~1") for key in way)
        for way in ways.values()
    ]
    cells = ", ".join(f"cells[{at + 1}] AS c{at}" for at in range(len(ways)))
    query = f"""SELECT {cells}, entry IS NULL AS is_broken
        FROM (SELECT entry, json_extract_string(entry, $pointers) AS cells FROM ({lines}))"""
    return _Table(query, given | {"pointers": pointers}, list(ways), "not a JSON object")


def _open_parquet(database: Connection, path: Path, settings: PlaytestTable) -> _Table:
    given, source = {"path": _literally(path)}, "read_parquet($path)"
    titles = [one[0] for one in database.execute(f"FROM {source} LIMIT 0", given).description]
    names = ", ".join(f"c{at}" for at in range(len(titles)))
    ((rows,),) = database.execute(f"SELECT count(*) FROM {source}", given).fetchall()
    query = f"SELECT *, false AS is_broken FROM {source} AS cells({names})"
    return _Table(query, given, titles, rows=rows)


_OPENERS = {"csv": _open_csv, "json": _open_json, "parquet": _open_parquet}


def _insert(
    database: Connection,
    table: _Table,
    found: dict[Column, int],
    axes: Sequence[str],
    constants: dict[str, Any],
) -> int:
    """Adds a file's rows, each with any reason why it cannot be used. Returns their number.

    `found` has the index of each column among the table's titles.
    """

    def cell(column: Column) -> str:
        return f"tidy(c{found[column]})" if column in found else "''"

    def figures(column: Column) -> str:
        swaps = table.decimal_mark == ","
        return f"translate({column}_cell, ',.', '.,')" if swaps else f"{column}_cell"

    every = [*_LABELS, *files.NUMERIC]
    checked = [*(["time"] if "time" in found else []), *axes]
    # An event or a result needs no place, but whatever is given must be a number.
    faults = [f"{name} IS NULL AND ({name}_cell <> '' OR event || winner = '')" for name in checked]
    problems = " ".join(
        f"WHEN {fault} THEN '{name} is no number'"
        for name, fault in zip(checked, faults, strict=True)
    )
    bad_cells = " ".join(
        f"WHEN {fault} THEN {name}_cell" for name, fault in zip(checked, faults, strict=True)
    )
    first = next(iter(found))
    added = database.execute(
        f"""INSERT INTO records
        WITH cells AS (
            SELECT row_number() OVER () AS line, is_broken,
                {", ".join(f"{cell(name)} AS {name}_cell" for name in every)}
            FROM ({table.query})
        ), parsed AS (
            SELECT *, {", ".join(f"label({name}_cell) AS {name}" for name in _LABELS)},
                coalesce(number({figures("time")}) / $ticks, clock(time_cell)) AS time,
                number({figures("x")}) AS x, number({figures("y")}) AS y,
                number({figures("z")}) AS z
            FROM cells
            WHERE is_broken OR ({first}_cell <> $title
                AND ({" OR ".join(f"{name}_cell <> ''" for name in found)}))
        )
        SELECT $file, line, CASE WHEN match = '' THEN $match ELSE match END, round, player, team,
            event, winner, time, x, y, z,
            CASE WHEN is_broken THEN $why_broken {problems} END,
            CASE WHEN is_broken THEN '' {bad_cells} END
        FROM parsed LIMIT $most""",
        table.parameters
        | constants
        | {"why_broken": table.why_broken}
        | {"title": table.titles[found[first]]},  # files that were joined repeat their header
    )
    return int(added.fetchall()[0][0])
