"""`gamespace suggest`: finds repairs, and may write the best one."""

from typing import Annotated

import typer

from gamespace.cli.batch import check_ids
from gamespace.console.maps import open_map
from gamespace.console.session import (
    Format,
    FormatOption,
    MapArgument,
    PluginOption,
    guarded,
    print_data,
    show,
    warn,
    working,
)
from gamespace.errors import MapError
from gamespace.phrases import listed


def suggest(
    path: MapArgument,
    write: Annotated[
        bool, typer.Option("--write", help="Make the best repair in the map file.")
    ] = False,
    pin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NODE", help="Leave this node alone, as the tag pinned does. Repeatable."
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Repair only this check. Repeatable.")
    ] = None,
    tries: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="How many changes to try; 1500 by default."),
    ] = None,
    plugins: PluginOption = None,
    output: FormatOption = Format.text,
) -> None:
    """Find the smallest moves or changes of value that make failing checks pass."""
    with guarded():
        from gamespace.mapfile.draft import Draft
        from gamespace.repair import search
        from gamespace.report.text import data, repairs

        with working():
            case = open_map(path, plugins=plugins)
            if write and case.map.path.suffix.lower() != ".toml":
                raise MapError(
                    case.map.path,
                    "is a scene, which --write leaves alone; move the markers in Godot",
                )
            # Read before the search, so that a change made meanwhile is not overwritten.
            draft = Draft(case.map.path) if write else None
            advice = search.suggest(case, check_ids(only), pin or (), tries=tries or search.TRIES)
        if output is Format.json:
            print_data(data.dump(**repairs.data(advice)))
        else:
            cases = {result.case for result in advice.failing} | set(case.map.profiles)
            show(repairs.lines(advice, name_cases=len(cases) > 1))
        if draft and advice.repairs:
            edits = advice.repairs[0].edits
            imported = [edit.name for edit in edits if not draft.has(edit.key)]
            draft.apply(*edits)
            draft.save()
            warn(f"Wrote the first repair to {case.map.path}")
            if imported:
                warn(f"It now overrides what the level or a CSV file says of {listed(imported)}.")
