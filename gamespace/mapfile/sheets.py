"""Nodes and links from the CSV files under [csv]. Rows become tables before validation."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from gamespace.errors import MapError
from gamespace.mapfile.disk import beside
from gamespace.mapfile.messages import problems, spelled
from gamespace.mapfile.schema import MOST_LINKS, MOST_NODES, Csv
from gamespace.mapfile.spreadsheet import Row, Spreadsheet, Unreadable, plain, quoted
from gamespace.mapfile.variants import changed
from gamespace.phrases import listed, suggest

Tables = dict[str, Any]

_MOST_PROBLEMS = 20
_MOST_ROWS = {"nodes": MOST_NODES, "links": MOST_LINKS}
_NODE_NUMBERS = ("value", "importance", "radius", "respawn", "claim_time")
_LINK_AXES = ("x0", "y0", "z0", "x1", "y1", "z1")
# For each kind of file: its columns, and those that hold numbers.
_COLUMNS = {
    "nodes": (
        ("name", *"xyz", "kind", "tags", "team", *_NODE_NUMBERS),
        (*"xyz", *_NODE_NUMBERS),
    ),
    "links": (
        ("from", "to", "one_way", "two_way", "teams", "movement", "length", *_LINK_AXES),
        ("length", *_LINK_AXES),
    ),
}


@dataclass(frozen=True)
class RowCredits:
    """For each key that a row gave, such as ("nodes", "drake", "at"), where its cells are."""

    cells: Mapping[tuple[str | int, ...], str] = field(default_factory=dict)
    notes: Sequence[str] = ()  # about cells that gave no key

    def without(self, changes: Tables) -> "RowCredits":
        """Less the keys of nodes that the map file sets itself."""
        nodes = changes.get("nodes")
        typed = {
            ("nodes", name, key)
            for name, node in (nodes.items() if isinstance(nodes, dict) else ())
            for key in (node if isinstance(node, dict) else ())
        }
        return replace(self, cells={key: at for key, at in self.cells.items() if key not in typed})

    def _located(self, found: list[str]) -> list[str]:
        """The problems, with file, line and column before each that is about a row."""
        places = {spelled(key): place for key, place in self.cells.items()} if found else {}
        lines = []
        for problem in found:
            key = re.match(r'(nodes\.("(\\.|[^"\\])*"|[\w-]+)|links\[\d+\])(\.\w+)?', problem)
            if key and (place := places.get(key[0])):
                # A link's number means nothing to somebody who looks at its row.
                problem = f"{place}: " + re.sub(r"^links\[\d+\]\.(\w+: )?", "", problem)
            lines.append(problem)
        return lines

    @contextmanager
    def naming(self) -> Iterator[None]:
        """Makes the errors of a block name the rows that they are about."""
        try:
            yield
        except MapError as error:
            raise MapError(error.path, *self._located(list(error.problems))) from None


def with_rows(
    path: Path, tables: Tables, variant: Tables | None = None
) -> tuple[Tables, RowCredits]:
    """A map file's tables with the rows of its CSV files, or of those that a variant names."""
    swap = {key: new for key, new in (variant or {}).items() if key == "csv"}
    named = changed(tables, swap).get("csv")
    nodes, links = tables.get("nodes", {}), tables.get("links", [])
    if not (swap or isinstance(named, dict)):
        return tables, RowCredits()
    try:
        files = Csv.model_validate(named or {})
    except ValidationError as error:
        raise MapError(path, *problems(error, Csv, ("csv",))) from None
    if not (isinstance(nodes, dict) and isinstance(links, list)):
        return tables, RowCredits()

    source = tables["source"] if isinstance(tables.get("source"), dict) else {}
    rows = _Rows(files, is_flat="image" in source, first_link=len(links))
    for kind, typed in (("nodes", files.nodes), ("links", files.links)):
        if typed:
            rows.read(kind, typed, beside(path, typed))
    # A change to a row that is not there is a slip, unless the scene or another file has that node.
    strays = [name for name, node in nodes.items() if name not in rows.nodes and _is_change(node)]
    if swap and "godot" not in source:
        nodes = {name: node for name, node in nodes.items() if name not in strays}
    elif files.nodes and not rows.problems and "godot" not in source:
        rows.problems += [
            f"{spelled(('nodes', name))} is not a row of {files.nodes}"
            f"{'' if nodes[name] is False else ', and has no at'}; {suggest(name, rows.nodes)}"
            for name in strays
        ]
    if rows.problems:
        more = len(rows.problems) - _MOST_PROBLEMS
        rest = [f"and {more} more problems in CSV files"] * (more > 0)
        raise MapError(path, *rows.problems[:_MOST_PROBLEMS], *rest)
    merged = {"nodes": changed(rows.nodes, nodes), "links": links + rows.links}
    return tables | merged, RowCredits(rows.cells, rows.notes).without(tables).without(
        variant or {}
    )


def _is_change(node: object) -> bool:
    return node is False or (isinstance(node, dict) and "at" not in node)


