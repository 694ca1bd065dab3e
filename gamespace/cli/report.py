"""`gamespace report`: draws a map as a page or a picture."""

from pathlib import Path
from typing import Annotated

import typer

from gamespace.console.errors import guarded
from gamespace.console.maps import open_map, show_notes
from gamespace.console.options import (
    ForceOption,
    MapArgument,
    MovementOption,
    PluginOption,
    VariantOption,
)
from gamespace.console.output import OutputFile, output_option
from gamespace.console.screen import working
from gamespace.report import layers


def report(
    path: MapArgument,
    output: Annotated[Path, output_option("A .html, .png or .svg file.")],
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help=f"What to draw: {', '.join(layers.NAMES)}, travel:TEAM, or a check's id. "
            "Repeatable. By default a picture has the causes, cells, traffic and every check.",
        ),
    ] = None,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    force: ForceOption = False,
) -> None:
    """Draw a map with its cells, nodes, routes and traffic."""
    with guarded():
        file = OutputFile.at(output, ("html", "png", "svg"), force=force)
        with working():
            from gamespace.report.picture.figure import picture
            from gamespace.report.web.page import page

            case = open_map(
                path, plugins=plugins, variant=variant, movement=movement, output=output
            )
            shown = show or ()
            if file.kind == "html":
                file.write(page(case, shown, keeps_profile=movement is not None))
            else:
                file.write(picture(case, file.kind, shown))
            notes = case.notes
        show_notes(notes)
        file.announce()
