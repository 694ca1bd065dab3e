"""Turns what a map file names under [source] into floor.

Each kind of source is imported only for its own maps, which spares every run a tenth of a second.
"""

from pathlib import Path

from gamespace.mapfile.read import Document
from gamespace.mapfile.scenes import Scene
from gamespace.sources.level import Level


def read_scene(path: Path) -> Scene:
    from gamespace.sources.godot.scene import GodotScene

    return GodotScene(path)


def open_source(document: Document) -> Level:
    file, source = document.file, document.file.source
    if document.scene:
        from gamespace.sources.godot.level import GodotLevel
        from gamespace.sources.godot.scene import GodotScene

        assert isinstance(document.scene, GodotScene)
        return GodotLevel(document, document.scene)
    if source.mesh:
        from gamespace.sources.baked import Baked
        from gamespace.sources.models import read_model

        return Baked(document.path, file, read_model(document, "mesh", source.mesh))
    if source.navmesh:
        from gamespace.sources.exported import Exported
        from gamespace.sources.models import read_model

        return Exported(file, read_model(document, "navmesh", source.navmesh))
    from gamespace.sources.image import read_image
    from gamespace.sources.plan import Plan

    return Plan(file, read_image(document))
