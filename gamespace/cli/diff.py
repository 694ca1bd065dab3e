"""`gamespace diff`: compares two versions of a map."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gamespace.cli.batch import publish
from gamespace.cli.verdict_options import (
    MovementsOption,
    OnlyOption,
    SummaryOption,
    VariantsOption,
    VerboseOption,
    VerdictFormat,
    VerdictFormatOption,
    check_ids,
)
from gamespace.console.errors import BAD_INPUT, guarded
from gamespace.console.maps import protect_sources
from gamespace.console.options import ForceOption, PluginOption, import_plugins
from gamespace.console.output import OutputFile, output_option
from gamespace.errors import MapError

if TYPE_CHECKING:
    from gamespace.changes import Comparison
    from gamespace.report.outcome import DiffOutcome


def diff(
    maps: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="MAP",
            help="An old and a new map. With --since any maps, by default all that git tracks.",
        ),
    ] = None,
    since: Annotated[
        str | None,
        typer.Option(metavar="GIT_REV", help="Compare each map with itself at this revision."),
    ] = None,
    worsening: Annotated[
        float | None,
        typer.Option(
            metavar="GAP", help="Let a failing check's gap grow by this, and not by the margin."
        ),
    ] = None,
    picture: Annotated[
        Path | None,
        output_option("Draw the changes, as .html, .png or .svg."),
    ] = None,
    only: OnlyOption = None,
    movement: MovementsOption = None,
    variant: VariantsOption = None,
    plugins: PluginOption = None,
    output: VerdictFormatOption = VerdictFormat.text,
    verbose: VerboseOption = False,
    summary: SummaryOption = None,
    force: ForceOption = False,
) -> None:
    """Show what an edit changed. Exits 1 only if a fault is new or worse."""
    maps = maps or []
    if since is None and len(maps) != 2:
        raise typer.BadParameter("give two maps, OLD and NEW, or a revision, as in --since HEAD")
    if worsening is not None and not 0 <= worsening <= 1:
        raise typer.BadParameter(
            "must be from 0 to 1; write 0.5% as 0.005", param_hint="--worsening"
        )
    against, paths = (maps[0], maps[1:]) if since is None else (since, maps)
    if picture and len(paths) != 1:
        raise typer.BadParameter(
            "a picture shows one map; name just that one", param_hint="--output"
        )
    with guarded():
        from gamespace.changes import compare, compare_since
        from gamespace.changes.discovery import maps_under
        from gamespace.changes.snapshot import History
        from gamespace.report.outcome import DiffOutcome
        from gamespace.space import read_map

        file = OutputFile.at(picture, ("html", "png", "svg"), force=force) if picture else None
        import_plugins(plugins)
        options: dict[str, Any] = {"only": check_ids(only), "worsening": worsening}
        options |= {"movements": movement or (), "variants": variant or ()}
        # An unchanged map is not checked, unless it is the only one named or --verbose is given.
        history = History(since) if since is not None and len(paths) != 1 and not verbose else None
        paths = paths or [path.as_posix() for path in maps_under(Path())]

        def compared(path: str) -> DiffOutcome:
            if history and history.is_unchanged((document := read_map(path)).path):
                return DiffOutcome(document.name, path, against)
            if since is None:
                comparison = compare(against, path, **options)
            else:
                comparison = compare_since(path, since, **options)
            outcome = DiffOutcome(comparison.new.name, path, against, comparison)
            if file:
                _draw(outcome, comparison, file)
            return outcome

        def broken(path: str, error: MapError) -> DiffOutcome:
            return DiffOutcome(path, path, against, error=error)

        status = publish(paths, compared, broken, output, verbose=verbose, summary=summary)
        if file and status != BAD_INPUT:
            file.announce()
    raise typer.Exit(status)


def _draw(outcome: DiffOutcome, comparison: Comparison, file: OutputFile) -> None:
    from gamespace.report.picture.diff import diff_picture
    from gamespace.report.web.diff import diff_page

    for space in filter(None, (comparison.old, comparison.new)):
        protect_sources(space.case, file.path)
    file.write(diff_page(outcome) if file.kind == "html" else diff_picture(outcome, file.kind))
