"""gamespace check"""

import sys
from enum import StrEnum
from typing import Annotated

import typer
from rich.text import Text

from gamespace.cli.session import (
    BAD_INPUT,
    FAILED,
    MAP_HELP,
    PluginOption,
    guarded,
    import_plugins,
    show,
    warn,
    working,
)
from gamespace.errors import MapError


class Format(StrEnum):
    text = "text"
    json = "json"


def check(
    maps: Annotated[list[str], typer.Argument(metavar="MAP...", help=MAP_HELP)],
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Run only this check. Repeatable.")
    ] = None,
    movement: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Use only this profile. Repeatable.")
    ] = None,
    variant: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Check only this variant. Repeatable.")
    ] = None,
    plugins: PluginOption = None,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.text,
    verbose: Annotated[
        bool, typer.Option("--verbose", "-v", help="Show every check's whole table.")
    ] = False,
) -> None:
    """Check that maps are fair."""
    with guarded():
        from gamespace.report import data, terminal
        from gamespace.report.outcome import Outcome
        from gamespace.space import load

        import_plugins(plugins)
        named = [name.strip() for names in only or () for name in names.split(",")]
        outcomes = []
        with working():
            for path in maps:
                try:
                    space = load(path)
                    results = space.check_all(named, movement or (), variant or ())
                    outcomes.append(Outcome(space.name, path, results, space.notes))
                except MapError as error:
                    outcomes.append(Outcome(path, path, error=error))

        checked = [outcome for outcome in outcomes if outcome.error is None]
        if output is Format.text:
            for at, outcome in enumerate(checked):
                show([*[Text()] * (at > 0), *terminal.verdicts(outcome, verbose=verbose)])
        elif checked:
            sys.stdout.write(data.verdicts_json(outcomes))
        for outcome in outcomes:
            if outcome.error:
                warn(str(outcome.error), "red")
    if len(checked) < len(outcomes):
        raise typer.Exit(BAD_INPUT)
    raise typer.Exit(0 if all(outcome.passed for outcome in outcomes) else FAILED)
