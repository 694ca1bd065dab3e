"""gamespace report"""

from pathlib import Path
from typing import Annotated

import typer

from gamespace.cli.session import (
    ForceOption,
    MapArgument,
    MovementOption,
    PluginOption,
    VariantOption,
    guarded,
    import_plugins,
    warn,
    working,
)
from gamespace.errors import MapError


def report(
    path: MapArgument,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="A .html, .png or .svg file.")
    ],
    show: Annotated[
        list[str] | None,
        typer.Option(
            metavar="WHAT",
            help="A panel to draw: cells, traffic, chokepoints, sight, or a check's id. "
            "Repeatable. By default cells and traffic, above all verdicts.",
        ),
    ] = None,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    force: ForceOption = False,
) -> None:
    """Draw a map with its cells, nodes, routes and traffic."""
    with guarded():
        kind = output.suffix.lower().removeprefix(".")
        if kind not in ("html", "png", "svg"):
            raise MapError(output, "is not a kind of report; use .html, .png or .svg")
        from gamespace.report import files

        files.require_replaceable(output, force=force)
        with working():
            from gamespace.report.html import page
            from gamespace.report.picture import picture
            from gamespace.space import load

            import_plugins(plugins)
            whole = load(path)
            if whole.ground.document.is_source(output):
                raise MapError(output, "is this map's own source; write to another file")
            space = whole.variant(variant).using(movement)
            shown = show or ()
            content = page(space, shown) if kind == "html" else picture(space, kind, shown)
            files.write(output, content)
            notes = space.notes
        for note in notes:
            warn(f"note: {note}", "dim")
        warn(f"Wrote {output}")
