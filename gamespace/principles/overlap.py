"""Whether one player can claim two resources without moving."""

from itertools import combinations
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, as_points, as_rows
from gamespace.errors import coordinates, number
from gamespace.mapfile.fields import NotNegative
from gamespace.model.space import Space
from gamespace.navmesh.locate import heights_at
from gamespace.principles.layer import Layer, Ring
from gamespace.principles.registry import Absolute, Skip, check
from gamespace.principles.result import NOISE, Result
from gamespace.principles.terms import floor_round, resources, spot


class OverlapSettings(Absolute):
    reach: NotNegative = 0


@check(OverlapSettings, place=115, teams=0)
def resource_overlap(space: Space, settings: OverlapSettings) -> Result:
    """No point of the floor lies within `radius` + `reach` of two resources."""
    nodes = resources(space)
    radii = np.array([(node.radius or 0) + settings.reach for node in nodes])
    if not radii.any():
        raise Skip("needs a resource with a radius, or a reach under [checks.resource_overlap]")
    centres = np.array([spot(space, node) for node in nodes])
    excess = radii[:, None] + radii - np.linalg.norm(centres[:, None] - centres, axis=2)
    pairs = [list(pair) for pair in combinations(range(len(nodes)), 2)]
    faults = [
        (nodes[a], nodes[b], excess[a, b], stand)
        for a, b in sorted(pairs, key=lambda pair: -excess[pair[0], pair[1]])
        if excess[a, b] > NOISE * space.diagonal
        if (stand := _shared_floor(space, centres[[a, b]], radii[[a, b]])) is not None
    ]
    names = list(dict.fromkeys(node.name for fault in faults for node in fault[:2]))
    rings = [
        Ring(centre, radius, is_fault=node.name in names)
        for node, centre, radius in zip(nodes, centres, radii, strict=True)
        if radius
    ]
    if not faults:
        message = "no two resources can be claimed from one spot"
        return Result.counting(0, len(pairs), message, layer=Layer(rings=rings))
    rows = [
        [one.name, other.name, number(by), coordinates(space.ground.typed(stand[None])[0])]
        for one, other, by, stand in faults
    ]
    more = f", and so can {len(faults) - 1} more pair" if len(faults) > 1 else ""
    more += "s" * (len(faults) > 2)
    return Result.counting(
        len(faults),
        len(pairs),
        f"{rows[0][0]} and {rows[0][1]} can both be claimed from {rows[0][3]}{more}",
        nodes=names,
        table=[["resource", "and", "overlap", "stand at"], *rows],
        advice=f"Move {rows[0][0]} and {rows[0][1]} {rows[0][2]} farther apart, or cut a radius.",
        layer=Layer(rings=rings),
    )


def _shared_floor(space: Space, centres: Floats, radii: Floats) -> Floats | None:
    """A point of the floor in both circles, as near the middle of their overlap as can be."""
    mesh = space.profile().anybody.mesh
    radii = radii.clip(min=NOISE * mesh.diagonal)
    circles: Any = shapely.buffer(shapely.points(centres[:, :2]), radii, quad_segs=128)
    lens = circles[0].intersection(circles[1])
    triangles = mesh.index.query(lens)
    for centre, radius in zip(centres, radii, strict=True):
        triangles = triangles[floor_round(space, mesh, centre, radius)[triangles]]
    corners = as_rows(mesh.points[mesh.triangles[triangles]])
    parts = shapely.intersection(shapely.polygons(corners), lens)
    triangles, parts = triangles[~shapely.is_empty(parts)], parts[~shapely.is_empty(parts)]
    if not len(parts):
        return None
    points = as_points(shapely.get_coordinates(shapely.shortest_line(parts, lens.centroid))[::2])
    rows = np.c_[as_rows(points), heights_at(mesh, points, triangles)]
    # Up a slope, reach is shorter in plan view.
    strain = (np.linalg.norm(rows[:, None] - centres, axis=2) / radii).max(axis=1)
    return rows[strain.argmin()] if strain.min() <= 1 + 1e-6 else None
