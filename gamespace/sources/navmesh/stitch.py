"""Joins the faces of an engine's navmesh, which exports leave loose.

Faces join only along an edge that they share, from opposite sides and at the same height. Floors
that merely overlap in plan view never do.
"""

from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, Ints, Points, as_points, as_xy, components, smallest_of_each
from gamespace.navmesh import WALL, NavMesh
from gamespace.navmesh.mesh import cross, following, pair_edges

# Tiles are baked apart, so the two sides of a seam differ a little in height: by up to this share
# of the seam's length, and of the floor's diagonal.
_SEAM_RISE, _SEAM_RISE_OVERALL = 0.1, 0.003
# Sides that meet at one end are surer to be a seam, and may part by more on a small floor.
_WEDGE_RISE, _WEDGE_RISE_OVERALL = 0.05, 0.01


def default_weld(corners: Floats) -> float:
    """Enough for Unity's seams, which are up to 0.0005 apart, and for numbers of six figures."""
    diagonal = float(np.hypot(*np.ptp(corners[..., :2], axis=(0, 1))))
    return min(max(0.002, 2e-5 * diagonal, 2e-6 * np.abs(corners).max()), 1e-3 * diagonal)


def stitched(corners: Floats, weld: float) -> tuple[NavMesh, Ints, Floats]:
    """The navmesh, the face that each triangle is part of, and the edges that three faces share."""
    from scipy.spatial import KDTree  # slow to import

    positions, vertices = np.unique(corners.reshape(-1, 3), axis=0, return_inverse=True)
    close = KDTree(positions).query_pairs(weld, output_type="ndarray").astype(np.int64)
    points, heights = as_points(positions), positions[:, 2].copy()
    triangles = _merged(len(positions), *close.T)[vertices.reshape(-1, 3)]
    faces = np.arange(len(triangles))
    diagonal = float(np.hypot(*np.ptp(positions[:, :2], axis=0)))

    bridged = _bridged(points, triangles, weld)
    triangles, faces = _sound(points, triangles, faces, weld)
    for _ in range(64):
        edges, vertices, is_end = _seams(points, heights, triangles, weld, diagonal, bridged)
        tails = triangles.ravel()
        if is_end.any():
            ends = np.c_[tails[edges], tails[following(edges)]][is_end]
            nearer = np.abs(points[ends] - points[vertices[is_end], None]).argmin(axis=1)
            merged = _merged(len(points), vertices[is_end], ends[np.arange(len(ends)), nearer])
            triangles = merged[triangles]
        elif len(edges):
            triangles, faces = _split(points, triangles, faces, edges, vertices)
        else:
            break
        triangles, faces = _sound(points, triangles, faces, weld / 100)

    twins = _mutual_twins(triangles, len(points))
    crowded = np.flatnonzero((twins == WALL) & (pair_edges(triangles.ravel(), len(points)) != WALL))
    mesh = NavMesh(points, heights, triangles, twins=twins)
    return mesh, faces, mesh.along(crowded, 0.5).positions


def _merged(count: int, one: Ints, other: Ints) -> Ints:
    """For each vertex, the first of those that it is joined with."""
    groups = components(count, one, other)
    return np.asarray(np.unique(groups, return_index=True)[1][groups])


def _bridged(points: Points, triangles: Ints, weld: float) -> Ints:
    """Groups the vertices of slivers, such as a polygon's straight side leaves when it is fanned.

    A sliver has no width and is dropped, but what lay on either side of it was joined, however
    uneven in height. A wall's face, which has one corner above another, is no sliver.
    """
    sides = points[np.roll(triangles, -1, axis=1)] - points[triangles]
    is_thin = np.abs(cross(sides[:, 0], sides[:, 1])) <= weld * np.abs(sides).max(axis=1)
    slivers = triangles[is_thin & (np.abs(sides).min(axis=1) > weld)]
    return components(len(points), slivers.ravel(), np.roll(slivers, 1, axis=1).ravel())


