"""Finds the geodesics between vertices of a graph: their lengths, and where they cross creases."""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Records, SmallInts, blank, select
from gamespace.cores import in_parallel
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.geometry import NEAR, cross, norm
from gamespace.navmesh.mesh.navmesh import NavMesh, Topology
from gamespace.navmesh.mesh.places import NOWHERE, Places
from gamespace.navmesh.paths.graph_search import Edges
from gamespace.navmesh.paths.unfolding import (
    UNFOLDED_WINDOW,
    Surface,
    crossing,
    grazes,
    on_edge_frame,
    open_windows,
    passes_on,
    shows,
    unfolded,
)
from gamespace.navmesh.paths.vertices import Catalogue, Vertices, catalogue_of
from gamespace.progress import announce

_BATCH = 1024  # eyes
_CREASE = 1e-11  # a smaller change of gradient is rounding


class _Found(NamedTuple):
    """The geodesics from a batch of eyes, eye by eye."""

    counts: Ints
    targets: SmallInts
    lengths: Floats
    slots: Ints  # for each target, where it was last listed


class _Bends(NamedTuple):
    """Where geodesics cross creases: a share of the way along an edge of the mesh."""

    steps: Ints
    edges: Ints
    shares: Floats


def geodesics(
    mesh: NavMesh, surface: Surface, vertices: Vertices, eyes: range, is_source: Bools
) -> Edges:
    """The shortest geodesic from each of some vertices to each other vertex that it sees.

    Edges are grouped by eye, counting from the first, and cost their length over the floor's speed.
    One end of each `is_source`. A geodesic that heads into a corner's wall is left out.
    """
    catalogue = catalogue_of(mesh, vertices)

    def batch(first: int) -> tuple[Ints, SmallInts, Floats]:
        last = min(first + _BATCH, eyes.stop)

        def attempt(room: int) -> _Found | None:
            size = room * (last - first + 8) // 32
            found = _Found(
                np.zeros(last - first, np.int64),
                np.empty(size, np.int32),
                np.empty(size),
                np.full(len(vertices.points), -1, np.int64),
            )
            windows = np.empty(room + len(mesh), UNFOLDED_WINDOW)
            count = _geodesics(surface, vertices, is_source, catalogue, first, windows, found)
            return None if count == FULL else found

        if first > eyes.start:
            announce(f"Finding walks over slopes: {first - eyes.start:,} of {len(eyes):,}")
        counts, targets, lengths, _ = with_room(attempt, 32768)
        speeds = np.repeat(mesh.speeds[vertices.triangles[first:last]], counts)
        return counts, targets[: len(speeds)].copy(), lengths[: len(speeds)] / speeds

    none = np.zeros(1, np.int64), np.empty(0, np.int32), np.empty(0)
    batches = in_parallel(batch, eyes[::_BATCH])
    counts, to, lengths = map(np.concatenate, zip(none, *batches, strict=True))
    return Edges(counts.cumsum(), to, lengths, lengths)


def bends(
    mesh: NavMesh, surface: Surface, vertices: Vertices, tails: Ints, heads: Ints, costs: Floats
) -> tuple[Places, Ints]:
    """Where some edges that `geodesics` found cross creases, in order, and the edge of each.

    The floor is one plane from each such place to the next. Two vertices may have a geodesic on
    each side of a hill, and `costs` says which is meant.
    """
    lengths = costs * mesh.speeds[vertices.triangles[tails]]

    def attempt(room: int) -> _Bends | None:
        out, windows = blank(_Bends, room, "iif"), np.empty(room + len(mesh), UNFOLDED_WINDOW)
        count = _bends(surface, vertices, tails, heads, lengths, windows, out)
        return None if count == FULL else select(out, slice(count))

    found = with_room(attempt, 32768 + 16 * len(tails))
    return mesh.along(found.edges, found.shares), found.steps


