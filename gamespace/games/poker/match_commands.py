"""`gamespace games poker-match` and `poker-play`: play a deal on a board, by the clock."""

from __future__ import annotations

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from gamespace.console.errors import guarded
from gamespace.console.maps import show_notes
from gamespace.console.options import (
    ForceOption,
    Format,
    FormatOption,
    MovementOption,
    PluginOption,
    VariantOption,
)
from gamespace.console.output import OutputFile, output_option
from gamespace.console.screen import print_data, show, working
from gamespace.games.options import BoardArgument, open_board
from gamespace.games.poker.deal_commands import TIME_MODELS, DealArgument


class Side(StrEnum):
    """The side that a person plays."""

    max = "max"
    min = "min"


def _team(whose: str) -> Any:
    return typer.Option(metavar="TEAM", help=f"The recorded team that {whose}; by default none.")


def _model(whose: str) -> Any:
    return typer.Option(metavar="1|2|3", help=f"How {whose} reasons. {TIME_MODELS}")


_Moves = Annotated[int, typer.Option(metavar="N", help="For each side, 1 to 5.")]
_Records = Annotated[
    Path | None, typer.Option(metavar="CSV", help="Past games: speeds and search times.")
]
_Caches = Annotated[
    str | None,
    typer.Option(metavar="A,B,C,D,E", help='By default the nodes tagged "cache", in their order.'),
]
_Starts = Annotated[
    str | None, typer.Option(metavar="MAX,MIN", help="By default the first two teams' bases.")
]
_SearchTime = Annotated[
    float, typer.Option(metavar="SECONDS", help="At each cache, if none are recorded.")
]


def poker_match(
    deal: DealArgument,
    path: BoardArgument,
    moves: _Moves = 4,
    records: _Records = None,
    max_team: Annotated[str | None, _team("max imitates")] = None,
    min_team: Annotated[str | None, _team("min imitates")] = None,
    max_model: Annotated[int, _model("max")] = 1,
    min_model: Annotated[int, _model("min")] = 1,
    caches: _Caches = None,
    starts: _Starts = None,
    search_time: _SearchTime = 0,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    picture: Annotated[
        Path | None,
        output_option("Draw it as a .png or .svg file."),
    ] = None,
    force: ForceOption = False,
    output: FormatOption = Format.text,
) -> None:
    """Let two smart opponents play a CityPoker deal."""
    with guarded():
        from gamespace.games.poker import text
        from gamespace.games.poker.deal import Deal
        from gamespace.games.poker.match import poker_match as play
        from gamespace.games.poker.players import Opponent

        with working():
            Deal.read(deal)  # first, since a map in its place is the likeliest slip
            board = open_board(
                path, plugins=plugins, variant=variant, movement=movement, output=picture
            )
            file = OutputFile.picture(picture, force=force)
            match = play(
                deal, board, Opponent(max_team, max_model), Opponent(min_team, min_model),
                moves=moves, records=records, caches=caches, starts=starts, search_time=search_time,
            )  # fmt: skip
            if file:
                from gamespace.games.poker.picture import match_picture

                file.write(match_picture(board, match, file.kind))
        show_notes(match.notes)
        if output is Format.json:
            print_data(text.match_json(match))
        else:
            show(text.match_lines(match))
        if file:
            file.announce()


def poker_play(
    deal: DealArgument,
    path: BoardArgument,
    moves: _Moves = 4,
    records: _Records = None,
    side: Annotated[Side, typer.Option(case_sensitive=False, help="Yours.")] = Side.max,
    team: Annotated[str | None, _team("you are")] = None,
    imitate: Annotated[str | None, _team("the opponent imitates")] = None,
    time_model: Annotated[int, _model("the opponent")] = 1,
    caches: _Caches = None,
    starts: _Starts = None,
    search_time: _SearchTime = 0,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
) -> None:
    """Play a CityPoker deal against the smart opponent."""
    with guarded():
        from gamespace.games.poker.deal import Deal
        from gamespace.games.poker.match import poker_match as play
        from gamespace.games.poker.person import Person, Thinker
        from gamespace.games.poker.players import Player

        with working():
            Deal.read(deal)
            board = open_board(path, plugins=plugins, variant=variant, movement=movement)
        person = Person(team)
        players: list[Player] = [person, Thinker(imitate, time_model)]
        match = play(
            deal, board, *(players if side is Side.max else players[::-1]),
            moves=moves, records=records, caches=caches, starts=starts, search_time=search_time,
        )  # fmt: skip
        person.finish(match, side)