def _sound(points: Points, triangles: Ints, faces: Ints, thinnest: float) -> tuple[Ints, Ints]:
    """The triangles turned anticlockwise, once each, without those that have no width."""
    sides = points[np.roll(triangles, -1, axis=1)] - points[triangles]
    areas = cross(sides[:, 0], sides[:, 1])
    triangles = np.where((areas < 0)[:, None], triangles[:, ::-1], triangles)
    wide = np.flatnonzero(np.abs(areas) > thinnest * np.abs(sides).max(axis=1))
    keep = wide[np.sort(np.unique(np.sort(triangles[wide], axis=1), axis=0, return_index=True)[1])]
    return triangles[keep], faces[keep]


def _mutual_twins(triangles: Ints, count: int) -> Ints:
    """Where faces lie on top of each other, the first in the file is the one that is joined."""
    tails = triangles.ravel()
    keys = tails * count + tails[following(np.arange(len(tails)))]
    _, firsts, alike = np.unique(keys, return_index=True, return_inverse=True)
    twins = pair_edges(tails, count)
    is_first = firsts[alike] == np.arange(len(tails))
    return np.where((twins != WALL) & is_first, firsts[alike[twins]], WALL)


def _seams(
    points: Points, heights: Floats, triangles: Ints, weld: float, diagonal: float, bridged: Ints
) -> tuple[Ints, Ints, Any]:
    """Loose edges with a vertex of an edge that runs back along them, and if it is at their end."""
    loose = np.flatnonzero(pair_edges(triangles.ravel(), len(points)) == WALL)
    ends = np.c_[triangles.ravel()[loose], triangles.ravel()[following(loose)]]
    lines: Any = shapely.linestrings(as_xy(points[ends]).reshape(-1, 2, 2))
    one, other = shapely.STRtree(lines).query(lines, "dwithin", weld)
    start, along = points[ends[one, 0]], points[ends[one, 1]] - points[ends[one, 0]]
    length = np.abs(along)
    # The other edge in this one's frame: how far along, and how far to the side.
    local = (points[ends[other]] - start[:, None]) * (along / length).conj()[:, None]
    shared = local.real.clip(0, length[:, None])
    overlap = shared[:, 0] - shared[:, 1]
    keep = overlap > 2 * weld
    one, other, local, shared = one[keep], other[keep], local[keep], shared[keep]
    length, overlap = length[keep, None], overlap[keep, None]

    def blend(pair: Any, share: Floats) -> Any:
        return pair[:, :1] + share * (pair[:, 1:] - pair[:, :1])

    share = (shared - local.real[:, :1]) / (local.real[:, 1:] - local.real[:, :1])
    step = blend(heights[ends[other]], share) - blend(heights[ends[one]], shared / length)
    meets = np.abs(blend(local.imag, share)) <= weld
    rise = np.minimum(_SEAM_RISE * overlap, _SEAM_RISE_OVERALL * diagonal)
    wedge = np.minimum(_WEDGE_RISE * overlap, _WEDGE_RISE_OVERALL * diagonal)
    wedge *= (np.abs(step) <= weld).any(axis=1, keepdims=True)
    is_level = np.abs(step) <= np.maximum(np.maximum(rise, wedge), weld)
    meets &= is_level | (np.ptp(bridged[np.c_[ends[one], ends[other]]], axis=1, keepdims=True) == 0)
    is_on = (local.real > -weld) & (local.real < length + weld) & meets.all(axis=1, keepdims=True)
    is_on &= (ends[other] != ends[one, :1]) & (ends[other] != ends[one, 1:])
    is_end = (local.real < weld) | (local.real > length - weld)
    pair = np.nonzero(is_on)[0]
    return loose[one[pair]], ends[other][is_on], is_end[is_on]


def _split(
    points: Points, triangles: Ints, faces: Ints, edges: Ints, vertices: Ints
) -> tuple[Ints, Ints]:
    """Splits each triangle at one of the vertices on its edges, the nearest to a middle."""
    tails = triangles.ravel()
    middles = (points[tails[edges]] + points[tails[following(edges)]]) / 2
    chosen = smallest_of_each(edges // 3, np.abs(points[vertices] - middles))
    edges, vertices = edges[chosen], vertices[chosen]
    second = np.c_[vertices, tails[following(edges)], tails[following(following(edges))]]
    first = tails.copy()
    first[following(edges)] = vertices
    return np.concatenate([first.reshape(-1, 3), second]), np.append(faces, faces[edges // 3])
