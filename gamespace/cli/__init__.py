"""The command line. Commands import what they compute with, so that --help is quick."""

import os
import sys

import typer

from gamespace.cli import check, diff, edit, export, games, godot, init, measure, report, suggest
from gamespace.cli.session import INTERRUPTED, VersionOption

app = typer.Typer(
    name="gamespace",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


@app.callback()
def _about(version: VersionOption = False) -> None:
    """Tells whether a competitive map is fair, why not, and what to move.

    Exit status: 0 if nothing failed, 1 if a check failed, 2 for bad input or usage.
    """


for command in (
    init.init,
    edit.edit,
    check.check,
    diff.diff,
    suggest.suggest,
    measure.route,
    measure.distances,
    report.report,
    export.export,
):
    # A point such as -40,0 is no option.
    app.command(context_settings={"ignore_unknown_options": command is measure.route})(command)
app.add_typer(games.app, name="games")
app.add_typer(godot.app, name="godot")


def main() -> None:
    try:
        app(prog_name="gamespace")
    except SystemExit as end:
        if end.code != INTERRUPTED:
            raise
        # Another map's thread may be deep in a library, and would crash in an orderly shutdown.
        sys.stderr.flush()
        os._exit(INTERRUPTED)
