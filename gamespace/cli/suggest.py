"""`gamespace suggest`: finds repairs, and may write the best one."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gamespace.cli.verdict_options import check_ids
from gamespace.console.errors import guarded
from gamespace.console.maps import open_map, protect_sources
from gamespace.console.options import ForceOption, Format, FormatOption, MapArgument, PluginOption
from gamespace.console.output import OutputFile, output_option
from gamespace.console.screen import print_data, show, warn, working
from gamespace.errors import MapError
from gamespace.phrases import counted, listed

if TYPE_CHECKING:
    from gamespace.mapfile.draft import Draft
    from gamespace.model.case import Case
    from gamespace.repair.search import Advice


def suggest(
    path: MapArgument,
    write: Annotated[
        bool,
        typer.Option("--write", help="Make the best repair in the map file, unless it is a tie."),
    ] = False,
    pick: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="With --write, make repair number N.")
    ] = None,
    pin: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NODE", help="Leave this node alone, as the tag pinned does. Repeatable."
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Repair only this check. Repeatable.")
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(
            metavar="GIT_REV",
            help="A revision at which the map was right; by default, that before the last edit.",
        ),
    ] = None,
    tries: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="How many changes to try; 20 by default."),
    ] = None,
    picture: Annotated[
        Path | None, output_option("Draw the map before and after each repair, as .png or .svg.")
    ] = None,
    plugins: PluginOption = None,
    output: FormatOption = Format.text,
    force: ForceOption = False,
) -> None:
    """Find the changes to nodes and walls that mend the causes of failing checks."""
    with guarded():
        from gamespace.mapfile.draft import Draft
        from gamespace.repair import search, versions
        from gamespace.report.text import data, repairs

        if pick and not write:
            raise MapError("--pick", "chooses the repair to write, so it needs --write")
        file = OutputFile.picture(picture, force=force)
        with working():
            case = open_map(path, plugins=plugins)
            if file:
                protect_sources(case, file.path)
            if write and case.map.path.suffix.lower() != ".toml":
                raise MapError(
                    case.map.path,
                    "is a scene, which --write leaves alone; move the markers in Godot",
                )
            # Read before the search, so that a change made meanwhile is not overwritten.
            draft = Draft(case.map.path) if write else None
            with versions.in_git(case.map.path, since) as earlier:
                advice = search.suggest(
                    case, check_ids(only), pin or (), tries=tries or search.TRIES, earlier=earlier
                )
            if file:
                from gamespace.report.picture.repairs import repairs_picture

                file.write(repairs_picture(case, advice, file.kind))
        if output is Format.json:
            print_data(data.dump(**repairs.data(advice)))
        else:
            cases = {result.case for result in advice.failing} | set(case.map.profiles)
            show(repairs.lines(advice, name_cases=len(cases) > 1))
        if file:
            file.announce()
        if draft and advice.repairs:
            _write(draft, case, advice, pick)


def _write(draft: "Draft", case: "Case", advice: "Advice", pick: int | None) -> None:
    """Saves the repair that was picked, or else the first if it is clearly the one."""
    if pick is None and advice.doubts:
        warn("Nothing was written, since it is a tie. Choose a repair with --pick N.", "yellow")
        return
    place = pick or 1
    if place > len(advice.repairs):
        found = counted(len(advice.repairs), "repair")
        raise MapError(f"--pick {pick}", f"is not among the {found} found; nothing was written")
    repair = advice.repairs[place - 1]
    if not repair.is_writable:
        warn(f"Nothing was written: repair {place} must be built in the level itself.", "yellow")
        return
    imported = [edit.name for edit in repair.edits if case.map.document.origins[edit.key]]
    draft.apply(*repair.edits)
    draft.save()
    warn(f"Wrote repair {place} to {case.map.path}")
    if imported:
        warn(f"It now overrides what the level or a CSV file says of {listed(imported)}.")
    is_trial = any(isinstance(edit.new, dict) and edit.new.get("trial") for edit in repair.edits)
    if is_trial or any(step.by_hand for step in repair.steps):
        warn(
            f"{case.map.document.source_path.name} is unchanged, so the game is still as it was. "
            "Make the same change there, and then delete it from the map file.",
            "yellow",
        )
