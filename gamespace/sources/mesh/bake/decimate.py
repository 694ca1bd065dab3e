"""Thins a fine mesh by half-edge collapses: each moves a vertex onto one of its neighbours."""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points
from gamespace.jit import helper, kernel
from gamespace.navmesh.mesh import cross, dot, nearest_on, norm
from gamespace.sources.mesh.bake.simplify import outline_corners

_STRAIGHT = 1e-3  # in cells: the outline does not bend at a vertex that is this near the line
_THINNEST = 1e-3  # in cells: no collapse may leave a narrower triangle
_MOST_TRIES = 6  # neighbours of one vertex


class _Mesh(NamedTuple):
    """The triangles while they are being thinned."""

    points: Points
    heights: Floats
    triangles: Any  # one that is gone starts with -1
    height_errors: Floats  # how far the collapses so far have moved the floor round each vertex
    is_corner: Bools  # whether it must stay, if the outline bends there


class _Fans(NamedTuple):
    """The triangles round each vertex, as a chain of their corners."""

    first: Any  # for each vertex, a corner, or -1
    following: Any  # for each corner, the next of the same vertex, or -1
    is_stale: Any  # a neighbour has moved in this pass
    is_stuck: Any  # it could not move, and no neighbour has since
    rim: Any  # scratch: for each triangle of one fan, its other two vertices
    gaps: Floats  # scratch: the squared distance to the first of those two


def decimated(
    points: Points, heights: Floats, triangles: Any, middle: complex, height_tolerance: float
) -> Ints:
    """Fewer triangles for the same floor, whose heights stay within `height_tolerance` cells.

    The first round keeps every bend of the outline. It leaves a mesh that is small enough to
    choose the outline's corners on, and the second round removes the other bends.
    """
    mesh = _Mesh(points, heights, triangles, np.zeros(len(points)), np.ones(len(points), np.bool_))
    size = _thin_fully(mesh, len(triangles), height_tolerance)
    used, corners = np.unique(triangles[:size], return_inverse=True)
    mesh.is_corner[used] = outline_corners(points[used], corners.reshape(-1, 3), middle)
    return np.asarray(triangles[: _thin_fully(mesh, size, height_tolerance)], dtype=np.int64)


def _thin_fully(mesh: _Mesh, size: int, height_tolerance: float) -> int:
    """Thins the first `size` triangles until no vertex can move. Returns how many are left."""
    count = len(mesh.points)
    fans = _Fans(
        np.empty(count, np.int32),
        np.empty(3 * size, np.int32),
        np.zeros(count, np.bool_),
        np.zeros(count, np.bool_),
        np.empty((size + 1, 2), np.int32),
        np.empty(size + 1),
    )
    before = -1
    while size != before:
        size, before = _thin(mesh, size, fans, height_tolerance), size
    return size


@helper
def _off_plane(mesh: _Mesh, vertex: int, apex: int, a: int, b: int) -> float:
    """How far a vertex is above or below the plane of a triangle."""
    origin, level = mesh.points[apex], mesh.heights[apex]
    to_a, to_b, to = mesh.points[a] - origin, mesh.points[b] - origin, mesh.points[vertex] - origin
    rise = cross(to, to_b) * (mesh.heights[a] - level) + cross(to_a, to) * (mesh.heights[b] - level)
    return float(abs(level + rise / cross(to_a, to_b) - mesh.heights[vertex]))


@helper
def _error(mesh: _Mesh, rim: Any, size: int, vertex: int, target: int) -> float:
    """What moving a vertex onto a neighbour costs in height; inf if a triangle would turn over."""
    from_new = from_old = 0.0
    for at in range(size):
        a, b = rim[at, 0], rim[at, 1]
        if target in (a, b):
            continue
        to_a, to_b = mesh.points[a] - mesh.points[target], mesh.points[b] - mesh.points[target]
        if cross(to_a, to_b) <= _THINNEST * (norm(to_a) + norm(to_b)):
            return np.inf
        if not mesh.heights[a] == mesh.heights[b] == mesh.heights[vertex] == mesh.heights[target]:
            from_new = max(from_new, _off_plane(mesh, vertex, target, a, b))
            from_old = max(from_old, _off_plane(mesh, target, vertex, a, b))
    return min(from_new, from_old)


