"""A route, and a table of walks between nodes, as text, JSON and CSV."""

import csv
import io
import math
from collections.abc import Iterator, Sequence
from dataclasses import asdict

from rich.text import Text

from gamespace.arrays import Floats
from gamespace.model.case import Case
from gamespace.model.queries import Route
from gamespace.phrases import counted, number
from gamespace.report.text.data import dump, plain

_FORMULA_STARTS = ("=", "+", "-", "@")


def route_lines(
    case: Case, found: Route, start: str, goal: str, team: str | None, why_none: str | None
) -> Iterator[Text]:
    """A route's length and time, and the nodes whose cells it passes; or why there is none."""
    whose = f", for {team}" if team else ""
    if not found:
        why = f": {why_none}" if why_none else ""
        yield Text(f"No way from {start} to {goal}{whose}{why}.")
        return
    time = f", {case.travel(found.length)}" if case.profile.movement.speed else ""
    jumps = f", with {counted(len(found.jumps), 'step')} off the floor" if found.jumps else ""
    yield Text(f"{start} to {goal}: {number(found.length)} units{time}{jumps}{whose}", "bold")
    yield from (Text(f"  {name}") for name in found.nodes)


def route_json(route: Route, team: str | None, movement: str) -> str:
    return dump(team=team, movement=movement, **asdict(route))


def matrix_lines(names: Sequence[str], lengths: Floats, width: int) -> Iterator[Text]:
    """Rows are starts and columns are goals. Past `width` letters, the columns come in blocks."""
    cells = [[number(one) if math.isfinite(one) else "no way" for one in row] for row in lengths]
    margin = max((len(name) for name in names), default=0)
    columns = [[name, *(row[at] for row in cells)] for at, name in enumerate(names)]
    lines: list[str] = []
    for column in columns:
        size = max(len(cell) for cell in column) + 2
        if lines and len(lines[0]) + size > width:
            yield from (Text(lines[0], "bold"), *map(Text, lines[1:]), Text())
            lines = []
        lines = lines or [name.ljust(margin) for name in ("", *names)]
        lines = [line + cell.rjust(size) for line, cell in zip(lines, column, strict=True)]
    yield from (Text(line, "" if at else "bold") for at, line in enumerate(lines))


def matrix_json(names: Sequence[str], lengths: Floats, team: str | None, movement: str) -> str:
    return dump(team=team, movement=movement, nodes=names, distances=lengths)


def matrix_csv(names: Sequence[str], lengths: Floats) -> str:
    """Rows are starts and columns are goals. A cell is empty where there is no way."""
    # A spreadsheet would run a name that starts like a formula.
    labels = [f"'{name}" if name.lstrip().startswith(_FORMULA_STARTS) else name for name in names]
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["from", *labels])
    writer.writerows([label, *row] for label, row in zip(labels, plain(lengths), strict=True))
    return text.getvalue()
