"""Turns what a map file names under [source] into floor."""

from gamespace.mapfile.read import Document
from gamespace.sources.baked import Baked
from gamespace.sources.exported import Exported
from gamespace.sources.godot.level import GodotLevel
from gamespace.sources.godot.scene import GodotScene
from gamespace.sources.image import read_image
from gamespace.sources.level import Level
from gamespace.sources.models import read_model
from gamespace.sources.plan import Plan


def open_source(document: Document) -> Level:
    file, source = document.file, document.file.source
    if isinstance(document.scene, GodotScene):
        return GodotLevel(document, document.scene)
    if source.mesh:
        return Baked(document.path, file, read_model(document, "mesh", source.mesh))
    if source.navmesh:
        return Exported(file, read_model(document, "navmesh", source.navmesh))
    return Plan(file, read_image(document))
