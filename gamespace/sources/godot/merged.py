"""The joined regions as one navmesh, on which a walk leads wherever it does in the engine."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, as_points, members
from gamespace.navmesh import WALL, LinkKind, Links, NavMesh, Places, project
from gamespace.navmesh.mesh import nearest_of, triangles_near
from gamespace.navmesh.paths import SEAM_SPACING
from gamespace.sources.godot.joins import (
    MOST_PAIRS,
    Joins,
    Polygons,
    TooManyOverlaps,
    facing_stretch,
    points_at,
)
from gamespace.sources.godot.project import Rules
from gamespace.sources.godot.seams import Side, StitchedPolygons, stitch
from gamespace.sources.godot.triangulation import Triangulation

MOST_STEPS = 20_000
_MOST_ROUNDS = 6  # of stitching


class Nearest(NamedTuple):
    """Where on the navmesh the engine attaches a point."""

    position: Floats
    triangle: int
    distance: float  # as the engine measures it, in map units


@dataclass(frozen=True)
class MergedNavmesh:
    """All of a scene's navigation regions as one mesh."""

    mesh: NavMesh
    regions: Ints  # for each triangle
    polygons: Polygons
    reach: float  # no polygon has moved farther than this
    steps: Links  # joins that no shared edge stands for: at a corner, over a fold, or one way only

    def nearest(self, position: Floats) -> Nearest | None:
        """The nearest place on the mesh, or None if its polygon has no area seen from above.

        The engine measures to the polygons as they were before any seam was drawn together.
        """
        edges, corners = self._fans
        sides, offsets = np.roll(corners, -1, axis=1) - corners, position - corners
        squares = (sides * sides).sum(axis=2).clip(min=1e-300)
        shares = (offsets * sides).sum(axis=2).clip(0, squares) / squares
        normals = np.cross(sides[:, :1], sides[:, 1:2])
        normals /= np.linalg.norm(normals, axis=2, keepdims=True).clip(min=1e-300)
        below = position - normals * (offsets[:, :1] * normals).sum(axis=2, keepdims=True)
        # On a triangle the nearest point is straight below, if that is inside, or on a side.
        options = np.concatenate([below, corners + shares[..., None] * sides], axis=1)
        misses = np.linalg.norm(options - position, axis=2)
        misses[((np.cross(sides, offsets) * normals).sum(axis=2) <= 0).any(axis=1), 0] = np.inf
        best, option = np.unravel_index(misses.argmin(), misses.shape)
        place = on_polygons(
            self.mesh,
            self.regions,
            self.polygons,
            edges[[best]],
            options[[best], option],
            self.reach,
        )
        if not place.found[0]:
            return None
        # Just inside, since another floor may touch this one's rim without joining it.
        triangle, point = int(place.triangles[0]), place.positions[0]
        middle = self.mesh.along(3 * triangle + np.arange(3), 0.0).positions.mean(axis=0)
        return Nearest(point + 1e-8 * (middle - point), triangle, float(misses[best, option]))

    @cached_property
    def _fans(self) -> tuple[Ints, Floats]:
        """The polygons as triangles: an edge of each, and its corners."""
        polygons = self.polygons
        hubs = polygons.first[polygons.owner]
        edges = np.flatnonzero((np.arange(len(hubs)) != hubs) & (polygons.following != hubs))
        return edges, polygons.positions[np.c_[hubs[edges], edges, edges + 1]]


def merge_regions(polygons: Polygons, joins: Joins, rules: Rules) -> MergedNavmesh:
    """Makes one navmesh of all regions' polygons, connected wherever the engine joins them."""
    size = float(np.ptp(polygons.positions, axis=0).max())
    # Lengths below this are the rounding of the engine's 32-bit numbers.
    tolerance = 1e-6 * size + 1e-7 * float(np.abs(polygons.positions).max()) + 1e-30
    unfilled: set[Side] = set()
    for _ in range(_MOST_ROUNDS):
        stitched = stitch(polygons, joins, tolerance, max(rules.cell[0], 10 * tolerance), unfilled)
        triangulation = Triangulation(stitched, tolerance)
        # Drawing one seam together can crush the filling of the next, which is then drawn too.
        crushed = {
            stitched.filled[ring - len(stitched.rings)]
            for ring, corners in zip(triangulation.rings, triangulation.triangles, strict=True)
            if ring >= len(polygons.first) - 1 and not triangulation.has_area(corners)
        }
        if not crushed:
            break
        unfilled |= crushed
    triangulation.unfold()
    keep = np.array(
        [triangulation.has_area(corners) for corners in triangulation.triangles], np.bool_
    )
    parted = triangulation.close_over(keep)
    mesh, renamed = _navmesh_of(triangulation, keep)

    rings = np.array(triangulation.rings, np.int64)
    regions = np.array(stitched.regions, np.int64)[rings[keep]]
    pairs = renamed[np.array(parted, np.int64).reshape(-1, 2)]
    ends = [*_steps_over_slivers(mesh, pairs)]
    reach = max(rules.margin, rules.cell[0])
    ends += _steps_between(mesh, regions, polygons, stitched, reach)
    places = Places.join(ends)
    if len(places) > 2 * MOST_STEPS:
        raise TooManyOverlaps
    tails = np.arange(0, len(places), 2)
    lengths = np.linalg.norm(places.positions[tails] - places.positions[tails + 1], axis=1)
    steps = Links(places, tails, tails + 1, lengths, np.full(len(tails), LinkKind.PLACED.value))
    return MergedNavmesh(mesh, regions, polygons, reach, steps.usable())