@kernel
def _geodesics(
    surface: Surface,
    vertices: Vertices,
    is_source: Bools,
    catalogue: Catalogue,
    first: int,
    windows: Records,
    found: _Found,
) -> int:
    """Unfolds the floor round each eye from `first` on, and lists the vertices in its windows.

    The windows from `at` on are the queue of those that have yet to be passed on. Returns the
    count of geodesics, or FULL.
    """
    plan, limits, count = surface.plan, surface.limits, 0
    for eye in range(first, first + len(found.counts)):
        if vertices.triangles[eye] == NOWHERE:
            continue
        size, at, begin = _open(surface, vertices, eye, windows), 0, count
        if size == FULL:
            return FULL
        while at < size:
            if size + 2 > len(windows):
                return FULL
            window = windows[at]
            edge = surface.edges[window["entry"]]
            # The candidates are the apex, and then the vertices within the triangle.
            target, offset = catalogue.at_vertex[edge["vertex"]], edge["apex"]
            loose, is_apex = catalogue.in_triangle[window["triangle"]], True
            while True:
                point = unfolded(window, offset)
                if (
                    target >= 0
                    and target != eye
                    and (is_source[eye] or is_source[target])
                    and shows(window, point, plan.eps)
                    and (
                        not is_apex
                        or grazes(window, edge, surface.angles[edge["vertex"]], plan.eps)
                    )
                ):
                    if found.slots[target] < begin:
                        if count == len(found.targets):
                            return FULL
                        found.targets[count], found.lengths[count] = target, np.inf
                        found.slots[target] = count
                        count += 1
                    slot = found.slots[target]
                    found.lengths[slot] = min(found.lengths[slot], norm(point))
                if loose < 0:
                    break
                target, loose, is_apex = loose, catalogue.next_in_triangle[loose], False
                spot, height = vertices.points[target], vertices.heights[target]
                offset = on_edge_frame(plan, surface.heights, window["entry"], spot, height)
            for is_left in (False, True):
                size += passes_on(window, at, edge, is_left, limits, windows[size])
            at += 1
        found.counts[eye - first] = count - begin
    return count


@helper
def _open(surface: Surface, vertices: Vertices, eye: int, windows: Records) -> int:
    """`open_windows` for one of the graph's vertices."""
    point, height, triangle = vertices.points[eye], vertices.heights[eye], vertices.triangles[eye]
    return open_windows(surface, point, height, triangle, vertices.mesh_vertices[eye], windows)


@helper
def _find(
    surface: Surface, vertices: Vertices, eye: int, target: int, length: float, windows: Records
) -> tuple[int, complex]:
    """The window that shows a target at a given distance from an eye, and where in it that is.

    The window's number is FULL if there was no room, and `len(windows)` if there is none.
    """
    plan, limits, size, at = surface.plan, surface.limits, _open(surface, vertices, eye, windows), 0
    vertex, spot = vertices.mesh_vertices[target], vertices.points[target]
    while at < size:
        if size + 2 > len(windows):
            return FULL, 0j
        window = windows[at]
        edge = surface.edges[window["entry"]]
        if edge["vertex"] == vertex or window["triangle"] == vertices.triangles[target]:
            height = vertices.heights[target]
            offset = on_edge_frame(plan, surface.heights, window["entry"], spot, height)
            point = unfolded(window, offset)
            if abs(norm(point) - length) <= NEAR * plan.eps and shows(window, point, plan.eps):
                return at, point
        for is_left in (False, True):
            size += passes_on(window, at, edge, is_left, limits, windows[size])
        at += 1
    return FULL if size == FULL else len(windows), 0j


@helper
def _gradient(plan: Topology, heights: Floats, triangle: int) -> complex:
    """A triangle's steepest rise, turned by a quarter."""
    a, b, c = plan.tails[3 * triangle], plan.tails[3 * triangle + 1], plan.tails[3 * triangle + 2]
    to_b, to_c = plan.points[b] - plan.points[a], plan.points[c] - plan.points[a]
    tilt = to_c * (heights[b] - heights[a]) - to_b * (heights[c] - heights[a])
    return complex(tilt * (1 / max(cross(to_b, to_c), 1e-100)))


@kernel
def _bends(
    surface: Surface,
    vertices: Vertices,
    tails: Ints,
    heads: Ints,
    lengths: Floats,
    windows: Records,
    out: _Bends,
) -> int:
    """Finds each geodesic again, and follows its windows back. Returns a count, or FULL.

    It was first found from one of its ends, and perhaps only from that one.
    """
    plan, heights, count = surface.plan, surface.heights, 0
    for step in range(len(tails)):
        for is_forward in (False, True):
            eye, target = (tails[step], heads[step]) if is_forward else (heads[step], tails[step])
            at, point = _find(surface, vertices, eye, target, lengths[step], windows)
            if at == FULL:
                return FULL
            if at == len(windows):
                continue
            begin = count
            while at >= 0 and windows[at]["right"] != 0:
                entry, length = windows[at]["entry"], surface.edges[windows[at]["entry"]]["length"]
                before = _gradient(plan, heights, plan.twins[entry] // 3)
                if norm(_gradient(plan, heights, entry // 3) - before) > _CREASE:
                    if count == len(out.steps):
                        return FULL
                    share = crossing(windows[at], point, length) / max(length, 1e-300)
                    out.steps[count], out.edges[count], out.shares[count] = step, entry, share
                    count += 1
                at = windows[at]["parent"]
            for low in range(begin, (begin + count) // 2 if is_forward else begin):
                high = begin + count - 1 - low
                out.edges[low], out.edges[high] = out.edges[high], out.edges[low]
                out.shares[low], out.shares[high] = out.shares[high], out.shares[low]
            break
    return count
