"""A distance field on a floor with slopes.

It keeps the walk to each vertex of the mesh. The walk to any other point is found by unfolding the
floor round that point, but only through the edges beyond which a shorter walk may yet be.
"""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, Points, Records
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.geometry import following, norm
from gamespace.navmesh.mesh.locating import heights_at
from gamespace.navmesh.mesh.places import NOWHERE, Places
from gamespace.navmesh.paths.geodesic_graph import GeodesicGraph
from gamespace.navmesh.paths.unfolding import (
    UNFOLDED_WINDOW,
    Surface,
    crossing,
    on_edge_frame,
    open_windows,
    passes_on,
    shows,
    unfolded,
)
from gamespace.navmesh.paths.vertices import Vertices, catalogue_of


class _Known(NamedTuple):
    """The walks to each vertex of the mesh, and then to the roots within triangles."""

    walks: Floats  # of some walk, or inf; as a length on the terrain where it ends
    least: Floats  # for the mesh's vertices: the shortest walk if that is known, and otherwise 0
    origins: Ints
    points: Points  # these three are for the roots within triangles
    heights: Floats
    next_in_triangle: Ints
    in_triangle: Ints


class GeodesicField:
    """The shortest walk to any point, given those to the `roots` from which a last step can start.

    `origins` says which source each root's walk comes from.
    """

    def __init__(
        self, graph: GeodesicGraph, roots: Vertices, lengths: Floats, origins: Ints
    ) -> None:
        self._mesh, self._surface = mesh, surface = graph.mesh, graph.surface
        self._is_reached = np.append(np.isin(mesh.islands, mesh.islands[roots.triangles]), False)
        count, is_loose = len(mesh.points), roots.mesh_vertices < 0
        loose = roots.only(is_loose)
        catalogue = catalogue_of(mesh, loose)
        self._known = known = _Known(
            np.full(count + len(loose.points), np.inf),
            np.zeros(count),
            np.full(count + len(loose.points), -1, np.int64),
            loose.points,
            loose.heights,
            catalogue.next_in_triangle,
            catalogue.in_triangle,
        )
        at = np.where(is_loose, count + is_loose.cumsum() - 1, roots.mesh_vertices)
        known.walks[at], known.origins[at] = lengths * mesh.speeds[roots.triangles], origins
        # The search comes to a corner only along lines that graze it, which need not be shortest.
        is_settled = surface.is_relay & (known.walks[:count] < np.inf)
        known.least[is_settled] = known.walks[:count][is_settled]
        rest = np.flatnonzero(~is_settled)
        rest = rest[np.argsort(known.walks[rest], kind="stable")]
        self._walks_to(mesh.at_vertices(rest), rest)

    def lengths(self, places: Places) -> Floats:
        """The length of the walk to each place, or inf."""
        speeds = np.append(self._mesh.speeds, 1.0)[places.triangles]
        return np.asarray(self._walks_to(places)[0] / speeds)

    def nearest(self, points: Points, triangles: Ints) -> Ints:
        """Which source is nearest to each point, or -1 if none reaches it."""
        heights = heights_at(self._mesh, points, triangles)
        return self._walks_to(Places(points, heights, triangles))[1]

    def _walks_to(self, places: Places, settling: Ints | None = None) -> tuple[Floats, Ints]:
        """The walk to each place and its source. They are kept for the vertices in `settling`."""
        triangles = np.where(self._is_reached[places.triangles], places.triangles, NOWHERE)
        vertices = np.empty(0, np.int64) if settling is None else settling
        out = np.full(len(places), np.inf), np.full(len(places), -1, np.int64)

        def attempt(room: int) -> tuple[Floats, Ints] | None:
            windows = np.empty(room, UNFOLDED_WINDOW)
            spots = places.points, places.heights, triangles
            count = _walks_to(self._surface, self._known, *spots, vertices, windows, *out)
            return None if count == FULL else out

        return with_room(attempt, 32768)


@helper
def _lower_bound(window: Any, length: float, at_tail: float, at_head: float) -> float:
    """No walk to the eye through a window is shorter, given those to its entry edge's ends.

    A point on the edge is nearer than either end by at most the way between them. With the way on
    to the eye, the bound from each end falls with the distance from it, so it is least where the
    two are equal.
    """
    low, high = crossing(window, window["left"], length), crossing(window, window["right"], length)
    at = min(max((at_tail - at_head + length) / 2, low), high)
    return norm(window["tail"] + window["along"] * at) + max(at_tail - at, at_head - length + at)


@kernel
def _walks_to(
    surface: Surface,
    known: _Known,
    points: Points,
    heights: Floats,
    triangles: Ints,
    settling: Ints,
    windows: Records,
    walks: Floats,
    origins: Ints,
) -> int:
    """Branch and bound over the windows round each point. Returns 0, or FULL.

    `best` is the shortest walk by way of anything seen so far, and a window that cannot beat it is
    not passed on.
    """
    plan, limits, first_loose = surface.plan, surface.limits, len(known.least)
    for place in range(len(points)):
        if triangles[place] == NOWHERE:
            continue
        size = open_windows(surface, points[place], heights[place], triangles[place], -1, windows)
        if size == FULL:
            return FULL
        best, origin, at = np.inf, -1, -1
        while at + 1 < size:
            if size + 2 > len(windows):
                return FULL
            at += 1
            window = windows[at]
            entry = window["entry"]
            edge = surface.edges[entry]
            if window["right"] != 0:
                at_tail = known.least[plan.tails[entry]]
                at_head = known.least[plan.tails[following(entry)]]
                if _lower_bound(window, edge["length"], at_tail, at_head) >= best:
                    continue
            root, offset = edge["vertex"], edge["apex"]
            loose = known.in_triangle[window["triangle"]]
            while True:
                point = unfolded(window, offset)
                if shows(window, point, plan.eps) and known.walks[root] + norm(point) < best:
                    best, origin = known.walks[root] + norm(point), known.origins[root]
                if loose < 0:
                    break
                spot, height = known.points[loose], known.heights[loose]
                offset = on_edge_frame(plan, surface.heights, entry, spot, height)
                root, loose = first_loose + loose, known.next_in_triangle[loose]
            for is_left in (False, True):
                size += passes_on(window, at, edge, is_left, limits, windows[size])
        walks[place], origins[place] = best, origin
        if len(settling) and best < np.inf:
            vertex = settling[place]
            known.walks[vertex], known.least[vertex], known.origins[vertex] = best, best, origin
    return 0
