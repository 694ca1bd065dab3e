"""`gamespace games tictactoe`: finds the sync times that suit a board."""

import re
from decimal import Decimal
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from gamespace.console.errors import guarded
from gamespace.console.maps import show_notes
from gamespace.console.options import ForceOption, MovementOption, PluginOption, VariantOption
from gamespace.console.output import OutputFile, output_option
from gamespace.console.screen import print_data, show, working
from gamespace.games.options import BoardArgument, open_board

_NUMBER = r"\s*-?(\d{1,12}\.?\d{0,12}|\.\d{1,12})\s*"


class Format(StrEnum):
    """How `tictactoe` prints its sweep."""

    text = "text"
    csv = "csv"
    json = "json"


def tictactoe(
    path: BoardArgument,
    cells: Annotated[
        str | None,
        typer.Option(
            metavar="A,B,...", help='Nine places, row by row. By default those tagged "cell".'
        ),
    ] = None,
    starts: Annotated[
        str | None,
        typer.Option(
            metavar="X,O", help="Where X and O start. By default the first two teams' bases."
        ),
    ] = None,
    sync_time: Annotated[
        str | None,
        typer.Option(
            metavar="RANGE",
            help="The wait after each mark: a number, or FIRST:LAST:STEP. By default up to about "
            "1.5 times the longest walk between cells.",
        ),
    ] = None,
    speed_factor: Annotated[
        str, typer.Option(metavar="RANGE", help="How many times as long as X it takes O to walk.")
    ] = "1.01:1.20:0.01",
    play: Annotated[
        bool,
        typer.Option(
            "--play",
            help="Show the best play of a typical recommended setting. It is shown anyway if "
            "there is only one setting.",
        ),
    ] = False,
    picture: Annotated[
        Path | None,
        output_option("Draw the chart, or the play: .png or .svg."),
    ] = None,
    output: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.text,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    force: ForceOption = False,
) -> None:
    """Find the sync times that suit tic-tac-toe.

    At those it is neither a race nor a board game.
    """
    with guarded():
        from gamespace.games.geogame import sweep as rules
        from gamespace.games.geogame import text

        times = None if sync_time is None else _steps(sync_time, "--sync-time")
        factors = _steps(speed_factor, "--speed-factor")
        file = OutputFile.picture(picture, force=force)
        with working():
            board = open_board(
                path, plugins=plugins, variant=variant, movement=movement, output=picture
            )
            sweep = rules.tictactoe(board, cells, starts, times, factors)
            shown = sweep.typical if play or len(sweep.settings) == 1 else None
            if file:
                from gamespace.games.geogame.picture import chart, play_picture

                drawn = play_picture(sweep, shown, file.kind) if shown else chart(sweep, file.kind)
                file.write(drawn)
            notes = board.notes
        show_notes(notes)
        if output is Format.csv:
            print_data(text.as_csv(sweep))
        elif output is Format.json:
            print_data(text.as_json(sweep, shown))
        else:
            show(text.lines(sweep, shown))
        if file:
            file.announce()


def _steps(typed: str, option: str) -> list[float]:
    """The values of a number or a range, with both its ends. Decimal keeps 0.1 + 0.2 at 0.3.

    >>> _steps("0:0.35:0.1", "--sync-time")
    [0.0, 0.1, 0.2, 0.3, 0.35]
    """
    from gamespace.games.geogame.sweep import MOST_SETTINGS

    def refusal(problem: str) -> typer.BadParameter:
        return typer.BadParameter(f'"{typed}" {problem}', param_hint=option)

    parts = typed.split(":")
    if len(parts) not in (1, 3) or not all(re.fullmatch(_NUMBER, part) for part in parts):
        raise refusal("is neither a number such as 1.5 nor FIRST:LAST:STEP such as 1:2:0.25")
    if len(parts) == 1:
        return [float(typed)]
    first, last, step = map(Decimal, parts)
    if step <= 0 or last < first:
        raise refusal("must go up from FIRST to LAST, by a STEP above 0")
    if (count := int((last - first) / step) + 1) > MOST_SETTINGS:
        raise refusal(f"has more than {MOST_SETTINGS:,} values; take longer steps")
    return sorted({float(first + at * step) for at in range(count)} | {float(last)})
