"""The arguments and options that many commands share."""

from enum import StrEnum
from importlib.metadata import version
from typing import Annotated

import typer


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"gamespace {version('gamespace')}")
        raise typer.Exit


MAP_HELP = "A map file, a folder that holds gamespace.toml, or a Godot scene."
MapArgument = Annotated[str, typer.Argument(metavar="MAP", help=MAP_HELP)]
TeamOption = Annotated[
    str | None,
    typer.Option(metavar="TEAM", help="Use this team's gates and links, not only the open ones."),
]
MovementOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="The movement profile; by default the first.")
]
VariantOption = Annotated[
    str | None, typer.Option(metavar="NAME", help="Apply one of the map's variants.")
]
PluginOption = Annotated[
    list[str] | None,
    typer.Option(
        "--plugin",
        metavar="MODULE",
        help="A module or .py file with checks of your own. Repeatable.",
    ),
]
ForceOption = Annotated[
    bool, typer.Option("--force", help="Replace a file that gamespace did not make.")
]
VersionOption = Annotated[
    bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
]


class Format(StrEnum):
    """How a command prints, if it offers only text and JSON."""

    text = "text"
    json = "json"


FormatOption = Annotated[Format, typer.Option("--format", case_sensitive=False)]


def import_plugins(names: list[str] | None) -> None:
    """Imports the modules or files that --plugin names, which register their checks."""
    from gamespace.checks.framework.registry import import_plugin

    for name in names or ():
        import_plugin(name)
