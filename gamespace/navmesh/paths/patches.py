"""The floor in play as small patches of known area, for sums over all of it.

A patch is a connected piece of floor within one tile of a lattice. Unlike sample points, patches
miss no passage however narrow, and a lattice with the map's symmetry gives symmetric sums.
"""

from functools import cached_property, partial
from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Floats, Ints, Points, Records, blank, components, select, starts
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.geometry import cross, dot, norm
from gamespace.navmesh.mesh.lattice import Lattice
from gamespace.navmesh.mesh.locating import heights_at, nearest_of
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh
from gamespace.navmesh.paths.vertices import Vertices, straight_walks

_STRIPS = 32  # across the floor, in which neighbours are sought
_BAND = 4  # tiles across each of the bands along which patches are numbered
_TINY = 1e-7  # in tiles


class _Fragments(NamedTuple):
    """The overlaps of triangles with tiles."""

    triangles: Ints
    tiles: Ints
    touched: Ints  # a bit for each edge of the triangle that the fragment reaches
    areas: Floats
    centres: Points


class _Discs(NamedTuple):
    """A sparse table: for each patch, those in the disc round it and the share of each inside."""

    first: Records
    patches: Records
    shares: Floats


class Patches:
    """Patches of area up to `spacing` squared, each with a place on the floor at its middle.

    `places` holds the middles, and `areas` the areas in square map units. They are numbered along
    narrow bands, so a short run of patches mostly lies close together.

    >>> room = NavMesh(np.array([0, 4, 4 + 4j, 4j]), np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))
    >>> Patches(room, Lattice(origin=0j, facing=1, triangular=False), 2.0).areas.tolist()
    [4.0, 4.0, 4.0, 4.0]
    """

    def __init__(self, mesh: NavMesh, lattice: Lattice, spacing: float) -> None:
        self.mesh, self.spacing = mesh, spacing
        self._discs: tuple[float, Any] = np.nan, None
        parts = _fragments(mesh, lattice.to_tiles(mesh.points, spacing), lattice.triangular)
        patch = _joined(mesh, parts)
        areas = np.bincount(patch, parts.areas)
        centres = lattice.from_tiles(parts.centres, spacing)
        heights = heights_at(mesh, centres, parts.triangles)
        x, y, height = (
            np.bincount(patch, parts.areas * values) / areas
            for values in (centres.real, centres.imag, heights)
        )
        # A middle that is exactly where the speed changes is on the quicker side.
        order = np.argsort(-mesh.terrains[parts.triangles], kind="stable")
        places = nearest_of(mesh, x + 1j * y, height, patch[order], parts.triangles[order])
        by_band = np.lexsort((x, y // (_BAND * spacing)))
        self.places = places[by_band]
        self.areas: Floats = areas[by_band] * spacing**2 * (2 if lattice.triangular else 1)

    def __len__(self) -> int:
        return len(self.areas)

    def gather(self, amounts: Floats, radius: float) -> Floats:
        """For each patch, the sum of `amounts` over the floor within `radius` of it.

        Floor counts only if it joins the patch without leaving that disc.
        """
        last_radius, table = self._discs
        if radius != last_radius:
            table = with_room(partial(self._disc_table, radius), 128 * len(self))
            self._discs = radius, table
        return np.asarray(table @ amounts)

    def _disc_table(self, radius: float, room: int) -> Any:
        """`_Discs` as a sparse matrix, or None if it has more entries than `room`."""
        from scipy.sparse import csr_array

        out = _Discs(np.zeros(len(self) + 1, np.int32), np.empty(room, np.int32), np.empty(room))
        first, beside = self.neighbours
        seen_by = np.full(len(self), -1, np.int64)
        count = _discs(self.places.points, first, beside, radius, self.spacing, seen_by, out)
        if count == FULL:
            return None
        return csr_array((out.shares[:count], out.patches[:count], out.first), (len(self),) * 2)

    @cached_property
    def neighbours(self) -> tuple[Ints, Ints]:
        """The nearby patches in sight of each: where its list begins, and all the lists."""
        # An eye looks at all the targets in a triangle, so it is given only those of its strip.
        reach, ys = 1.9 * self.spacing, self.places.points.imag
        strips = ys // max(self.mesh.diagonal / _STRIPS, reach)
        pairs = [np.empty((2, 0), np.int64)]
        for strip in np.unique(strips):
            own = np.flatnonzero(strips == strip)
            near = np.flatnonzero((ys >= ys[own].min() - reach) & (ys <= ys[own].max() + reach))
            sources, targets = Vertices.free(self.places[own]), Vertices.free(self.places[near])
            eyes, seen = straight_walks(self.mesh, sources, targets, reach)
            pairs.append(np.array([own[eyes], near[seen]]))
        eyes, seen = np.hstack(pairs)
        return starts(eyes, len(self)), seen[np.argsort(eyes, kind="stable")]


def _fragments(mesh: NavMesh, tiles: Points, triangular: bool) -> _Fragments:
    """Cuts the floor in play along the lattice. `tiles` has its vertices in lattice coordinates."""
    corners, triangles = tiles[mesh.triangles], np.flatnonzero(mesh.walkable & mesh.in_play)

    def attempt(room: int) -> _Fragments | None:
        out = blank(_Fragments, room, "iiifp")
        count = _clip_all(corners, triangles, triangular, np.empty((5, 16), np.complex128), out)
        return None if count == FULL else select(out, slice(count))

    return with_room(attempt, 100_000 + 16 * len(mesh))


def _joined(mesh: NavMesh, parts: _Fragments) -> Ints:
    """Numbers the patches: fragments of one tile join where they share an edge of the mesh."""
    part, corner = np.nonzero(parts.touched[:, None] >> np.arange(3) & 1)
    edges = 3 * parts.triangles[part] + corner
    part, edges = part[mesh.twins[edges] != WALL], edges[mesh.twins[edges] != WALL]
    edges, tiles = np.minimum(edges, mesh.twins[edges]), parts.tiles[part]
    order = np.lexsort((edges, tiles))
    same = (np.diff(edges[order]) == 0) & (np.diff(tiles[order]) == 0)
    return components(len(parts.areas), part[order[:-1][same]], part[order[1:][same]])


@helper
def _clip(polygon: Points, size: int, normal: complex, least: float, out: Points) -> int:
    """Clips a convex polygon to a half-plane (Sutherland-Hodgman), and returns its new size.

    The part that is kept reaches at least `least` along `normal`.
    """
    count = 0
    for at in range(size):
        here, there = polygon[at], polygon[(at + 1) % size]
        depth, next_depth = dot(here, normal) - least, dot(there, normal) - least
        if depth >= 0:
            out[count] = here
            count += 1
        if depth * next_depth < 0:
            out[count] = here + (there - here) * (depth / (depth - next_depth))
            count += 1
    return count


@helper
def _tile_range(polygon: Points, size: int, axis: complex) -> tuple[int, int]:
    """The range of rows or columns of tiles that a polygon covers along an axis."""
    low, high = np.inf, -np.inf
    for at in range(size):
        low, high = min(low, dot(polygon[at], axis)), max(high, dot(polygon[at], axis))
    return (int(np.floor(low)), int(np.ceil(high))) if size else (0, 0)


@helper
def _measure(polygon: Points, size: int, triangle: Points) -> tuple[float, complex, int]:
    """A fragment's area, its centre, and the triangle's edges that it reaches."""
    area, moment, touched = 0.0, 0j, 0
    for at in range(size):
        here, there = polygon[at], polygon[(at + 1) % size]
        wedge = cross(here - polygon[0], there - polygon[0]) / 2
        area += wedge
        moment += (polygon[0] + here + there) * (wedge / 3)
        for corner in range(3):
            edge = triangle[(corner + 1) % 3] - triangle[corner]
            if cross(edge, here - triangle[corner]) <= _TINY * norm(edge):
                touched |= 1 << corner
    return area, moment * (1 / area) if area > 0 else 0j, touched


@kernel
def _clip_all(
    corners: Points, triangles: Ints, triangular: bool, scratch: Points, out: _Fragments
) -> int:
    """Clips each triangle to each row of tiles and then to each tile. Returns a count, or FULL.

    The fragments of one triangle cover it and do not overlap.
    """
    spare, strip, square, half = scratch[0], scratch[1], scratch[2], scratch[3]
    count = 0
    for triangle in triangles:
        whole, three = corners[triangle], corners.shape[1]
        first_row, last_row = _tile_range(whole, three, 1j)
        for row in range(first_row, last_row):
            size = _clip(whole, three, 1j, float(row), spare)
            strip_size = _clip(spare, size, -1j, -row - 1.0, strip)
            first_column, last_column = _tile_range(strip, strip_size, 1 + 0j)
            for column in range(first_column, last_column):
                size = _clip(strip, strip_size, 1 + 0j, float(column), spare)
                square_size = _clip(spare, size, -1 + 0j, -column - 1.0, square)
                for upper in range(2 if triangular else 1):
                    sign = (2.0 * upper - 1) * triangular
                    least = sign * (row + column + 1)
                    size = _clip(square, square_size, complex(sign, sign), least, half)
                    area, centre, touched = _measure(half, size, whole)
                    if area <= _TINY * _TINY * 1e4:
                        continue
                    if count == len(out.areas):
                        return FULL
                    out.triangles[count], out.touched[count] = triangle, touched
                    out.tiles[count] = 2 * (row * 1_000_003 + column) + upper
                    out.areas[count], out.centres[count] = area, centre
                    count += 1
    return count


@kernel
def _discs(
    points: Points,
    first: Ints,
    beside: Ints,
    radius: float,
    spacing: float,
    seen_by: Ints,
    out: _Discs,
) -> int:
    """Lists the patches in each patch's disc by a flood fill. Returns a count, or FULL.

    The entries of `out` from `at` on are the fill's queue.
    """
    count = 0
    for middle in range(len(points)):
        if count == len(out.shares):
            return FULL
        out.patches[count], out.shares[count], seen_by[middle] = middle, 1.0, middle
        at, count = count, count + 1
        while at < count:
            for patch in beside[first[out.patches[at]] : first[out.patches[at] + 1]]:
                if seen_by[patch] == middle:
                    continue
                seen_by[patch] = middle
                # A patch on the rim counts by about the share of it that is inside.
                inside = (radius - norm(points[patch] - points[middle])) / spacing + 0.5
                if inside > 1e-6:
                    if count == len(out.shares):
                        return FULL
                    out.patches[count], out.shares[count] = patch, min(inside, 1.0)
                    count += 1
            at += 1
        out.first[middle + 1] = count
    return count