class _Rows:
    """Collects the tables that rows stand for, their places, and their problems."""

    # Of the file that is being read:
    _file: str
    _sheet: Spreadsheet
    _axes: dict[str, list[str]]

    def __init__(self, files: Csv, *, is_flat: bool, first_link: int) -> None:
        self._kinds = {plain(kind): tags for kind, tags in files.kinds.items()}
        self._is_flat, self._first_link = is_flat, first_link
        self._lines: dict[str, int] = {}
        self.nodes: Tables = {}
        self.links: list[Tables] = []
        self.cells: dict[tuple[str | int, ...], str] = {}
        self.problems: list[str] = []
        self.notes: list[str] = []

    def read(self, kind: str, typed: str, path: Path) -> None:
        self._file = typed
        with self._collecting():
            self._sheet = sheet = Spreadsheet(path, *_COLUMNS[kind], _MOST_ROWS[kind])
            if kind == "nodes" and "name" not in sheet.titles:
                raise Unreadable('has no column "name"', sheet.line)
            if unused := listed(sheet.unused):
                columns = f"columns {unused} are" if sheet.unused[1:] else f"column {unused} is"
                self.notes.append(f"{typed}: {columns} not used")
            ends = {"at": ""} if kind == "nodes" else {"from": "0", "to": "1"}
            self._axes = {key: self._axes_of(key, ending) for key, ending in ends.items()}
            for row in sheet.rows:
                with self._collecting():
                    (self._node if kind == "nodes" else self._link)(row)

    def _axes_of(self, key: str, ending: str) -> list[str]:
        """The columns that hold a point."""
        sheet, (x, y, z) = self._sheet, (axis + ending for axis in "xyz")
        axes = [axis for axis in (x, y, z) if axis in sheet.titles]
        if len(axes) == 3:
            axes = [axis for axis in axes if any(axis in row.cells for row in sheet.rows)] or [x, y]
        if len(axes) == 3 and self._is_flat:
            # The height is the same in every row.
            varied = [
                axis
                for axis in (y, z)
                if len({sheet.number(row, axis) for row in sheet.rows if axis in row.cells} - {0})
                > (len(sheet.rows) > 1)
            ]
            if len(varied) != 1:
                problem = "the map is flat; delete the column that is the height, or rename it"
                raise Unreadable(problem, sheet.line, y, z)
            axes = [x, *varied]
        if (x not in axes or len(axes) < 2) and key not in sheet.titles:
            other = f', or "{key}" with the names of nodes' * bool(ending)
            raise Unreadable(f'needs the columns "{x}" and "{y}", filled in{other}', sheet.line)
        return axes

    def _node(self, row: Row) -> None:
        sheet, cells = self._sheet, row.cells
        if not (name := cells.get("name")):
            raise Unreadable("is empty; every node needs a name", row.line, "name")
        if row is sheet.rows[-1] and self._is_total(row):
            return
        if (first := self._lines.setdefault(name, row.line)) != row.line:
            raise Unreadable(f"{quoted(name)} is on line {first} too; rename one", row.line, "name")
        node: Tables = {"at": [sheet.number(row, axis) for axis in self._axes["at"]]}
        node |= {key: sheet.number(row, key) for key in _NODE_NUMBERS if key in cells}
        if "team" in cells:
            node["team"] = cells["team"]
        kinds = _words(cells.get("kind", ""))
        tags = [tag for kind in kinds for tag in self._kinds.get(plain(kind), [kind])]
        if tags := list(dict.fromkeys(tags + _words(cells.get("tags", "")))):
            node["tags"] = tags
        self.nodes[name] = node
        columns = {"at": self._axes["at"], "tags": sorted({"kind", "tags"} & set(cells))}
        self._remember(("nodes", name), row, node, columns)

    def _is_total(self, row: Row) -> bool:
        """Whether a row sums up those above it. A node that is merely called Total does not."""
        if plain(row.cells["name"]) not in ("total", "totals", "grandtotal", "sum"):
            return False
        above = sum(node["at"][0] for node in self.nodes.values())
        return "x" not in row.cells or math.isclose(
            self._sheet.number(row, "x"), above, rel_tol=1e-4
        )

    def _link(self, row: Row) -> None:
        sheet, cells = self._sheet, row.cells
        link: Tables = {key: _words(cells[key]) for key in ("teams", "movement") if key in cells}
        columns = {}
        for key, axes in self._axes.items():
            has_point = any(axis in cells for axis in axes)
            if key in cells and has_point:
                raise Unreadable("give a node or a point, not both", row.line, key, *axes)
            if key not in cells and not has_point:
                raise Unreadable("is empty", row.line, *([key] if key in sheet.titles else axes))
            link[key] = cells.get(key) or [sheet.number(row, axis) for axis in axes]
            columns[key] = axes if has_point else [key]
        if "length" in cells:
            link["length"] = sheet.number(row, "length")
        ways = [key for key in ("one_way", "two_way") if key in cells]
        answers = {sheet.switch(row, key) == (key == "one_way") for key in ways}
        if len(answers) > 1:
            raise Unreadable("contradict each other", row.line, *ways)
        # Where only some rows are ticked as two-way, a blank may well mean no.
        if not ways and "two_way" in sheet.titles and "one_way" not in sheet.titles:
            raise Unreadable("is empty; write yes or no", row.line, "two_way")
        link["one_way"] = True in answers
        self._remember(("links", self._first_link + len(self.links)), row, link, columns)
        self.links.append(link)

    def _remember(
        self, entry: tuple[str, str | int], row: Row, table: Tables, columns: dict[str, list[str]]
    ) -> None:
        self.cells[entry] = self._place(row.line)
        for key in table:
            self.cells[*entry, key] = self._place(row.line, *columns.get(key, [key]))

    def _place(self, line: int, *columns: str) -> str:
        titles = [self._sheet.titles.get(column, column) for column in columns]
        named = f", column{'s' * (len(titles) > 1)} {listed(titles)}" * bool(titles)
        return f"{self._file}, line {line}{named}" if line else self._file

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        try:
            yield
        except Unreadable as error:
            self.problems.append(f"{self._place(error.line, *error.columns)}: {error.problem}")


def _words(cell: str) -> list[str]:
    return [word.strip() for word in re.split(r"[,;\n]", cell) if word.strip()]
