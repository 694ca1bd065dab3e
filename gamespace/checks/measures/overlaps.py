"""The floor from which two resources can be claimed at once."""

from typing import Any, NamedTuple

import numpy as np
import shapely

from gamespace.arrays import Floats, as_points, as_xy
from gamespace.checks.framework.standings import NOISE
from gamespace.checks.measures.terms import floor_round, spot
from gamespace.model.case import Case
from gamespace.model.node import Node
from gamespace.navmesh import heights_at


class Overlap(NamedTuple):
    """Two nodes whose circles share some floor."""

    one: Node
    other: Node
    depth: float  # how far the two circles reach into each other
    stand: Floats  # a position on the floor that is in both


def overlaps(case: Case, nodes: list[Node], radii: Floats) -> list[Overlap]:
    """The pairs of circles round the nodes that share some floor, deepest first."""
    centres = np.array([spot(case, node) for node in nodes])
    depths = radii[:, None] + radii - np.linalg.norm(centres[:, None] - centres, axis=2)
    found = [
        Overlap(nodes[a], nodes[b], depths[a, b], stand)
        for a, b in np.argwhere(np.triu(depths, 1) > NOISE * case.map.diagonal).tolist()
        if (stand := _in_both(case, centres[[a, b]], radii[[a, b]])) is not None
    ]
    return sorted(found, key=lambda overlap: -overlap.depth)


def _in_both(case: Case, centres: Floats, radii: Floats) -> Floats | None:
    """A point of the floor in both circles, as near the middle of their overlap as can be."""
    mesh = case.profile.anybody.mesh
    radii = radii.clip(min=NOISE * mesh.diagonal)
    circles: Any = shapely.buffer(shapely.points(centres[:, :2]), radii, quad_segs=128)
    lens = circles[0].intersection(circles[1])
    triangles = mesh.index.query(lens)
    for centre, radius in zip(centres, radii, strict=True):
        is_in_reach = floor_round(mesh, centre, radius, case.profile.storey_height)
        triangles = triangles[is_in_reach[triangles]]
    corners = as_xy(mesh.points[mesh.triangles[triangles]])
    parts = shapely.intersection(shapely.polygons(corners), lens)
    triangles, parts = triangles[~shapely.is_empty(parts)], parts[~shapely.is_empty(parts)]
    if not len(parts):
        return None
    points = as_points(shapely.get_coordinates(shapely.shortest_line(parts, lens.centroid))[::2])
    positions = np.c_[as_xy(points), heights_at(mesh, points, triangles)]
    # Up a slope, reach is shorter in plan view.
    strain = (np.linalg.norm(positions[:, None] - centres, axis=2) / radii).max(axis=1)
    return positions[strain.argmin()] if strain.min() <= 1 + 1e-6 else None
