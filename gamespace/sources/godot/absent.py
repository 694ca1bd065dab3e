"""Finds navigation and collision that a scene has when it runs, but that is not in its file."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from gamespace.sources.godot import SCENE_SUFFIXES
from gamespace.sources.godot.navigation import LINKS, REGIONS, is_enabled, mesh_of
from gamespace.sources.godot.project import Project, head_of
from gamespace.sources.godot.tree import SceneNode, scene_nodes
from gamespace.sources.godot.values import External, Resource

_MAKES_NAVIGATION = re.compile(
    r"(?im)^[^#\n]*?(bake_?navigation_?(mesh|polygon)|bake_?from_?source_?geometry"
    r"|(region|link)_?create|Navigation(Region|Link|Mesh|Polygon)([23]D)?(\.new)?\()"
)
# The importer looks past a number, as in Floor-navmesh.001, and takes $navmesh anywhere in a name.
_NAVMESH_SUFFIX = re.compile(rb'(?i)\$navmesh|[-_]navmesh[\d._ ]*["\0]')
_SUFFIXES_OFF = re.compile(rb"use_(name|node_type)_suffixes=false")
_MAKES_COLLISION = re.compile(
    r"(?im)^[^#\n]*?((StaticBody|CollisionShape|CollisionPolygon|CSG[a-z]+)[23]D(\.new)?\("
    r"|create_?(trimesh|convex|multiple_?convex)_?collision|\bset_?cell(_?item)?\()"
)
_NAVMESH_OPTION = re.compile(rb'"generate/navmesh": [12]')

UNBAKED = "is not baked"


@dataclass(frozen=True)
class Absence:
    """A node that has, or may have, floor that is not in the scene's file."""

    node: str
    why: str
    is_certain: bool

    def __str__(self) -> str:
        return f'"{self.node}" {self.why}'


def absences(project: Project, nodes: list[SceneNode], dimensions: int) -> Iterator[Absence]:
    """Each node whose navigation is unbaked, or comes from tiles, a model or a script."""

    makes_navigation = _script_test(project, _MAKES_NAVIGATION)

    @cache
    def holds_navigation(path: Path) -> bool:
        if path.suffix.lower() not in SCENE_SUFFIXES:
            return _imports_navigation(path)
        kinds = REGIONS | LINKS
        return any(kinds.get(node.type or "") == dimensions for node in scene_nodes(project, path))

    def has_navigation(key: str, value: Any) -> bool:
        """Whether a property of a TileSet's source gives a tile navigation."""
        if isinstance(value, External) and re.fullmatch(r"scenes/\d+/scene", key):
            return bool((path := project.find(value)) and holds_navigation(path))
        return value is not None and bool(re.search(r"navigation_layer_\d+/polygon$", key))

    @cache
    def gives_navigation(tiles: Resource) -> bool:
        sources = (it for key, it in tiles.properties.items() if key.startswith("sources/"))
        return any(
            has_navigation(key, value)
            for source in filter(None, map(project.resource, sources))
            for key, value in source.properties.items()
        )

    for node in nodes:
        kind, properties = node.type or "", node.properties
        if REGIONS.get(kind) == dimensions and is_enabled(node) and not mesh_of(project, node):
            yield Absence(node.label, UNBAKED, is_certain=True)
        elif kind == "GridMap" and dimensions == 3 and node.number("bake_navigation", 0):
            yield Absence(node.label, "takes navigation from its cells", is_certain=True)
        elif kind in ("TileMap", "TileMapLayer") and dimensions == 2 and _has_live_tiles(node):
            tiles = project.resource(properties.get("tile_set"))
            if tiles and gives_navigation(tiles):
                yield Absence(node.label, "takes navigation from its tiles", is_certain=True)
            elif not tiles and isinstance(missing := properties.get("tile_set"), External):
                yield Absence(node.label, _lacks(missing), is_certain=False)
        elif node.unopened:
            path, typed = project.find(node.unopened), node.unopened.path
            if path and holds_navigation(path):
                yield Absence(node.label, f"gets navigation from {typed}", is_certain=True)
            elif not path and typed.lower().endswith(SCENE_SUFFIXES):
                yield Absence(node.label, _lacks(node.unopened), is_certain=False)
        if node.script and makes_navigation(node.script):
            yield Absence(node.label, "has a script that makes navigation", is_certain=False)


def collision_makers(project: Project, nodes: list[SceneNode]) -> Iterator[Absence]:
    """Each node whose script seems to build bodies or lay tiles."""
    makes_collision = _script_test(project, _MAKES_COLLISION)
    for node in nodes:
        if node.script and makes_collision(node.script):
            yield Absence(node.label, "has a script that makes collision", is_certain=False)


def _script_test(project: Project, code: re.Pattern[str]) -> Callable[[External | Resource], bool]:
    """A test of whether a script holds some code. It reads each script only once."""
    return cache(lambda script: bool(code.search(project.script_text(script))))


def _imports_navigation(model: Path) -> bool:
    """Whether Godot's importer makes navigation from a model file."""
    options = head_of(Path(f"{model}.import"))
    is_named = _NAVMESH_SUFFIX.search(head_of(model)) and not _SUFFIXES_OFF.search(options)
    return bool(is_named or _NAVMESH_OPTION.search(options))


def _lacks(file: External) -> str:
    return f"needs the missing {file.path.rpartition('/')[2]}"


def _has_live_tiles(node: SceneNode) -> bool:
    """Whether a layer has tiles, with their navigation switched on."""
    return is_enabled(node) and any(
        len(cells) and node.number(f"{layer[1] or ''}navigation_enabled", 1)
        for key, cells in node.properties.items()
        if (layer := re.fullmatch(r"(layer_\d+/)tile_data|tile_map_data", key))
        and isinstance(cells, str | np.ndarray)
    )
