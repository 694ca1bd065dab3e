"""`gamespace games poker` and `poker-deals`: solve a deal, and search for fair ones."""

from pathlib import Path
from typing import Annotated, Any

import typer

from gamespace.console.errors import guarded
from gamespace.console.options import Format, FormatOption
from gamespace.console.output import output_option
from gamespace.console.screen import print_data, show, warn, working
from gamespace.errors import MapError

TIME_MODELS = "1: taking turns. 2: one double move each. 3: one pass each."

DealArgument = Annotated[
    str, typer.Argument(metavar="DEAL", help="A .toml file with max, min and caches.")
]
_Models = Annotated[
    list[int] | None,
    typer.Option("--time-model", metavar="1|2|3", help=f"{TIME_MODELS} Repeatable; by default 1."),
]
_Moves = Annotated[
    list[int] | None,
    typer.Option(metavar="N", help="For each side, 1 to 5. Repeatable; by default 4."),
]
_EitherFirst = Annotated[
    bool, typer.Option("--either-first", help="It must also be a draw if min moves first.")
]


def poker(
    path: DealArgument,
    time_models: _Models = None,
    moves: _Moves = None,
    everything: Annotated[
        bool, typer.Option("--all", help="By default, every time model and number of moves.")
    ] = False,
    either_first: _EitherFirst = False,
    output: FormatOption = Format.text,
) -> None:
    """Solve a CityPoker deal, and say whether it is fair."""
    with guarded():
        from gamespace.games.poker import rules, text
        from gamespace.games.poker.fairness import solve_deal

        if everything:
            time_models, moves = time_models or list(rules.TIME_MODELS), moves or list(rules.MOVES)
        with working():
            verdict = solve_deal(path, **_given(time_models, moves), either_first=either_first)
        if output is Format.json:
            print_data(text.verdict_json(verdict))
        else:
            show(text.verdict_lines(verdict))


def poker_deals(
    time_models: _Models = None,
    moves: _Moves = None,
    either_first: _EitherFirst = False,
    near: Annotated[
        Path | None,
        typer.Option(metavar="DEAL", help="Move as few of this deal's cards as can be."),
    ] = None,
    count: Annotated[int, typer.Option(metavar="N", help="How many to find.")] = 1,
    tries: Annotated[int, typer.Option(metavar="N", help="How many to try at most.")] = 2000,
    seed: Annotated[int, typer.Option(metavar="N", help="The same gives the same deals.")] = 1,
    file: Annotated[
        Path | None,
        output_option("Write the first as a .toml deal."),
    ] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace a file that exists.")] = False,
    output: FormatOption = Format.text,
) -> None:
    """Search for fair CityPoker deals."""
    with guarded():
        from gamespace.games.poker import text
        from gamespace.games.poker.dealing import fair_deals
        from gamespace.report import files

        if file:
            files.kind_of(file, ["toml"], "deal")
            # Even one that gamespace made may have been edited since, or laid out in a town.
            if file.exists() and not force:
                raise MapError(file, "exists; choose another name, or add --force")
        with working():
            rules = _given(time_models, moves)
            found = fair_deals(
                **rules, either_first=either_first, count=count, seed=seed, near=near, tries=tries
            )
        if output is Format.json:
            print_data(text.deals_json(found))
        else:
            show(text.deals_lines(found))
        if file and found:
            files.write(file, text.deal_file(found).encode())
            warn(f"Wrote {file}")
        elif file:
            warn(f"{file} was not written")


def _given(time_models: list[int] | None, moves: list[int] | None) -> dict[str, Any]:
    """The options that were typed, as keyword arguments. The others keep the solver's defaults."""
    return {name: some for name, some in (("time_model", time_models), ("moves", moves)) if some}
