"""`gamespace match`: finds the places of one board that play like those of another."""

from pathlib import Path
from typing import Annotated

import typer

from gamespace.console.errors import guarded
from gamespace.console.maps import show_notes
from gamespace.console.options import (
    ForceOption,
    Format,
    FormatOption,
    MovementOption,
    PluginOption,
    TeamOption,
)
from gamespace.console.output import OutputFile, output_option
from gamespace.console.screen import print_data, show, working
from gamespace.games.options import BOARD_HELP, is_table, open_board


def match(
    path: Annotated[str, typer.Argument(metavar="A", help=BOARD_HELP)],
    candidates: Annotated[
        list[str], typer.Argument(metavar="B", help="One or more to compare with it.")
    ],
    tag: Annotated[
        str | None, typer.Option("--tag", metavar="TAG", help="On maps, only nodes with this tag.")
    ] = None,
    places: Annotated[
        str | None, typer.Option(metavar="A1,A2,...", help="Only these places of A.")
    ] = None,
    mapping: Annotated[
        str | None,
        typer.Option(
            metavar="A1=B1,...",
            help="A mapping of your own to rank. B's places alone will do, in the order of A's.",
        ),
    ] = None,
    exact: Annotated[
        bool | None,
        typer.Option(
            "--exact/--heuristic",
            show_default=False,
            help="By default the search is exact up to 10^10 mappings, such as 13 places out of "
            "13, and for at most 9 places up to 10^13.",
        ),
    ] = None,
    picture: Annotated[
        Path | None,
        output_option("Draw A beside its best match: .png or .svg."),
    ] = None,
    output: FormatOption = Format.text,
    team: TeamOption = None,
    movement: MovementOption = None,
    plugins: PluginOption = None,
    force: ForceOption = False,
) -> None:
    """Find the places of B that play most like those of A."""
    with guarded():
        if mapping is not None and len(candidates) > 1:
            raise typer.BadParameter("is for one B, not for several", param_hint="--mapping")
        from gamespace.games.board import names
        from gamespace.games.similarity import matching, text

        file = OutputFile.picture(picture, force=force)
        paths = [path, *candidates]
        has_map = not all(map(is_table, paths))
        with working():
            boards = []
            for one in paths:
                # --movement is for the maps. It is refused only if all the boards are tables.
                profile = None if has_map and is_table(one) else movement
                boards.append(open_board(one, plugins=plugins, movement=profile, output=picture))
            a, *others = boards
            if mapping is None:
                found = matching.match_all(
                    a, others, tag=tag, places=places, team=team, exact=exact
                )
            else:
                own = _own(names(mapping), others[0].places)
                found = [
                    matching.match(
                        a, others[0], tag=tag, places=places, team=team, own=own, exact=exact
                    )
                ]
            if file:
                from gamespace.games.similarity.picture import match_picture

                file.write(match_picture(found[0], file.kind))
            notes = [f"{b.name}: {note}" for b in boards for note in b.notes]
            notes += [note for one in found for note in one.notes]
        if len({board.unit for board in boards}) > 1:
            unitless = next(board.name for board in boards if not board.unit)
            notes.append(f"{unitless} gives no speed, so its lengths are compared with seconds")
        show_notes(notes)
        if output is Format.json:
            print_data(text.as_json(found))
        else:
            show(text.lines(found))
        if file:
            file.announce()


def _own(pairs: list[str], places: list[str]) -> dict[str, str] | list[str]:
    """The entries of --mapping: pairs such as A1=B1 as a dict, or else B's places in order."""
    if all(pair in places or "=" not in pair for pair in pairs):
        return pairs
    own: dict[str, str] = {}
    for pair in pairs:
        ours, sign, theirs = (part.strip() for part in pair.partition("="))
        if not sign or ours in own:
            problem = f'"{ours}" is there more than once' if sign else f'"{pair}" has no ='
            raise typer.BadParameter(problem, param_hint="--mapping")
        own[ours] = theirs
    return own
