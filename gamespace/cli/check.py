"""`gamespace check`: runs the checks on some maps."""

from typing import Annotated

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
from gamespace.console.errors import guarded
from gamespace.console.options import MAP_HELP, PluginOption, import_plugins
from gamespace.errors import MapError


def check(
    maps: Annotated[list[str], typer.Argument(metavar="MAP", help=MAP_HELP)],
    only: OnlyOption = None,
    movement: MovementsOption = None,
    variant: VariantsOption = None,
    plugins: PluginOption = None,
    output: VerdictFormatOption = VerdictFormat.text,
    verbose: VerboseOption = False,
    summary: SummaryOption = None,
) -> None:
    """Check that maps are fair."""
    with guarded():
        from gamespace.report.outcome import Outcome
        from gamespace.space import load

        def checked(path: str) -> Outcome:
            return Outcome.of(load(path).case, path, check_ids(only), movement or (), variant or ())

        def broken(path: str, error: MapError) -> Outcome:
            return Outcome(path, path, error=error)

        import_plugins(plugins)
        # Whoever names a check wants to read its verdict, even a pass.
        verbose = verbose or bool(only)
        status = publish(maps, checked, broken, output, verbose=verbose, summary=summary)
    raise typer.Exit(status)
