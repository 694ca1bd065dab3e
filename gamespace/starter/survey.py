"""The floor as a graph of patches, each with its clearance: how far it is from a wall."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np
from scipy.cluster.hierarchy import DisjointSet
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components, dijkstra
from scipy.spatial import KDTree

from gamespace.arrays import (
    Bools,
    Floats,
    Ints,
    Points,
    as_points,
    as_xy,
    owners,
    smallest_of_each,
)
from gamespace.navmesh import Lattice, NavMesh, Patches, Places, locate_vertically
from gamespace.navmesh.mesh import wall_points
from gamespace.navmesh.paths import Vertices, straight_walks

_PATCHES = 12_000  # about how many the floor is divided into
_LIKENESS = 0.15  # a symmetry changes the clearance by less than this share, on average

# A turn or mirror about the centre: (factor, whether to conjugate first).
Move = tuple[complex, bool]


class Survey:
    """Samples a floor evenly, to find its widest places and its symmetries."""

    def __init__(self, mesh: NavMesh) -> None:
        self.mesh = mesh
        self.spacing = float(np.sqrt(mesh.areas.sum() / _PATCHES))
        lattice = Lattice(mesh.centre, 1 + 0j, triangular=False)
        patches = Patches(mesh, lattice, self.spacing)
        self.places, self.areas = patches.places, patches.areas
        self._tails, self._heads = owners(patches.neighbours[0]), patches.neighbours[1]
        positions = self.places.positions
        steps = (
            np.linalg.norm(positions[self._tails] - positions[self._heads], axis=1)
            + 1e-9 * self.spacing
        )
        shape = (len(positions), len(positions))
        self._graph: Any = coo_array((steps, (self._tails, self._heads)), shape=shape).tocsr()
        self._tree: Any = KDTree(positions)
        self.clearance = self._clearance(mesh.along(*wall_points(mesh, lattice, self.spacing / 2)))

    def _clearance(self, walls: Places) -> Floats:
        """Each patch's distance to a wall of its own storey, spread from patch to patch."""
        points = self.places.points
        patch, wall = straight_walks(
            self.mesh, Vertices.free(self.places), Vertices.free(walls), 2 * self.spacing
        )
        offers = walls.points[wall]
        nearest, clearance = points.copy(), np.full(len(points), np.inf)
        while len(patch):
            away = np.abs(offers - points[patch])
            best = smallest_of_each(patch, away)
            best = best[away[best] < clearance[patch[best]]]
            nearest[patch[best]], clearance[patch[best]] = offers[best], away[best]
            onward = np.isin(self._tails, patch[best], kind="table")
            patch, offers = self._heads[onward], nearest[self._tails[onward]]
        return np.where(clearance < np.inf, clearance, 0.0)

    def patch_at(self, positions: Floats) -> Ints:
        """The nearest patch to each position."""
        return np.asarray(self._tree.query(positions)[1])

    def walks_from(self, patch: int, limit: float = np.inf) -> Floats:
        """The walk from one patch to each, in map units, or inf where it is over the `limit`."""
        return np.asarray(dijkstra(self._graph, indices=[patch], limit=limit)[0])

    def pieces(self, among: Bools) -> Ints:
        """Numbers the connected groups of some patches. The others get -1."""
        labels = np.full(len(among), -1, np.int64)
        some = np.flatnonzero(among)
        labels[some] = connected_components(self._graph[some][:, some], directed=False)[1]
        return labels

    def peaks(self) -> Iterator[tuple[int, float]]:
        """Each patch that is farther from a wall than its neighbours, with its saddle.

        The saddle is the least clearance on the widest way to a higher peak, or 0 if there is none.
        """
        order = np.argsort(-self.clearance, kind="stable")
        rank = np.argsort(order)
        joins = np.flatnonzero(rank[self._tails] > rank[self._heads])
        joins = joins[np.argsort(rank[self._tails[joins]], kind="stable")]
        hills = DisjointSet(range(len(order)))
        summits = {at: at for at in range(len(order))}  # of each hill, under its representative
        for low, high in rank[np.c_[self._tails[joins], self._heads[joins]]].tolist():
            if not hills.connected(low, high):
                greater, lesser = sorted((summits.pop(hills[low]), summits.pop(hills[high])))
                hills.merge(low, high)
                summits[hills[low]] = greater
                if lesser != low:
                    yield int(order[lesser]), float(self.clearance[order[low]])
        yield from ((int(order[at]), 0.0) for at in sorted(summits.values()))

    def on_floor(self, points: Points, heights: Floats) -> Places:
        """The floor straight above or below some points, if it is within two patches' spacing."""
        return locate_vertically(self.mesh, points, heights, 2 * self.spacing, 2 * self.spacing)

    def counterparts(self, point: complex) -> Points:
        """A point, and its images under each of the floor's symmetries."""
        centre, moves = self._symmetries
        return np.array([_moved(np.array(point), centre, move) for move in moves])

    @cached_property
    def _symmetries(self) -> tuple[complex, list[Move]]:
        """The centre and the largest group of turns and mirrors that nearly preserve the floor.

        A new map has no teams yet, so unlike the symmetry check this goes by clearance alone.
        """
        corners = as_xy(self.mesh.points[self.mesh.triangles[self.mesh.walkable]])
        middle = complex(as_points(corners.min(axis=(0, 1)) + corners.max(axis=(0, 1)))) / 2
        groups = []
        for centre in (middle, self.mesh.centre):
            for order in (1, 2, 3, 4, 5, 6):
                turns = np.exp(2j * np.pi * np.arange(order) / order)
                for mirror in (0, 1, -1, 1j, -1j):
                    moves = [(complex(turn), False) for turn in turns]
                    moves += [(complex(turn * mirror), True) for turn in turns if mirror]
                    worst = 0.0
                    for move in moves[1:]:
                        if (worst := max(worst, self._misfit(centre, move))) > _LIKENESS:
                            break
                    else:
                        groups.append((-len(moves), worst, centre, moves))
        return min(groups, key=lambda group: group[:2])[2:]

    def _misfit(self, centre: complex, move: Move) -> float:
        """The share by which a turn or mirror changes the clearance, on average."""
        some = np.arange(0, len(self.places), 7)
        moved = _moved(self.places.points[some], centre, move)
        away, other = self._tree.query(np.c_[as_xy(moved), self.places.heights[some]])
        theirs = self.clearance[other] - (away - self.spacing).clip(min=0)
        ours, weights = self.clearance[some], self.areas[some]
        return float(np.abs(ours - theirs) @ weights / (ours @ weights + 1e-300))


def _moved(points: Points, centre: complex, move: Move) -> Points:
    factor, is_mirror = move
    return centre + factor * (np.conj(points - centre) if is_mirror else points - centre)
