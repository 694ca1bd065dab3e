"""`gamespace games relay`: races the teams, and may write a replay."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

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

if TYPE_CHECKING:
    from gamespace.games.relay.actor import Handicap


def _handicap(figure: str, words: str) -> Any:
    return typer.Option(metavar=f"[TEAM=]{figure}", help=f"{words} Repeatable.")


def relay(
    path: BoardArgument,
    need: Annotated[
        str, typer.Option(metavar="KINDS", help="What each team must fetch: carrot,tomato.")
    ],
    matches: Annotated[int, typer.Option(metavar="N", help="How many to play.")] = 2000,
    seed: Annotated[int, typer.Option(metavar="N", help="The same gives the same matches.")] = 1,
    teams: Annotated[
        str, typer.Option(metavar="NAMES", help="Who races; by default all, or the first matchup.")
    ] = "",
    pace: Annotated[list[str] | None, _handicap("FACTOR", "A factor on speed.")] = None,
    wrong: Annotated[list[str] | None, _handicap("CHANCE", "Going for a decoy.")] = None,
    duplicate: Annotated[
        list[str] | None, _handicap("CHANCE", "Going for a kind that it has already.")
    ] = None,
    carry_away: Annotated[
        list[str] | None, _handicap("CHANCE", "Moving an ingredient far from a rival.")
    ] = None,
    decoys: Annotated[
        str | None,
        typer.Option(metavar="KINDS", help="What a wrong pick can be; by default any other kind."),
    ] = None,
    replay: Annotated[
        Path | None,
        output_option("Write a replay to watch: .html.", "--replay"),
    ] = None,
    match: Annotated[
        list[int] | None,
        typer.Option(
            metavar="N",
            help="A match to tell and replay. Repeatable. By default the replay has the first of "
            "each outcome.",
        ),
    ] = None,
    movement: MovementOption = None,
    variant: VariantOption = None,
    plugins: PluginOption = None,
    output: FormatOption = Format.text,
    force: ForceOption = False,
) -> None:
    """Race the teams for ingredients, and show who wins."""
    with guarded():
        file = OutputFile.at(replay, ["html"], "replay", force=force) if replay else None
        with working():
            from gamespace.games.relay import text
            from gamespace.games.relay.race import relay_race

            typed = {"pace": pace, "wrong": wrong, "duplicate": duplicate, "carry_away": carry_away}
            handicaps = _handicaps(typed)
            board = open_board(
                path, plugins=plugins, variant=variant, movement=movement, output=replay
            )
            race = relay_race(
                board,
                need,
                matches=matches,
                seed=seed,
                teams=teams,
                handicaps=handicaps,
                decoys=decoys,
            )
            asked = [race.match(number) for number in dict.fromkeys(match or ())]
            if file:
                from gamespace.games.relay.replay import page

                file.write(page(race, asked))
            notes = board.notes
        show_notes(notes)
        if output is Format.json:
            print_data(text.race_json(race, asked))
        else:
            show(text.race_lines(race, asked))
        if file:
            file.announce()


def _handicaps(typed: Mapping[str, list[str] | None]) -> dict[str, "Handicap"]:
    """Each team's handicap, from entries such as red=0.9 or 20%. One with no team is for all."""
    from gamespace.games.relay.actor import Handicap
    from gamespace.games.relay.race import OTHER_TEAMS

    figures: dict[str, dict[str, float]] = {OTHER_TEAMS: {}}
    for name, entries in typed.items():
        for entry in entries or ():
            team, _, figure = (part.strip() for part in entry.rpartition("="))
            try:
                value = float(figure.removesuffix("%")) / (100 if figure.endswith("%") else 1)
            except ValueError:
                problem = f'"{entry}" is not a number, or a team and a number such as red=0.5'
                option = f"--{name.replace('_', '-')}"
                raise typer.BadParameter(problem, param_hint=option) from None
            figures.setdefault(team or OTHER_TEAMS, {})[name] = value
    return {team: Handicap(**figures[OTHER_TEAMS] | own) for team, own in figures.items()}
