"""`gamespace init`: writes a first map file."""

import os
from collections.abc import Iterator
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer
from rich.text import Text

from gamespace.cli.schema import SCHEMA_FILE, schema_text
from gamespace.console.errors import guarded
from gamespace.console.screen import show, working
from gamespace.errors import MapError
from gamespace.phrases import as_argument

if TYPE_CHECKING:
    from gamespace.sources.draft import Draft

_EXISTS = "exists, and init never overwrites; name another map file with -o"


class Kind(StrEnum):
    """What a 3D model holds: level geometry, or an engine's navmesh."""

    mesh = "mesh"
    navmesh = "navmesh"


class Axis(StrEnum):
    """The axis of a 3D model that points up."""

    x = "x"
    y = "y"
    z = "z"


def init(
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="An image, a mesh, a Godot scene, or a Tiled or LDtk map."
        ),
    ],
    nodes: Annotated[
        bool, typer.Option("--nodes", help="Place untagged nodes at rooms and junctions.")
    ] = False,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="MAP",
            help="A .toml file or a folder to write to; by default gamespace.toml beside FILE.",
        ),
    ] = None,
    sheet: Annotated[
        Path | None,
        typer.Option("--csv", metavar="FILE", help="A CSV file of the level's spawns and pickups."),
    ] = None,
    kind: Annotated[
        Kind | None,
        typer.Option("--as", help="Whether a mesh is level geometry or an engine's navmesh."),
    ] = None,
    up: Annotated[Axis | None, typer.Option(case_sensitive=False, help="A mesh's up axis.")] = None,
    height: Annotated[
        float | None, typer.Option(metavar="UNITS", help="The agent's height on a mesh.")
    ] = None,
) -> None:
    """Write a first map file for an image, a mesh, a Godot scene or a tile map."""
    with guarded():
        from gamespace.mapfile.fields import LARGEST
        from gamespace.mapfile.read import FILE_NAME

        if height is not None and not 0 < height < LARGEST:
            raise typer.BadParameter("must be more than 0", param_hint="--height")
        target = output or file.parent
        if target.is_dir() or not target.suffix:
            target /= FILE_NAME
        if target.suffix.lower() != ".toml":
            raise MapError(target, "cannot be a map file; end its name with .toml")
        if os.path.lexists(target):
            raise MapError(target, _EXISTS)
        if output and file.is_file():
            target.parent.mkdir(parents=True, exist_ok=True)  # paths in the draft start here
        with working():
            from gamespace.sources.draft import Choices
            from gamespace.starter.start import start

            given = Choices(kind.value if kind else None, up.value if up else None, height)
            draft = start(file, target, given, with_nodes=nodes, sheet=sheet)
        # TOML editors find a file's schema by this comment.
        _create(target, f"#:schema ./{SCHEMA_FILE}\n{draft.text}")
        wrote = str(target)
        if not os.path.lexists(schema := target.with_name(SCHEMA_FILE)):
            _create(schema, schema_text())
            wrote += f", and {SCHEMA_FILE} for your text editor"
        where = as_argument(target.parent if target.name == FILE_NAME else target)
        show([Text(f"Wrote {wrote}", "bold"), *_findings_and_next_steps(draft, where)])


def _findings_and_next_steps(draft: "Draft", where: str) -> Iterator[Text]:
    """What was found in the level, and the commands to run next on the map at `where`."""
    yield from map(Text, draft.findings)
    yield from (Text(doubt, "yellow") for doubt in draft.doubts)
    yield Text("\nNext:")
    yield Text(f"  gamespace report {where} -o report.png   # see what was taken for floor")
    if not draft.is_ready:
        yield Text(f"  gamespace edit {where}   # add each team's base, then resources and fronts")
    yield Text(f"  gamespace check {where}   # get the verdicts")


def _create(target: Path, text: str) -> None:
    """Writes a new file. Raises MapError if one of that name exists."""
    from gamespace.report import files

    try:
        # Claims the name, which somebody may have taken during a long bake.
        target.touch(exist_ok=False)
    except FileExistsError:
        raise MapError(target, _EXISTS) from None
    try:
        files.write(target, text.encode())
    except BaseException:
        target.unlink()
        raise
