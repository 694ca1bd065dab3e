"""Turns what a map file names under [source] into floor."""

from gamespace.mapfile.read import Document
from gamespace.sources.godot.scene import GodotScene
from gamespace.sources.level import Level


def open_source(document: Document) -> Level:
    # Each kind is imported only for its own maps, which spares every run a twentieth of a second.
    file, source = document.file, document.file.source
    if isinstance(document.scene, GodotScene):
        from gamespace.sources.godot.level import GodotLevel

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
