"""Nodes and links from the CSV files under [csv]. Rows become tables before validation."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path

from pydantic import ValidationError

from gamespace.errors import Cells, MapError, Problem
from gamespace.mapfile.disk import beside
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.merging import Addition, Merger, changes_a_node
from gamespace.mapfile.messages import problems
from gamespace.mapfile.schema import MOST_LINKS, MOST_NODES, Csv
from gamespace.mapfile.spreadsheet import Row, Spreadsheet, Unreadable, plain, quoted
from gamespace.mapfile.variants import changed
from gamespace.phrases import counted, listed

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


def add_rows(
    merger: Merger, path: Path, variant: Tables, *, is_flat: bool, source_has_nodes: bool
) -> tuple[list[LevelObject], list[str]]:
    """Merges in the rows of the CSV files that the map file at `path`, or its variant, names.

    Returns the nodes' rows for [roles], and notes on the columns that were not used.
    Raises MapError.
    """
    swap = {key: new for key, new in variant.items() if key == "csv"}
    named = changed(merger.tables, swap).get("csv")
    nodes, links = merger.tables.get("nodes", {}), merger.tables.get("links", [])
    if not (swap or isinstance(named, dict)):
        return [], []
    try:
        files = Csv.model_validate(named or {})
    except ValidationError as error:
        raise MapError(path, *problems(error, Csv, ("csv",))) from None
    if not (isinstance(nodes, dict) and isinstance(links, list)):
        return [], []

    rows = _Rows(files, is_flat=is_flat)
    for kind, typed in (("nodes", files.nodes), ("links", files.links)):
        if typed:
            rows.read(kind, typed, beside(path, typed))
    # A change to a row that is not there is a slip, unless the source or another file has the node.
    strays = [
        name for name, node in nodes.items() if name not in rows.nodes and changes_a_node(node)
    ]
    for name in () if source_has_nodes or rows.problems else strays:
        if swap:
            del nodes[name]
        elif files.nodes:
            rows.problems.append(merger.stray(name, f"a row of {files.nodes}", rows.nodes))
    if rows.problems:
        more = len(rows.problems) - _MOST_PROBLEMS
        rest = [f"and {counted(more, 'more problem')} in CSV files"] if more > 0 else []
        raise MapError(path, *rows.problems[:_MOST_PROBLEMS], *rest)
    for addition in rows.additions:
        merger.add(addition)
    if rows.nodes:
        merger.list_first(rows.nodes)
    return rows.objects, rows.notes


class _Rows:
    """Reads CSV files, and collects what their rows add to the map and what is wrong with them."""

    # Of the file that is being read:
    _file: str
    _sheet: Spreadsheet
    _axes: dict[str, list[str]]

    def __init__(self, files: Csv, *, is_flat: bool) -> None:
        self._kinds = {plain(kind): tags for kind, tags in files.kinds.items()}
        self._is_flat = is_flat
        self._lines: dict[str, int] = {}
        self.nodes: Tables = {}
        self.objects: list[LevelObject] = []
        self.additions: list[Addition] = []
        self.problems: list[Problem] = []
        self.notes: list[str] = []

    def read(self, kind: str, typed: str, path: Path) -> None:
        """Reads one file of "nodes" or "links", which the map file names as `typed`."""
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
        """The columns that hold the point for `key`: "x", "y" and "z" with `ending` added."""
        sheet, (x, y, z) = self._sheet, (axis + ending for axis in "xyz")
        axes = [axis for axis in (x, y, z) if axis in sheet.titles]
        if len(axes) == 3:
            axes = [axis for axis in axes if any(axis in row.cells for row in sheet.rows)] or [x, y]
        if len(axes) == 3 and self._is_flat:
            varied = [axis for axis in (y, z) if not self._may_be_height(axis)]
            if len(varied) != 1:
                problem = "the map is flat; delete the column that is the height, or rename it"
                raise Unreadable(problem, sheet.line, y, z)
            axes = [x, *varied]
        if (x not in axes or len(axes) < 2) and key not in sheet.titles:
            other = f', or "{key}" with the names of nodes' if ending else ""
            raise Unreadable(f'needs the columns "{x}" and "{y}", filled in{other}', sheet.line)
        return axes

    def _may_be_height(self, column: str) -> bool:
        """Whether a column holds only zeros, or only zeros and one other number in several rows."""
        sheet = self._sheet
        values = {sheet.number(row, column) for row in sheet.rows if column in row.cells} - {0}
        return not values or (len(values) == 1 and len(sheet.rows) > 1)

    def _node(self, row: Row) -> None:
        """Adds the node that a row stands for. Raises Unreadable."""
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
        origin = self._cells(row.line)
        self.objects.append(LevelObject(name, name, origin, node["at"].copy, tuple(kinds)))
        columns = {"at": self._axes["at"], "tags": sorted({"kind", "tags"} & set(cells))}
        self._add({"nodes": {name: node}}, row, {key: columns.get(key, [key]) for key in node})

    def _is_total(self, row: Row) -> bool:
        """Whether a row sums up those above it. A node that is merely called Total does not."""
        if plain(row.cells["name"]) not in ("total", "totals", "grandtotal", "sum"):
            return False
        above = sum(node["at"][0] for node in self.nodes.values())
        return "x" not in row.cells or math.isclose(
            self._sheet.number(row, "x"), above, rel_tol=1e-4
        )

    def _link(self, row: Row) -> None:
        """Adds the link that a row stands for. Raises Unreadable."""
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
        self._add({"links": [link]}, row, {key: columns.get(key, [key]) for key in link})

    def _add(self, tables: Tables, row: Row, columns: Mapping[str, Sequence[str]]) -> None:
        """Records a row's node or link. `columns` gives the columns behind each of its keys."""
        cells = {key: self._cells(row.line, *some) for key, some in columns.items()}
        self.additions.append(Addition(tables, self._cells(row.line), cells))

    def _cells(self, line: int, *columns: str) -> Cells:
        titles = tuple(self._sheet.titles.get(column, column) for column in columns)
        return Cells(self._file, line, titles)

    @contextmanager
    def _collecting(self) -> Iterator[None]:
        """Records an Unreadable as a problem with its cells, so that reading goes on."""
        try:
            yield
        except Unreadable as error:
            cells = self._cells(error.line, *error.columns)
            self.problems.append(Problem(error.problem, origin=cells))


def _words(cell: str) -> list[str]:
    return [word.strip() for word in re.split(r"[,;\n]", cell) if word.strip()]