def _navmesh_of(triangulation: Triangulation, keep: Bools) -> tuple[NavMesh, Ints]:
    """The mesh of the triangles to `keep`, and the number in it of each of the former edges."""
    positions = triangulation.positions
    triangles = np.array(triangulation.triangles, np.int64).reshape(-1, 3)
    twins, kept = np.array(triangulation.twins, np.int64), np.repeat(keep, 3)
    renamed = np.cumsum(kept) - 1
    twins = np.where((twins != WALL) & kept[twins], renamed[twins], WALL)[kept]
    mesh = NavMesh(as_points(positions), positions[:, 2].copy(), triangles[keep], twins=twins)
    return mesh, renamed


def _steps_over_slivers(mesh: NavMesh, pairs: Ints) -> Iterator[Places]:
    """Steps across the triangles that were dropped, between the pairs of edges that they parted.

    Yields each step's start and then its end. Steps lead both ways, where the edges are nearest.
    """
    spacing, lengths = SEAM_SPACING * mesh.diagonal, np.abs(mesh.vectors)
    for pair in pairs.tolist():
        one, other = sorted(pair, key=lambda edge: lengths[edge])
        meet = not set(mesh.triangles[one // 3]).isdisjoint(mesh.triangles[other // 3])
        if meet and lengths[one] <= spacing:
            continue
        shares = np.linspace(0.001, 0.999, 2 * min(round(lengths[one] / spacing / 2), 8) + 3)
        here = mesh.along(np.full(len(shares), one), shares)
        there = project(mesh, here.points, np.full(len(shares), other // 3))
        gaps = np.abs(there.points - here.points)
        chosen = np.flatnonzero(gaps <= gaps.min() + spacing / 10)
        for k in chosen if lengths[one] > spacing else chosen[[len(chosen) // 2]]:
            yield from (here[k], there[k], there[k], here[k])


def _steps_between(
    mesh: NavMesh, regions: Ints, polygons: Polygons, stitched: StitchedPolygons, reach: float
) -> list[Places]:
    """The start and end of a step for each join that is no seam, unless one is beside it."""
    from scipy.spatial import KDTree  # slow to import

    def crossings(pairs: Ints) -> tuple[Floats, Ints, Floats]:
        """Points half way between pairs of edges, the pair of each, and a key for each.

        Two keys are within `reach` only if the points are, and lie between the same two regions.
        """
        one, other = polygons.ends(pairs[:, 0]), polygons.ends(pairs[:, 1])
        here, there = facing_stretch(one, other)
        ways = (points_at(one, here) + points_at(other, there)) / 2
        lengths = np.linalg.norm(ways[:, 1] - ways[:, 0], axis=1)
        spacing = max(reach, SEAM_SPACING * mesh.diagonal, 2 * lengths.sum() / MOST_STEPS)
        counts = np.ceil(lengths / spacing).clip(min=1)
        first = np.append(0, (counts + 1).cumsum()).astype(np.int64)
        pair, point = members(first, np.arange(len(pairs)))
        positions = points_at(ways[pair], ((point - first[pair]) / counts[pair])[:, None])[:, 0]
        owners = np.sort(polygons.regions[pairs[pair]], axis=1)
        return positions, pairs[pair], np.c_[positions, 4 * reach * owners]

    if not len(stitched.loose) or not len(mesh):
        return []
    starts, edges, keys = crossings(stitched.loose)
    here, there = (on_polygons(mesh, regions, polygons, it, starts, reach) for it in edges.T)
    beside = KDTree(crossings(stitched.seams)[2]).query(keys)[0] <= reach
    is_needed = here.found & there.found & (here.triangles != there.triangles)
    is_needed &= ~beside | (mesh.islands[here.triangles] != mesh.islands[there.triangles])
    table = np.c_[here.triangles, there.triangles, np.round(starts / reach)]
    chosen = np.flatnonzero(is_needed)[np.unique(table[is_needed], axis=0, return_index=True)[1]]
    return [Places.join([here, there])[np.c_[chosen, chosen + len(here)].ravel()]]


def on_polygons(
    mesh: NavMesh, regions: Ints, polygons: Polygons, edges: Ints, positions: Floats, reach: float
) -> Places:
    """For points at or beside edges, the nearest places on those edges' own regions."""
    # Each is drawn a little into its own polygon, to tell it from others that touch there.
    middles = (
        np.add.reduceat(polygons.positions, polygons.first[:-1]) / np.diff(polygons.first)[:, None]
    )
    positions = positions + 1e-8 * (middles[polygons.owner[edges]] - positions)
    # In batches, since a wide margin can put every triangle near every point.
    batch, found = max(1, MOST_PAIRS // max(len(mesh), 1)), []
    for first in range(0, len(positions), batch):
        some = positions[first : first + batch]
        owners = polygons.regions[edges[first : first + batch]]
        which, triangles = triangles_near(mesh, as_points(some), reach)
        own = regions[triangles] == owners[which]
        found.append(nearest_of(mesh, as_points(some), some[:, 2], which[own], triangles[own]))
    return Places.join(found)
