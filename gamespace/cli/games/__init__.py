"""gamespace games ..."""

import typer

app = typer.Typer(
    help="Judge a map in play: does speed or thinking win, and who?",
    no_args_is_help=True,
    rich_markup_mode=None,
)
