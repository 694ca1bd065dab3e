"""The floor that was gained and lost. Floor on another storey does not make up for it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np
import shapely

from gamespace.arrays import Bools, Floats, Ints, as_points, as_xy, components
from gamespace.mapfile.schema import FLOOR, WALL
from gamespace.model.case import Case
from gamespace.navmesh import NavMesh, heights_at

Kind = Literal["gained", "lost"]


@dataclass(frozen=True)
class FloorChange:
    """A connected stretch of floor, or of a named surface, that only one of the maps has."""

    kind: Kind
    surface: str
    area: float  # seen from above, in the map's units squared
    at: tuple[float, ...]  # a point in it, in the designer's coordinates
    near: str | None  # the nearest node
    variant: str | None
    pieces: Any = field(repr=False, compare=False)  # shapely polygons, seen from above
    positions: Floats = field(repr=False, compare=False)  # a point in each piece, with its height


def are_comparable(old: Case, new: Case) -> bool:
    """Whether the two floors are in the same axes."""
    before, after = ((case.map.dimensions, case.map.level.up_axis) for case in (old, new))
    return before == after


def floor_changes(old: Case, new: Case) -> list[FloorChange]:
    """All that was gained or lost: floor before other surfaces, and the largest first."""
    if not are_comparable(old, new):
        return []
    sides: list[tuple[Kind, Case, Case]] = [("gained", new, old), ("lost", old, new)]
    found = [
        change
        for kind, own, other in sides
        for find in (_floor, _surfaces)
        for change in find(kind, own, other)
    ]
    return sorted(found, key=lambda change: (change.surface != FLOOR, -change.area))


def _floor(kind: Kind, own: Case, other: Case) -> Iterator[FloorChange]:
    """The stretches of floor that `own` has and `other` lacks."""
    mesh = own.map.mesh
    rise = max(
        max(case.map.level.height_tolerance, case.map.file.least_hindered.step, case.map.resolution)
        for case in (own, other)
    )
    pieces, triangles = _uncovered(mesh, _in_play(own), other.map.mesh, _in_play(other), rise)
    if not len(pieces):
        return
    points = as_points(shapely.get_coordinates(shapely.point_on_surface(pieces)))
    positions = np.c_[as_xy(points), heights_at(mesh, points, triangles)]
    one, two = shapely.STRtree(pieces).query(pieces, "dwithin", 1e-7 * own.map.diagonal)
    corners = mesh.triangles[triangles]
    joined = (corners[one][:, :, None] == corners[two][:, None]).any(axis=(1, 2))
    stretches = components(len(pieces), one[joined], two[joined])
    for stretch in np.unique(stretches):
        here = stretches == stretch
        if _is_noticeable(shapely.union_all(pieces[here]), own, other):
            yield _change(kind, FLOOR, own, pieces[here], positions[here])


def _surfaces(kind: Kind, own: Case, other: Case) -> Iterator[FloorChange]:
    """The brush, gates, water and the like that `own` has and `other` lacks, on flat maps."""
    if own.map.dimensions != 2:
        return
    others = other.map.level.shapes
    for name, shape in own.map.level.shapes.items():
        if name in (FLOOR, WALL):
            continue
        for part in shapely.get_parts(shape - others.get(name, shapely.Polygon())):
            if _is_noticeable(part, own, other):
                position = [*part.point_on_surface().coords[0], 0.0]
                yield _change(kind, name, own, np.array([part]), np.array([position]))


def _in_play(case: Case) -> Bools:
    """The triangles to compare. On a 3D level, those of islands with a node or link on them."""
    mesh = case.map.mesh
    if case.map.dimensions == 2 or not case.nodes:
        return mesh.walkable
    stood_on = np.r_[case.map.node_places.triangles, case.map.link_ends.triangles]
    return mesh.walkable & np.isin(mesh.islands, mesh.islands[stood_on])


def _uncovered(
    mesh: NavMesh, wanted: Bools, other: NavMesh, offered: Bools, rise: float
) -> tuple[Any, Ints]:
    """The parts of `mesh`'s `wanted` triangles that `other`'s `offered` triangles do not cover.

    A triangle covers only what is within `rise` of its height. Returns polygons seen from above,
    and the triangle that each is part of.
    """
    kept = set(_corner_sets(other, offered))
    is_new = np.array([corners not in kept for corners in _corner_sets(mesh, wanted)], np.bool_)
    triangles = np.flatnonzero(wanted)[is_new]
    faces, covers = _faces(mesh)[triangles], _faces(other)
    face, cover = shapely.STRtree(covers).query(faces, "intersects")
    shared: Any = shapely.intersection(faces[face], covers[cover])
    overlaps = (shapely.area(shared) > 0) & offered[cover]
    face, cover, shared = face[overlaps], cover[overlaps], shared[overlaps]
    middles = as_points(shapely.get_coordinates(shapely.centroid(shared)))
    apart = heights_at(mesh, middles, triangles[face]) - heights_at(other, middles, cover)
    is_level = np.abs(apart) <= rise
    face, cover, shared = face[is_level], cover[is_level], shared[is_level]

    speck = (1e-6 * mesh.diagonal) ** 2
    bare = shapely.area(faces) - np.bincount(face, shapely.area(shared), len(faces))
    changed = np.flatnonzero(bare > speck)
    rests = [faces[at] - shapely.union_all(covers[cover[face == at]]) for at in changed]
    pieces, owners = shapely.get_parts(np.array(rests, dtype=object), return_index=True)
    is_solid = shapely.area(pieces) > speck
    return pieces[is_solid], triangles[changed[owners[is_solid]]]


def _faces(mesh: NavMesh) -> Any:
    """The triangles as shapely polygons, seen from above."""
    return shapely.polygons(as_xy(mesh.points[mesh.triangles]))


def _corner_sets(mesh: NavMesh, which: Bools) -> list[frozenset[tuple[complex, float]]]:
    """The corners of some triangles, in a form that is equal for the same triangle of any mesh."""
    corners = list(zip(mesh.points.tolist(), mesh.heights.tolist(), strict=True))
    return [frozenset(corners[at] for at in three) for three in mesh.triangles[which].tolist()]


def _is_noticeable(shape: Any, *cases: Case) -> bool:
    """Whether a shape is wide enough to be an edit, and not noise."""
    # A pixel is meant, but a bake moves an edge by a cell when anything in the level moves.
    width = max(case.map.resolution * (1.2 if case.map.level.is_baked else 0.1) for case in cases)
    seam = width / 1000
    return not shape.buffer(seam, quad_segs=1).buffer(-width / 2, quad_segs=1).is_empty


def _change(kind: Kind, surface: str, case: Case, pieces: Any, positions: Floats) -> FloorChange:
    """Describes a stretch by the piece that is nearest to its centre."""
    areas = shapely.area(pieces)
    centre = np.average(positions, axis=0, weights=areas)
    position = positions[np.linalg.norm(positions - centre, axis=1).argmin()]
    away = np.linalg.norm(case.map.node_places.positions - position, axis=1)
    near = list(case.nodes)[away.argmin()] if case.nodes else None
    at = case.map.to_coordinates(position[None])[0]
    return FloorChange(
        kind, surface, float(areas.sum()), at, near, case.map.variant_name, pieces, positions
    )
