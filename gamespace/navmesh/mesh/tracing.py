"""Follows straight lines across the triangles."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, owners
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, following, nearest_on, norm, side
from gamespace.navmesh.mesh.locating import heights_at
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh, Topology
from gamespace.navmesh.mesh.places import NOWHERE, Places


class Pieces(NamedTuple):
    """Lines cut where they change triangle. A line that a wall blocks has no pieces."""

    first: Ints  # where each line's pieces begin
    triangles: Ints
    begin: Floats  # as a share of the line
    end: Floats

    @property
    def lines(self) -> Ints:
        """For each piece, the line that it is part of."""
        return owners(self.first)

    @property
    def clear(self) -> Bools:
        """Which lines reach their end without meeting a wall."""
        return np.diff(self.first) > 0


class _Scratch(NamedTuple):
    """The state of a breadth-first search, with an entry for each triangle."""

    queue: Ints
    seen_by: Ints  # the number of the last line that entered it, counting from 1
    before: Ints  # the triangle that the line came from, or -1
    entered_at: Floats  # as a share of the line

    @classmethod
    def for_mesh(cls, mesh: NavMesh) -> "_Scratch":
        queue, before = np.empty((2, len(mesh)), np.int64)
        return cls(queue, np.zeros(len(mesh), np.int64), before, np.empty(len(mesh)))


def trace(mesh: NavMesh, starts: Places, ends: Places) -> Pieces:
    """Follows the straight line from each start to its end, and cuts it at each edge.

    This line crosses the diagonal of a square room half way along:

    >>> from gamespace.navmesh import locate
    >>> room = NavMesh(np.array([0, 4, 4 + 4j, 4j]), np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))
    >>> start, end = locate(room, np.array([3 + 1j, 1 + 3j]), np.zeros(2))
    >>> pieces = trace(room, start, end)
    >>> pieces.clear.tolist(), pieces.triangles.tolist(), pieces.end.tolist()
    ([True], [0, 1], [0.5, 1.0])
    """

    def attempt(room: int) -> Pieces | None:
        out = Pieces(
            np.zeros(len(starts) + 1, np.int64), np.empty(room, np.int64), *np.empty((2, room))
        )
        count = _trace(
            mesh.topology,
            starts.points,
            starts.triangles,
            ends.points,
            ends.triangles,
            _Scratch.for_mesh(mesh),
            out,
        )
        if count == FULL:
            return None
        return Pieces(out.first, out.triangles[:count], out.begin[:count], out.end[:count])

    return with_room(attempt, 4096 + 128 * len(starts))


def places_along(mesh: NavMesh, starts: Places, ends: Places, pieces: Pieces, at: Floats) -> Places:
    """One place on each piece, given as a share of the piece's line."""
    lines = pieces.lines
    points = starts.points[lines] + at * (ends.points - starts.points)[lines]
    return Places(points, heights_at(mesh, points, pieces.triangles), pieces.triangles)


def places_at(
    mesh: NavMesh, starts: Places, ends: Places, pieces: Pieces, lines: Ints, shares: Floats
) -> Places:
    """The places that lie a share of the way along some of the lines, which must be clear."""
    triangles = pieces.triangles[np.searchsorted(pieces.lines + pieces.end, lines + shares)]
    points = starts.points[lines] + shares * (ends.points - starts.points)[lines]
    return Places(points, heights_at(mesh, points, triangles), triangles)


def surface_lengths(mesh: NavMesh, starts: Places, ends: Places) -> Floats:
    """The length of each straight walk, up and down the floor's slopes."""
    plan = np.abs(ends.points - starts.points)
    if mesh.is_level:
        return plan
    lengths = np.zeros(len(starts))
    lines = starts.points, starts.triangles, ends.points, ends.triangles
    _measure(mesh.topology, mesh.heights, *lines, _Scratch.for_mesh(mesh), lengths)
    return np.maximum(plan, lengths)


@helper
def _meeting(line: complex, to_tail: complex, to_head: complex, eps: float) -> float:
    """The share of a line at which it first touches an edge, or -1."""
    if norm(nearest_on(0j, to_tail, to_head)) <= eps:
        return 0.0
    tail_side, head_side = side(line, to_tail, eps), side(line, to_head, eps)
    if tail_side * head_side > 0 or line == 0:
        return -1.0
    at_tail: float = dot(to_tail, line) / dot(line, line)
    at_head: float = dot(to_head, line) / dot(line, line)
    if tail_side == 0 or head_side == 0:
        share = at_head if tail_side else at_tail if head_side else min(at_tail, at_head)
    else:
        share = cross(to_tail, to_head) / cross(line, to_head - to_tail)
    if 0 <= share <= 1:
        return share
    # An edge that runs almost along the line may have an end in line but past it, and still cross.
    tail_off, head_off = cross(line, to_tail), cross(line, to_head)
    if tail_side * head_side == 0 and tail_off * head_off < 0:
        share = at_tail + (at_head - at_tail) * tail_off / (tail_off - head_off)
        if 0 <= share <= 1:
            return float(share)
    return 1.0 if norm(nearest_on(line, to_tail, to_head) - line) <= eps else -1.0


