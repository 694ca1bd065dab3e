"""gamespace games ..."""

import typer

from gamespace.cli.games import relay

app = typer.Typer(
    help="Judge a map in play: does speed or thinking win, and who?",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command()(relay.relay)
