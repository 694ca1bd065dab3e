"""`gamespace route` and `gamespace distances`: measure walks."""

import shutil
from collections.abc import Container
from enum import StrEnum
from typing import Annotated

import typer

from gamespace.console.errors import guarded
from gamespace.console.maps import open_map, show_notes
from gamespace.console.options import (
    Format,
    FormatOption,
    MapArgument,
    MovementOption,
    PluginOption,
    TeamOption,
    VariantOption,
)
from gamespace.console.screen import print_data, show, working
from gamespace.errors import MapError

_PLACE = "A node's name, or a point such as 120,45."


class MatrixFormat(StrEnum):
    """How `distances` prints its table."""

    table = "table"
    csv = "csv"
    json = "json"


def route(
    path: MapArgument,
    start: Annotated[str, typer.Argument(metavar="A", help=_PLACE)],
    goal: Annotated[str, typer.Argument(metavar="B", help=_PLACE)],
    team: TeamOption = None,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    avoid: Annotated[
        list[str] | None,
        typer.Option(metavar="NODE", help="Stay out of this node's cell. Repeatable."),
    ] = None,
    output: FormatOption = Format.text,
) -> None:
    """Show the route from A to B, and how long it takes."""
    with guarded():
        from gamespace.model import queries
        from gamespace.report.text import walks

        with working():
            case = open_map(path, plugins=plugins, variant=variant, movement=movement)
            a, b = (_place(typed, case.nodes) for typed in (start, goal))
            team = team or queries.walking_team(case, a, b)
            found = queries.route(case, a, b, team, avoid=avoid or ())
            why = None if found else queries.why_no_way(case, a, b, team)
            notes = case.notes
        show_notes(notes)
        if output is Format.json:
            print_data(walks.route_json(found, team, case.movement))
        else:
            show(walks.route_lines(case, found, start, goal, team, why))


def distances(
    path: MapArgument,
    nodes: Annotated[
        list[str] | None, typer.Argument(metavar="NODE", help="By default, all nodes.")
    ] = None,
    team: TeamOption = None,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    output: Annotated[
        MatrixFormat, typer.Option("--format", case_sensitive=False)
    ] = MatrixFormat.table,
) -> None:
    """Show the length of the walk from each node (row) to each (column)."""
    with guarded():
        from gamespace.model import queries
        from gamespace.report.text import walks

        with working():
            case = open_map(path, plugins=plugins, variant=variant, movement=movement)
            names = nodes or list(case.nodes)
            if not names:
                raise MapError(case.map.path, "nodes: there are none to measure between; add some")
            lengths = queries.distances(case, team, sources=nodes or None)
            notes = case.notes
        show_notes(notes)
        if output is MatrixFormat.json:
            print_data(walks.matrix_json(names, lengths, team, case.movement))
        elif output is MatrixFormat.csv:
            print_data(walks.matrix_csv(names, lengths))
        else:
            show(walks.matrix_lines(names, lengths, shutil.get_terminal_size((120, 24)).columns))


def _place(typed: str, names: Container[str]) -> str | list[float]:
    """A node's name, or the coordinates in a text such as 120,45."""
    if typed in names or "," not in typed:
        return typed
    try:
        return [float(part) for part in typed.strip("[]() ").split(",")]
    except ValueError:
        return typed
