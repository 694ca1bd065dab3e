"""Opens what a game is played on: a map, or a table of times."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from gamespace.console.maps import open_map
from gamespace.errors import MapError

if TYPE_CHECKING:
    from gamespace.games.board import Board

BOARD_HELP = "A map, or a CSV table of travel times."
BoardArgument = Annotated[str, typer.Argument(metavar="MAP", help=BOARD_HELP)]


def open_board(
    path: str,
    *,
    plugins: list[str] | None = None,
    variant: str | None = None,
    movement: str | None = None,
    output: Path | None = None,
) -> Board:
    """Opens a map as `open_map` does, or a table of times."""
    from gamespace.games.board import Board
    from gamespace.space import Gamespace

    if not is_table(path):
        case = open_map(path, plugins=plugins, variant=variant, movement=movement, output=output)
        return Board(Gamespace(case))
    if variant or movement:
        raise MapError(path, "a table of times has no variants or movement profiles")
    if output and output.resolve() == Path(path).resolve():
        raise MapError(output, "is the table of times itself; write to another file")
    return Board(path)


def is_table(path: str) -> bool:
    """Whether a file's name is that of a table of times."""
    from gamespace.games.matrix import TABLE_SUFFIXES

    return Path(path).suffix.lower() in TABLE_SUFFIXES
