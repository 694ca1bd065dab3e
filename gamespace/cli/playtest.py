"""`gamespace playtest`: compares a map with recorded play."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gamespace.console.errors import guarded
from gamespace.console.maps import open_map, show_notes
from gamespace.console.options import (
    ForceOption,
    Format,
    FormatOption,
    MapArgument,
    MovementOption,
    PluginOption,
    VariantOption,
)
from gamespace.console.output import OutputFile, output_option
from gamespace.console.screen import print_data, show, working

if TYPE_CHECKING:
    from gamespace.model.case import Case


def playtest(
    path: MapArgument,
    data: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="DATA",
            help="CSV, JSON Lines or Parquet files, folders or patterns. "
            "By default those that the map file names.",
        ),
    ] = None,
    output: Annotated[Path | None, output_option("Also write a .html page.")] = None,
    style: FormatOption = Format.text,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    force: ForceOption = False,
) -> None:
    """Hold a map against recorded play: floor, speed, arrivals, short cuts and results."""
    with guarded():
        file = OutputFile.at(output, ("html",), "page", force=force) if output else None
        with working():
            from gamespace.playtest import analysis
            from gamespace.report.text import playtest as text
            from gamespace.report.text.data import dump

            case = open_map(path, plugins=plugins, output=output)
            case = _with_data(case, data or []).variant(variant).using(movement)
            found = analysis.playtest(case)
            if file:
                from gamespace.report.web.page import page

                layers, summary = ["presence", "shortcuts"], text.summary(found, case)
                file.write(page(case, layers, keeps_profile=True, playtest=summary))
        if style is Format.json:
            print_data(dump(**text.data(found, case)))
        else:
            show(text.lines(found, case))
            show_notes(text.notes(found))
        if file:
            file.announce()


def _with_data(case: Case, data: list[str]) -> Case:
    """The map as if its file named these recordings, which is where its layers look for them."""
    from gamespace.mapfile.edit import Edit
    from gamespace.model.case import Case
    from gamespace.model.map import Map
    from gamespace.playtest.files import find

    if not data:
        return case
    edit = Edit(("playtest", "data"), [str(file.absolute()) for file in find(data)])
    return Case.of(Map.open(case.map.document.edited([edit]), case.map))