@helper
def _follow(
    mesh: Topology,
    start: complex,
    origin: int,
    end: complex,
    goal: int,
    scratch: _Scratch,
    stamp: int,
) -> bool:
    """Whether a line reaches its goal. If so, `scratch.before` leads back through its triangles."""
    if origin == NOWHERE or goal == NOWHERE:
        return False
    # A search over every edge that the line touches has no special case for grazing a vertex.
    scratch.queue[0], scratch.seen_by[origin] = origin, stamp
    scratch.before[origin], scratch.entered_at[origin] = -1, 0.0
    at, queued = 0, 1
    while at < queued and scratch.seen_by[goal] != stamp:
        triangle = scratch.queue[at]
        at += 1
        for edge in range(3 * triangle, 3 * triangle + 3):
            behind = mesh.twins[edge] // 3
            if mesh.twins[edge] == WALL or scratch.seen_by[behind] == stamp:
                continue
            to_tail = mesh.points[mesh.tails[edge]] - start
            to_head = mesh.points[mesh.tails[following(edge)]] - start
            share = _meeting(end - start, to_tail, to_head, 2 * NEAR * mesh.eps)
            if share >= 0:
                scratch.seen_by[behind], scratch.before[behind] = stamp, triangle
                scratch.entered_at[behind] = max(share, scratch.entered_at[triangle])
                scratch.queue[queued] = behind
                queued += 1
    return bool(scratch.seen_by[goal] == stamp)


@helper
def _height(mesh: Topology, heights: Floats, triangle: int, point: complex) -> float:
    """`heights_at` for one point. It stays between the corners' heights, even on a sliver."""
    total = weights = 0.0
    for edge in range(3 * triangle, 3 * triangle + 3):
        tail, head = mesh.points[mesh.tails[edge]], mesh.points[mesh.tails[following(edge)]]
        weight = max(cross(head - tail, point - tail), 1e-300)
        total += weight * heights[mesh.tails[following(following(edge))]]
        weights += weight
    return total / weights


@kernel
def _measure(
    mesh: Topology,
    heights: Floats,
    starts: Points,
    start_triangles: Ints,
    ends: Points,
    end_triangles: Ints,
    scratch: _Scratch,
    lengths: Floats,
) -> None:
    """Adds up each line's length along the surface, piece by piece from its end to its start.

    Each triangle is flat, so a piece's length follows from the heights at its two ends.
    """
    for line in range(len(starts)):
        start, origin, triangle = starts[line], start_triangles[line], end_triangles[line]
        if not _follow(mesh, start, origin, ends[line], triangle, scratch, line + 1):
            continue
        vector, end = ends[line] - start, 1.0
        plan = norm(vector)
        while triangle >= 0:
            begin = scratch.entered_at[triangle]
            rise = _height(mesh, heights, triangle, start + end * vector)
            rise -= _height(mesh, heights, triangle, start + begin * vector)
            lengths[line] += np.sqrt(((end - begin) * plan) ** 2 + rise**2)
            triangle, end = scratch.before[triangle], begin


@kernel
def _trace(
    mesh: Topology,
    starts: Points,
    start_triangles: Ints,
    ends: Points,
    end_triangles: Ints,
    scratch: _Scratch,
    out: Pieces,
) -> int:
    """Lists each line's pieces, and returns their count or FULL.

    A breadth-first search finds the triangles. `scratch.seen_by` holds the number of the line that
    last entered each, so it is never cleared.
    """
    count = 0
    for line in range(len(starts)):
        origin, goal = start_triangles[line], end_triangles[line]
        out.first[line + 1] = count
        if not _follow(mesh, starts[line], origin, ends[line], goal, scratch, line + 1):
            continue
        triangle = goal
        while triangle >= 0:
            count += 1
            triangle = scratch.before[triangle]
        if count > len(out.triangles):
            return FULL
        out.first[line + 1] = count
        triangle, end = goal, 1.0
        for piece in range(count - 1, out.first[line] - 1, -1):
            out.triangles[piece], out.end[piece] = triangle, end
            out.begin[piece] = end = scratch.entered_at[triangle]
            triangle = scratch.before[triangle]
    return count
