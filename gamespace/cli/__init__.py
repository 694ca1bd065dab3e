"""The command line. Commands import what they compute with, so that --help is quick."""

import gc
import os
import sys

import typer

from gamespace.cli import (
    check,
    diff,
    edit,
    export,
    games,
    godot,
    init,
    measure,
    playtest,
    report,
    schema,
    suggest,
)
from gamespace.console import interrupt
from gamespace.console.errors import BAD_INPUT, refuse
from gamespace.console.options import VersionOption
from gamespace.games.similarity.command import match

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
    playtest.playtest,
    measure.route,
    measure.distances,
    report.report,
    export.export,
    schema.schema,
    match,
):
    # `route` takes points such as -40,0, which look like options.
    app.command(context_settings={"ignore_unknown_options": command is measure.route})(command)
app.add_typer(games.app, name="games")
app.add_typer(godot.app, name="godot")


def main() -> None:
    interrupt.watch()
    # Nothing here multiplies large matrices, and idle BLAS threads spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Start-up makes many lasting objects, which the garbage collector would scan again and again.
    # `check` needs it least, since it frees each map itself and builds no trial maps.
    gc.set_threshold(500_000 if sys.argv[1:2] == ["check"] else 20_000, 2, 2)
    try:
        app(prog_name="gamespace")
    except OSError as error:  # from the help or the version, which no command's guard covers
        refuse(error)
        sys.exit(BAD_INPUT)
    finally:
        if interrupt.pressed.is_set():
            interrupt.leave()
        gc.freeze()  # or the collector would scan them once more at exit