@helper
def _move(mesh: _Mesh, fans: _Fans, vertex: int, tolerance: float) -> bool:
    """Moves a vertex onto the nearest neighbour that keeps within `tolerance`, if there is one."""
    corners, rim = mesh.triangles, fans.rim
    size, corner = 0, fans.first[vertex]
    while corner >= 0:
        triangle, at = divmod(corner, 3)
        rim[size, 0], rim[size, 1] = (
            corners[triangle, (at + 1) % 3],
            corners[triangle, (at + 2) % 3],
        )
        step = mesh.points[rim[size, 0]] - mesh.points[vertex]
        fans.gaps[size] = dot(step, step)
        size, corner = size + 1, fans.following[corner]

    # On the outline the fan is open, and its rim has a first and a last vertex. Only those two are
    # not listed twice, so the XOR of all is the XOR of those two, or 0 if the fan is closed.
    odd = 0
    for at in range(size):
        odd ^= rim[at, 0] ^ rim[at, 1]
    is_on_outline, ahead, behind = odd != 0, -1, -1
    lift = 0.0  # how far the outline moves up or down without the vertex
    if is_on_outline:
        for at in range(size):
            is_listed = False
            for other in range(size):
                is_listed |= rim[other, 1] == rim[at, 0]
            if not is_listed:
                ahead, behind = rim[at, 0], rim[at, 0] ^ odd
        start, end, point = mesh.points[behind], mesh.points[ahead], mesh.points[vertex]
        foot = nearest_on(point, start, end)
        rise = (mesh.heights[ahead] - mesh.heights[behind]) * norm(foot - start) / norm(end - start)
        lift = abs(mesh.heights[behind] + rise - mesh.heights[vertex])
        if mesh.is_corner[vertex] and norm(foot - point) > _STRAIGHT:
            return False

    # A vertex of the outline may move only along the outline.
    for attempt in range(2 if is_on_outline else min(size, _MOST_TRIES)):
        if is_on_outline:
            target = behind if attempt else ahead
        else:
            nearest = 0
            for at in range(size):
                nearest = at if fans.gaps[at] < fans.gaps[nearest] else nearest
            target, fans.gaps[nearest] = rim[nearest, 0], np.inf
        error = mesh.height_errors[vertex] + max(lift, _error(mesh, rim, size, vertex, target))
        if error > tolerance:
            continue
        mesh.height_errors[target] = max(mesh.height_errors[target], error)
        corner = fans.first[vertex]
        for at in range(size):
            triangle, place = divmod(corner, 3)
            corners[triangle, place] = target
            if target in (rim[at, 0], rim[at, 1]):
                corners[triangle, 0] = -1
            for neighbour in rim[at]:
                fans.is_stale[neighbour], fans.is_stuck[neighbour] = True, False
            corner = fans.following[corner]
        return True
    return False


@kernel
def _thin(mesh: _Mesh, size: int, fans: _Fans, tolerance: float) -> int:
    """One pass, in which no two neighbours both move. Returns the number of triangles left."""
    corners = mesh.triangles
    for triangle in range(size):
        for vertex in corners[triangle]:
            fans.first[vertex], fans.is_stale[vertex] = -1, False
    for corner in range(3 * size):
        vertex = corners[corner // 3, corner % 3]
        fans.following[corner], fans.first[vertex] = fans.first[vertex], corner
    for corner in range(3 * size):
        vertex = corners[corner // 3, corner % 3]
        if corners[corner // 3, 0] >= 0 and not (fans.is_stale[vertex] or fans.is_stuck[vertex]):
            fans.is_stuck[vertex] = not _move(mesh, fans, vertex, tolerance)
    left = 0
    for triangle in range(size):
        if corners[triangle, 0] >= 0:
            for at in range(3):
                corners[left, at] = corners[triangle, at]
            left += 1
    return left
