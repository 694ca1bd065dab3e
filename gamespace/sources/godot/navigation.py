"""A scene's enabled regions and links, in world space and the designer's axes."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.sources.godot.project import Project
from gamespace.sources.godot.tree import SceneNode, is_sane
from gamespace.sources.godot.values import External, Resource

MOST_CORNERS = 3_000_000  # in all of a scene's navigation
MOST_SIDES = 256  # of one polygon

# Godot's classes, each with its number of dimensions.
MESHES = {"NavigationPolygon": 2, "NavigationMesh": 3}
REGIONS = {"NavigationRegion2D": 2, "NavigationRegion3D": 3}
LINKS = {"NavigationLink2D": 2, "NavigationLink3D": 3}
OTHER_DIMENSIONS = {2: 3, 3: 2}


@dataclass(frozen=True, kw_only=True)
class Part:
    """What regions and links have in common."""

    name: str
    layers: int = 1  # a bit for each
    travel_cost: float = 1.0
    enter_cost: float = 0.0
    teams: list[str] = field(default_factory=list)  # if any, only they pass


@dataclass(frozen=True, kw_only=True)
class Region(Part):
    """A navigation region's polygons, in world space."""

    vertices: Floats
    corners: Ints  # the vertices of one polygon after another
    sizes: Ints  # how many each polygon has
    joins_near_edges: bool = True


@dataclass(frozen=True, kw_only=True)
class Link(Part):
    """A navigation link. Its two ends are in world space."""

    ends: Floats
    bidirectional: bool


@dataclass(frozen=True)
class Navigation:
    """All the enabled regions and links of a 2D or 3D scene."""

    dimensions: int
    regions: list[Region]
    links: list[Link]


def mask_of(layers: list[int]) -> int:
    """Layer numbers, from 1, as Godot's bit mask.

    >>> mask_of([1, 3])
    5
    """
    return sum(1 << (layer - 1) for layer in set(layers))


def layers_of(mask: int) -> list[int]:
    """The layer numbers, from 1, in Godot's bit mask."""
    return [bit + 1 for bit in range(32) if mask >> bit & 1]


def is_enabled(node: SceneNode) -> bool:
    return bool(node.number("enabled", 1))


def mesh_of(project: Project, node: SceneNode) -> Resource | None:
    """A region's mesh, if it is baked."""
    # The last two are older names, which the engine still reads.
    keys = ("navigation_mesh", "navigation_polygon", "navmesh", "navpoly")
    value = next((node.properties[key] for key in keys if key in node.properties), None)
    mesh = project.resource(value)
    if mesh is None and isinstance(value, External):
        raise node.fault(f'needs "{value.path}", which is not in the project at {project.root}')
    if mesh and MESHES.get(mesh.type) != REGIONS[node.type or ""]:
        raise node.fault(f"has a {mesh.type} where its navigation mesh should be")
    polygons = mesh.properties.get("polygons", []) if mesh else []
    return None if isinstance(polygons, list) and not polygons else mesh


def navigation_of(project: Project, nodes: list[SceneNode], dimensions: int) -> Navigation:
    """Collects the navigation that is saved in a scene's nodes. Raises MapError."""
    regions, links, corners = [], [], 0
    for node in nodes:
        if REGIONS.get(node.type or "") == dimensions and is_enabled(node):
            if mesh := mesh_of(project, node):
                regions.append(_region(node, mesh, dimensions))
                corners += max(len(regions[-1].corners), len(regions[-1].vertices))
            if corners > MOST_CORNERS:
                raise node.fault(f"takes the scene past the limit of {MOST_CORNERS:,} corners")
        elif LINKS.get(node.type or "") == dimensions and is_enabled(node):
            # An end's older name is its location.
            ends = [
                node.numbers(f"{end}_position", *node.numbers(f"{end}_location", *[0] * dimensions))
                for end in ("start", "end")
            ]
            both_ways = bool(node.number("bidirectional", 1))
            links.append(
                Link(ends=node.placed(np.array(ends)), bidirectional=both_ways, **_part(node))
            )
    return Navigation(dimensions, regions, links)


def polygon_table(polygons: list[Any], vertex_count: int) -> tuple[Ints, Ints]:
    """A region's corners and sizes. Like the engine, it skips a polygon of under 3 sides."""
    polygons = [polygon for polygon in polygons if len(polygon) >= 3]
    sizes = np.array([len(polygon) for polygon in polygons], np.int64)
    with np.errstate(invalid="ignore"):
        corners = np.concatenate([np.empty(0), *polygons])
    if not ((corners >= 0) & (corners < vertex_count)).all():
        raise ValueError("a polygon uses a vertex that is not there")
    if sizes.max(initial=0) > MOST_SIDES:
        raise ValueError(f"a polygon has more than {MOST_SIDES} sides")
    return corners.astype(np.int64), sizes


def _region(node: SceneNode, mesh: Resource, dimensions: int) -> Region:
    """A region node's mesh, validated and moved into world space."""
    vertices, polygons = mesh.properties.get("vertices", np.empty(0)), mesh.properties["polygons"]
    try:
        if not isinstance(vertices, np.ndarray) or len(vertices) % dimensions:
            raise ValueError("its vertices are not points")
        if not is_sane(vertices):
            raise ValueError("a vertex is not finite")
        if not isinstance(polygons, list) or not all(type(one) is np.ndarray for one in polygons):
            raise ValueError("its polygons are not lists of vertices")
        corners, sizes = polygon_table(polygons, len(vertices) // dimensions)
    except ValueError as error:
        raise node.fault(f"has a corrupt navigation mesh: {error}; bake it again") from None
    return Region(
        vertices=node.placed(vertices.astype(np.float64).reshape(-1, dimensions)),
        corners=corners,
        sizes=sizes,
        joins_near_edges=bool(node.number("use_edge_connections", 1)),
        **_part(node),
    )


def _part(node: SceneNode) -> dict[str, Any]:
    """A region's or link's values for the fields of `Part`."""
    teams = node.properties.get("metadata/gamespace_teams", [])
    teams = teams.split(",") if isinstance(teams, str) else teams
    if not isinstance(teams, list) or not all(isinstance(team, str) for team in teams):
        raise node.fault('has a gamespace_teams that is not text, such as "blue, red"')
    # The engine refuses a negative cost, and keeps the default.
    travel_cost = node.number("travel_cost", 1)
    return {
        "name": node.label,
        "layers": int(node.number("navigation_layers", 1)) & 0xFFFFFFFF,
        "travel_cost": travel_cost if travel_cost >= 0 else 1.0,
        "enter_cost": max(node.number("enter_cost", 0), 0.0),
        "teams": [team.strip() for team in teams if team.strip()],
    }
