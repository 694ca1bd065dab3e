"""Prepares a scene for the dock's Check: finds its map file, and exports it if need be."""

from contextlib import suppress
from pathlib import Path

from pydantic import ValidationError

from gamespace.mapfile.disk import beside
from gamespace.mapfile.read import FILE_NAME, read_tables
from gamespace.sources.godot import SCENE_SUFFIXES, GodotTable
from gamespace.sources.godot.export.engine import write_export
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.scene import GodotScene


def prepare(scene: Path, engine: str) -> Path:
    """The map to check for a scene, whose export is then up to date. Raises MapError."""
    if scene.suffix.lower() not in SCENE_SUFFIXES:
        return scene
    path, table = _map_of(scene)
    if GodotScene(scene, table.floor).choice.wants_export():
        write_export(scene, engine)
    return path


def _map_of(scene: Path) -> tuple[Path, GodotTable]:
    """The nearest gamespace.toml in the project that names a scene, or else the scene itself."""
    root = Project(scene).root
    for folder in scene.absolute().parents:
        if folder.is_relative_to(root) and (path := folder / FILE_NAME).is_file():
            source = read_tables(path).get("source")
            typed = source.get(GodotTable.key) if isinstance(source, dict) else None
            if isinstance(typed, str) and beside(path, typed).resolve() == scene.resolve():
                with suppress(ValidationError):  # loading the map will tell what is wrong
                    return path, GodotTable.model_validate(source)
                return path, GodotTable(godot=typed)
    return scene, GodotTable(godot=scene.name)
