"""A scene or navigation resource, read whole: its floor, and what it adds to a map file."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import ValidationError

from gamespace.arrays import Floats
from gamespace.errors import MapError, SceneObject
from gamespace.mapfile.edit import Tables
from gamespace.mapfile.files_read import is_file
from gamespace.mapfile.level_object import LevelObject
from gamespace.mapfile.merging import Addition, Merger
from gamespace.mapfile.schema import FLOOR, WALL, Movement
from gamespace.phrases import listed
from gamespace.progress import announce
from gamespace.sources.godot import markers
from gamespace.sources.godot.absent import absences
from gamespace.sources.godot.export import export_path, read_export
from gamespace.sources.godot.joins import Heap, as_positions, engine_joins, polygons_of
from gamespace.sources.godot.merged import merge_regions
from gamespace.sources.godot.navigation import (
    MESHES,
    REGIONS,
    Link,
    Navigation,
    is_enabled,
    mask_of,
    navigation_of,
)
from gamespace.sources.godot.objects import level_objects
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.tree import SceneNode, scene_nodes

_WAY_OUT = "export the navigation with the gamespace addon, from the editor or the running game"
_CHEAPEST = 0.001  # a cost of 0 would be a speed without end


@dataclass(frozen=True)
class Landing:
    """Where the engine attaches a link's ends."""

    link: Link
    positions: Floats
    triangles: list[int]


class GodotScene:
    """A scene's navigation, joined as the engine joins it, and its markers. Raises MapError."""

    def __init__(self, path: Path) -> None:
        announce(f"Reading {path.name}")
        self.path, self.notes = path, list[str]()
        project = Project(path)
        nodes = _nodes(project, path)
        self._project, self._nodes = project, nodes
        found = markers.addon_nodes(project, nodes)
        self.navigation = self._navigation(project, nodes, _dimensions(nodes, found))
        self.dimensions = size = self.navigation.dimensions
        if strays := found[f"marker{5 - size}d"]:
            raise strays[0].fault(f"is a {5 - size}D marker, but the navigation is {size}D")
        if len(found["settings"]) > 1:
            names = listed(f'"{node.label}"' for node in found["settings"])
            raise MapError(path, f"has settings in {names}; keep one")
        self._markers, self._settings = markers.named(found[f"marker{size}d"]), found["settings"]

        self.rules, self.polygons = project.rules(size), polygons_of(self.navigation)
        try:
            self.joins = engine_joins(self.navigation, self.polygons, self.rules)
            self.merged = merge_regions(self.polygons, self.joins, self.rules)
        except Heap:
            problem = "has too many navigation polygons that lie on top of each other"
            advice = "remove the copies, or narrow the edge connection margin"
            raise MapError(path, f"{problem}; {advice}") from None
        self.landings: list[Landing] = []
        self.missed: list[Link] = []
        for link in self.navigation.links:
            radius = self.rules.link_radius
            ends = [self.merged.nearest(position) for position in as_positions(link.ends)]
            if len(hits := [end for end in ends if end and end[2] < radius]) == 2:
                positions = np.array([position for position, _, _ in hits])
                self.landings.append(
                    Landing(link, positions, [triangle for _, triangle, _ in hits])
                )
            else:
                self.missed.append(link)

        # A region that is more than plain floor is a surface, named after its node.
        self.surfaces: list[str] = []
        taken = Counter([FLOOR, WALL])
        for region in self.navigation.regions:
            name = region.name.strip() or "region"
            taken[name] += 1
            is_plain = region.travel_cost == 1 and not region.teams
            unique = name if taken[name] == 1 else f"{name} ({taken[name]})"
            self.surfaces.append(FLOOR if is_plain else unique)

    def _navigation(self, project: Project, nodes: list[SceneNode], size: int) -> Navigation:
        """The scene's own navigation or, if some of it is not in the file, the addon's export."""
        navigation = navigation_of(project, nodes, size)
        absent = list(absences(project, nodes, size))
        export = export_path(self.path)
        if (absent or not navigation.regions) and is_file(export):
            navigation, is_fresh = read_export(self.path)
            stale = ", which may be out of date: the scene has changed since it was exported"
            self.notes.append(f"the navigation is read from {export.name}{stale * (not is_fresh)}")
        elif certain := [str(one) for one in absent if one.is_certain]:
            problem = f"has navigation that is not in the file: {listed(certain)}"
            raise MapError(self.path, f"{problem}; bake and save it, or {_WAY_OUT}")
        elif absent:
            doubts = listed(map(str, absent), most=3)
            self.notes.append(f"navigation may be left out: {doubts}; if so, {_WAY_OUT}")
        regions = [region for region in navigation.regions if len(region.sizes)]
        if not regions:
            doubts = f" ({listed(map(str, absent), most=3)})" if absent else ""
            problem = f"has no enabled navigation region with a baked mesh{doubts}"
            raise MapError(self.path, f"{problem}; add and bake one, or {_WAY_OUT}")
        other = 5 - navigation.dimensions
        if others := [f'"{n.label}"' for n in nodes if REGIONS.get(n.type or "") == other]:
            self.notes.append(f"the {other}D navigation of {listed(others, most=3)} is left out")
        return replace(navigation, regions=regions)

    def to_coordinates(self, positions: Floats) -> Floats:
        return positions[:, :2] if self.dimensions == 2 else positions[:, [0, 2, 1]]

    @cached_property
    def placed(self) -> list[LevelObject]:
        """The scene's nodes, for [roles] to pick from."""
        return level_objects(self._project, self._nodes, self.dimensions, self._markers)

    def add_to(self, merger: Merger) -> None:
        """Merges the scene's settings, markers, surfaces and links into a map file's tables."""

        def add(tables: Tables, name: str, path: str | None = None) -> None:
            merger.add(Addition(tables, SceneObject(self.path.name, name, path)))

        for settings in self._settings:
            add(markers.settings_tables(settings), settings.label)
            if "movement" not in merger.tables and (walk := markers.plain_profile(settings)):
                add({"movement": {"walk": walk}}, settings.label)
        for name, marker in self._markers.items():
            node = markers.node_table(marker, self.dimensions)
            add({"nodes": {name: node}}, marker.label, marker.path)
        for name, region in zip(self.surfaces, self.navigation.regions, strict=True):
            if name != FLOOR:
                speed = 1 / min(max(region.travel_cost, _CHEAPEST), 1 / _CHEAPEST)
                gate = {"teams": region.teams} if region.teams else {}
                add({"surfaces": {name: {"speed": speed, **gate}}}, region.name)
        masks = _profile_masks(merger.tables.get("movement"))
        for landing in self.landings:
            if table := self._link_table(landing, masks):
                add({"links": [table]}, landing.link.name)

    def _link_table(self, landing: Landing, masks: dict[str, int]) -> dict[str, Any] | None:
        """A link as an entry of [[links]], or None if no profile has its layers."""
        link, (start, end) = landing.link, self.to_coordinates(landing.positions).tolist()
        regions = [self.navigation.regions[at] for at in self.merged.regions[landing.triangles]]
        users = [
            name
            for name, mask in masks.items()
            if all(mask & part.layers for part in (link, *regions))
        ]
        table: dict[str, Any] = {"from": start, "to": end, "one_way": not link.bidirectional}
        if len(users) < len(masks):
            table["movement"] = users
        if link.teams:
            table["teams"] = link.teams
        if link.travel_cost != 1 or link.enter_cost:
            length = np.linalg.norm(np.subtract(start, end)) * link.travel_cost + link.enter_cost
            # Rounded, so that mirrored links are equal.
            table["length"] = float(f"{length:.6g}")
        return table if users else None


