"""gamespace games ..."""

import typer

from gamespace.cli.games import poker, poker_match, relay, tictactoe

app = typer.Typer(
    help="Judge a map in play: does speed or thinking win, and who?",
    epilog="To find which maps play alike, use gamespace match.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
app.command()(tictactoe.tictactoe)
app.command()(relay.relay)
for command in poker.poker, poker.poker_deals, poker_match.poker_match, poker_match.poker_play:
    app.command()(command)
