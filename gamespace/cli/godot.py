"""`gamespace godot`: installs the addon, answers it, and has the engine export a scene."""

from pathlib import Path
from typing import Annotated

import typer

from gamespace.console.errors import BAD_INPUT, FAILED, guarded
from gamespace.console.options import PluginOption, import_plugins
from gamespace.console.output import output_option
from gamespace.console.screen import print_data, warn, working
from gamespace.errors import MapError

app = typer.Typer(no_args_is_help=True, rich_markup_mode=None, help="Work with Godot scenes.")


@app.command()
def install(
    project: Annotated[
        Path, typer.Argument(metavar="PROJECT", help="The folder that holds project.godot.")
    ],
    force: Annotated[
        bool, typer.Option("--force", help="Replace files of the addon that you have changed.")
    ] = False,
) -> None:
    """Put the addon in a Godot project and enable it, or upgrade it."""
    with guarded():
        from gamespace.cli import addon

        folder = project.parent if project.name == addon.PROJECT_FILE else project
        if addon.install(folder, force=force):
            warn(f"Installed the addon in {folder / addon.FOLDER}, and enabled it.")
            warn("Open or reload the project: Gamespace is in the editor's bottom panel.")
        else:
            warn(f"The addon in {folder / addon.FOLDER} is up to date and enabled.")


@app.command()
def export(
    scenes: Annotated[list[Path], typer.Argument(metavar="SCENE", help="A .tscn or .scn file.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace an export that the running game made.")
    ] = False,
) -> None:
    """Have the engine write a scene's collision and navigation to a file beside it.

    The engine is $GODOT, or godot on the PATH. It runs none of the game's scripts, but for the
    import script of a model that the editor has not imported yet.
    """
    with guarded():
        from gamespace.sources.godot.export.engine import write_export
        from gamespace.sources.godot.export.read import export_path, format_1_path

        for scene in scenes:
            with working():
                has_changed = write_export(scene, force=force)
            path = export_path(scene)
            warn(f"Wrote {path}; commit it too." if has_changed else f"{path} is up to date.")
            if format_1_path(scene).exists():
                warn(f"{format_1_path(scene)} is no longer read, and can be deleted.")


@app.command()
def analyse(
    scene: Annotated[str, typer.Argument(metavar="SCENE", help="A Godot scene, or any map.")],
    output: Annotated[
        Path | None,
        output_option("Instead of standard output."),
    ] = None,
    plugins: PluginOption = None,
    engine: Annotated[
        str | None,
        typer.Option(metavar="PROGRAM", help="Export the scene with this Godot first, if need be."),
    ] = None,
) -> None:
    """Write verdicts and overlays as JSON. This is what the addon runs."""
    with guarded():
        from gamespace.report import files
        from gamespace.report.export import godot_dock
        from gamespace.report.outcome import Outcome
        from gamespace.sources.godot.dock import prepare
        from gamespace.space import load

        if output:
            files.require_replaceable(output, force=False)
        case, notes = None, []
        with working():
            try:
                import_plugins(plugins)
                case = load(prepare(Path(scene), engine) if engine else scene).case
                notes = case.notes
                outcome = Outcome.of(case, scene)
            except MapError as error:
                outcome = Outcome(scene, scene, notes=notes, error=error)
            content = godot_dock.analysis_json(outcome, case)
        if output:
            files.write(output, content)
        else:
            print_data(content.decode())
        if outcome.error:
            warn(str(outcome.error), "red")
    if outcome.error:
        raise typer.Exit(BAD_INPUT)
    raise typer.Exit(0 if outcome.passed else FAILED)
