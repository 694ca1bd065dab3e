"""`gamespace check`: runs the checks on some maps."""

from typing import Annotated

import typer

from gamespace.cli.batch import (
    MovementsOption,
    OnlyOption,
    VariantsOption,
    VerboseOption,
    VerdictFormat,
    VerdictFormatOption,
    check_ids,
    each_map,
    publish,
)
from gamespace.console.session import MAP_HELP, PluginOption, guarded, import_plugins, working
from gamespace.errors import MapError


def check(
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help=MAP_HELP)],
    only: OnlyOption = None,
    movement: MovementsOption = None,
    variant: VariantsOption = None,
    plugins: PluginOption = None,
    output: VerdictFormatOption = VerdictFormat.text,
    verbose: VerboseOption = False,
) -> None:
    """Check that maps are fair."""
    with guarded():
        from gamespace.report.outcome import Outcome
        from gamespace.space import load

        def checked(path: str) -> Outcome:
            return Outcome.of(load(path).case, path, check_ids(only), movement or (), variant or ())

        import_plugins(plugins)
        with working():
            outcomes = [
                Outcome(path, path, error=found) if isinstance(found, MapError) else found
                for path, found in zip(maps, each_map(maps, checked), strict=True)
            ]
        # Whoever names a check wants to read its verdict, even a pass.
        status = publish(outcomes, output, verbose=verbose or bool(only))
    raise typer.Exit(status)
