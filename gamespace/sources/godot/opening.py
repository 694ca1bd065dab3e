"""Opens a scene as the kind of source that its floor calls for."""

from gamespace.errors import MapError, Problem
from gamespace.mapfile.read import Document
from gamespace.sources.godot import GodotTable
from gamespace.sources.godot.joined import JoinedNavigation
from gamespace.sources.godot.scene import GodotScene
from gamespace.sources.godot.source import NavigationSource
from gamespace.sources.source import Source

_OF_BAKE = ("cell_height", "region_min_size")
_OF_COLLISION = ("names", "ignore", *_OF_BAKE)


def open_scene(document: Document, table: GodotTable) -> Source:
    """The scene's geometry. Raises MapError. Readers are imported late, as a map needs only one."""
    scene = document.objects
    assert isinstance(scene, GodotScene)
    floor, notes = scene.floor, scene.choice.notes
    if isinstance(floor, JoinedNavigation):
        why = 'while the floor is the scene\'s navigation; remove it, or set floor = "collision"'
        _refuse(document, _OF_COLLISION, why)
        return NavigationSource(document, table, floor, notes)
    if not scene.is_baked:
        from gamespace.sources.godot.collision.flat import FlatCollisionSource

        _refuse(document, _OF_BAKE, "in a 2D scene; remove it")
        return FlatCollisionSource(document, table, floor, notes)

    from gamespace.sources.godot.collision.solid import collision_model
    from gamespace.sources.mesh.source import MeshSource
    from gamespace.sources.spatial.props import Props

    if problems := list(table.unsized_profiles(document.file)):
        with document.origins.naming():
            raise MapError(document.path, *problems)
    points = map(list, document.file.points.values())
    model = collision_model(document.path, table, floor, points, Props.of(document))
    return MeshSource(document, table, model, notes)


def _refuse(document: Document, keys: tuple[str, ...], why: str) -> None:
    """Raises MapError if [source] has any of some keys."""
    if strays := [key for key in keys if key in document.file.source.model_fields_set]:
        problems = (Problem(f"means nothing {why}", ("source", key)) for key in strays)
        raise MapError(document.path, *problems)
