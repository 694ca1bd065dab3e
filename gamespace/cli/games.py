"""`gamespace games`: lists each game's commands, which are in that game's own folder."""

import typer

from gamespace.games.geogame.command import tictactoe
from gamespace.games.poker.deal_commands import poker, poker_deals
from gamespace.games.poker.match_commands import poker_match, poker_play
from gamespace.games.relay.command import relay

app = typer.Typer(
    help="Judge a map in play: does speed or thinking win, and who?",
    epilog="To find which maps play alike, use gamespace match.",
    no_args_is_help=True,
    rich_markup_mode=None,
)
for command in tictactoe, relay, poker, poker_deals, poker_match, poker_play:
    app.command()(command)