def _nodes(project: Project, path: Path) -> list[SceneNode]:
    """A scene's nodes. A navigation resource is a scene of one region."""
    contents = project.read(path)
    if contents.entries:
        return scene_nodes(project, path)
    if (kind := contents.resource.type) not in MESHES:
        raise MapError(path, f"is a {kind}, not a scene, NavigationMesh or NavigationPolygon")
    properties = {"navigation_mesh": contents.resource}
    return [SceneNode(path, ".", path.stem, None, f"NavigationRegion{MESHES[kind]}D", properties)]


def _dimensions(nodes: list[SceneNode], found: dict[str, list[SceneNode]]) -> int:
    """Of a scene with both kinds of navigation, the markers say which is the level."""
    kinds = REGIONS | {"TileMap": 2, "TileMapLayer": 2, "GridMap": 3}
    sizes = {kinds[node.type] for node in nodes if node.type in kinds and is_enabled(node)}
    marked = {size for size in (2, 3) if found[f"marker{size}d"]}
    return max(sizes & marked or sizes or marked or {3})


def _profile_masks(movement: Any) -> dict[str, int]:
    """Each profile's layers. A faulty profile is left for the map file's validation to name."""
    if not isinstance(movement, dict) or not movement:
        return {"walk": 1}
    masks = dict.fromkeys(movement, 1)
    for name, table in movement.items():
        try:
            masks[name] = mask_of(Movement.model_validate(table).layers)
        except ValidationError:
            continue
    return masks
