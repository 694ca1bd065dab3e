"""`gamespace export`: writes a map's navmesh, graph or greybox level."""

from pathlib import Path
from typing import Annotated

import typer

from gamespace.console.errors import guarded
from gamespace.console.maps import open_map
from gamespace.console.options import (
    ForceOption,
    MapArgument,
    MovementOption,
    PluginOption,
    VariantOption,
)
from gamespace.console.output import OutputFile, output_option
from gamespace.console.screen import warn, working


def export(
    path: MapArgument,
    output: Annotated[
        Path,
        output_option(
            "The navmesh as .obj, .glb or Godot's .tres, the navmesh with its links, drops and "
            "jumps as Godot's .tscn, or the node graph as .graphml."
        ),
    ],
    level: Annotated[
        bool, typer.Option("--level", help="Write the minimap as a greybox of floor and walls.")
    ] = False,
    wall_height: Annotated[
        float | None, typer.Option(min=0, metavar="HEIGHT", help="Of the greybox's walls.")
    ] = None,
    team: Annotated[
        str | None,
        typer.Option(metavar="TEAM", help="Shut other teams' gates. By default all are open."),
    ] = None,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    force: ForceOption = False,
) -> None:
    """Write a map's navmesh, node graph or greybox level for another tool."""
    with guarded():
        if level:
            file = OutputFile.at(output, ("obj", "glb"), "level", force=force)
        else:
            file = OutputFile.at(output, ("obj", "glb", "tres", "tscn", "graphml"), force=force)
        with working():
            from gamespace.report.export import formats, tres, tscn

            case = open_map(
                path, plugins=plugins, variant=variant, movement=movement, output=output
            )
            notes: list[str] = []
            if level:
                content = formats.level(case, file.kind, wall_height)
            elif file.kind == "tres":
                content, notes = tres.navigation_mesh(case, team)
            elif file.kind == "tscn":
                content, notes = tscn.navigation_scene(case, team)
            elif file.kind == "graphml":
                content = formats.graph(case, team)
            else:
                content = formats.navmesh(case, file.kind, team)
            file.write(content)
        file.announce()
        for note in notes:
            warn(note, "yellow")
