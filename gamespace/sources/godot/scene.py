"""A scene or navigation resource, read whole: its floor, and what it adds to a map file."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

from gamespace.errors import MapError, SceneObject
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.merging import Addition, Merger
from gamespace.phrases import listed
from gamespace.progress import announce
from gamespace.sources.godot import FloorKind, markers
from gamespace.sources.godot.collision import Collision
from gamespace.sources.godot.floor import FloorChoice
from gamespace.sources.godot.joined import JoinedNavigation, link_table, profile_masks
from gamespace.sources.godot.navigation import MESHES, OTHER_DIMENSIONS
from gamespace.sources.godot.objects import level_objects
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.tree import SceneNode, scene_nodes

# The agent that a 3D floor is baked for if the map has no [movement]. Godot's unit is the metre.
PERSON = {"radius": 0.4, "height": 1.8}


class GodotScene:
    """A scene's floor, markers and settings. `asked` is the map file's choice of floor."""

    def __init__(self, path: Path, asked: FloorKind | None = None) -> None:
        """Raises MapError."""
        announce(f"Reading {path.name}")
        self.path, self._project = path, Project(path)
        self._nodes = _nodes(self._project, path)
        self._addon = markers.addon_nodes(self._project, self._nodes)
        marked = {size for size, some in self._addon.markers.items() if some}
        self.choice = FloorChoice(self._project, self._nodes, marked, asked)
        if len(self._addon.settings) > 1:
            names = listed(f'"{node.label}"' for node in self._addon.settings)
            raise MapError(path, f"has settings in {names}; keep one")

    @cached_property
    def floor(self) -> JoinedNavigation | Collision:
        """What the floor is made from. Raises MapError."""
        found = self.choice.floor()
        size, other = found.dimensions, OTHER_DIMENSIONS[found.dimensions]
        if strays := self._addon.markers[other]:
            what = "collision" if isinstance(found, Collision) else "navigation"
            raise strays[0].fault(f"is a {other}D marker, but the {what} is {size}D")
        if isinstance(found, Collision):
            return found
        return JoinedNavigation(self._project, self.path, found)

    @property
    def is_baked(self) -> bool:
        """Whether each agent's floor is baked from 3D collision."""
        return isinstance(self.floor, Collision) and self.floor.dimensions == 3

    @property
    def has_settings(self) -> bool:
        return bool(self._addon.settings)

    @cached_property
    def _markers(self) -> dict[str, SceneNode]:
        return markers.named(self._addon.markers[self.floor.dimensions] + self._addon.marked)

    @cached_property
    def placed(self) -> list[LevelObject]:
        """The scene's nodes, for [roles] to pick from."""
        return level_objects(self._project, self._nodes, self.floor.dimensions, self._markers)

    def add_to(self, merger: Merger) -> None:
        """Merges the scene's settings, markers, surfaces and links into a map file's tables."""

        def add(tables: Tables, name: str) -> None:
            merger.add(Addition(tables, SceneObject(self.path.name, name)))

        walk, origin = PERSON if self.is_baked else {}, self._nodes[0]
        if self._addon.settings:
            [origin] = self._addon.settings
            add(markers.settings_tables(origin), origin.label)
            walk = walk | markers.plain_profile(origin)
        if walk and "movement" not in merger.tables:
            add({"movement": {"walk": walk}}, origin.label)
        for name, marker in self._markers.items():
            node = markers.node_table(marker, self.floor.dimensions)
            merger.add(Addition({"nodes": {name: node}}, marker.as_origin))
        for tables, name in self._of_floor(merger.tables.get("movement")):
            add(tables, name)

    def _of_floor(self, movement: Any) -> Iterator[tuple[Tables, str]]:
        """What the floor adds to a map with this [movement], each with its node's name."""
        if isinstance(self.floor, JoinedNavigation):
            yield from self.floor.additions(movement)
            return
        masks = profile_masks(movement)
        for link in self.floor.links:
            if table := link_table(link, link.ends, [], masks):
                yield {"links": [table]}, link.name


def _nodes(project: Project, path: Path) -> list[SceneNode]:
    """A scene's nodes. A navigation resource is a scene of one region."""
    contents = project.read(path)
    if contents.entries:
        return scene_nodes(project, path)
    if (kind := contents.resource.type) not in MESHES:
        raise MapError(path, f"is a {kind}, not a scene, NavigationMesh or NavigationPolygon")
    properties = {"navigation_mesh": contents.resource}
    return [SceneNode(path, ".", path.stem, None, f"NavigationRegion{MESHES[kind]}D", properties)]
