"""Makes the engine's joins into shared edges, wherever a flat floor can have them.

Where two regions face each other, both edges get corners at the ends of that stretch. A gap is
then filled, half by each region. Edges that touch or overlap are drawn together instead.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, as_points
from gamespace.navmesh.mesh import cross
from gamespace.sources.godot.joins import Joins, Polygons, facing_stretch, points_at

Side = tuple[int, int]  # from one corner to another


@dataclass
class StitchedPolygons:
    """The polygons as anticlockwise rings of corners. No two rings share a corner's number."""

    positions: Floats
    rings: list[list[int]]
    regions: list[int]  # for each ring
    joined: list[tuple[Side, Side]]  # sides that are one edge, and so run opposite ways
    loose: Ints  # pairs of edges that the engine joins, but that could not be made one
    seams: Ints  # pairs of edges of two regions that were made one
    filled: list[Side]  # for each of the last rings, which fill gaps, the two edges of its gap


def stitch(
    polygons: Polygons, joins: Joins, tolerance: float, narrowest_gap: float, unfilled: set[Side]
) -> StitchedPolygons:
    """Makes a seam of each join that leads both ways, the longest first.

    A gap wider than `narrowest_gap` is filled, unless its pair of edges is in `unfilled`. Corners
    within `tolerance` of each other are one.
    """
    is_turned = _turned(polygons, joins, tolerance)
    numbers = np.arange(len(polygons.positions))
    sides = np.c_[numbers, polygons.following]
    sides[is_turned] = sides[is_turned, ::-1]
    ends = polygons.positions[sides]
    fits = _are_opposed(ends, joins.shared)
    shared, folded = joins.shared[fits], joins.shared[~fits]
    made = _Seams(polygons, sides, tolerance)
    made.joined += [((a, b), (c, d)) for (a, b), (c, d) in sides[shared].tolist()]

    near = {(one, other) for one, other in joins.near.tolist()}
    mutual = [pair for pair in sorted(near) if pair[0] < pair[1] and pair[::-1] in near]
    pairs = np.array(mutual, np.int64).reshape(-1, 2)
    pairs = pairs[_are_opposed(ends, pairs)]
    one, other = ends[pairs[:, 0]], ends[pairs[:, 1]]
    here, there = facing_stretch(one, other)
    across = points_at(other, there) - points_at(one, here)
    along = as_points(one[:, 1] - one[:, 0])[:, None]
    gaps = cross(as_points(across), along) / np.abs(along).clip(min=tolerance)
    seams, filled = [], []
    for index in np.argsort(-np.diff(here)[:, 0] * np.abs(along[:, 0]), kind="stable"):
        a, b = pairs[index].tolist()
        if (shares := made.free_stretch((a, b), np.array([here[index], there[index]]))) is not None:
            stretches = made.claim(a, *shares[0]), made.claim(b, *shares[1, ::-1])
            if gaps[index].min() > narrowest_gap and (a, b) not in unfilled:
                filled += [(a, b)] * 2
                made.fill(*stretches, int(polygons.regions[a]), int(polygons.regions[b]))
            else:
                made.joined.append(stretches)
            seams.append((a, b))
            near -= {(a, b), (b, a)}

    between = shared[polygons.regions[shared[:, 0]] != polygons.regions[shared[:, 1]]]
    return StitchedPolygons(
        np.r_[polygons.positions, np.reshape(made.added, (-1, 3))],
        made.rings(is_turned) + made.fillings,
        polygons.regions[polygons.first[:-1]].tolist() + made.filling_regions,
        made.joined,
        np.r_[np.array(sorted(near), np.int64).reshape(-1, 2), folded, folded[:, ::-1]],
        np.r_[np.array(seams, np.int64).reshape(-1, 2), between],
        filled,
    )


def _are_opposed(ends: Floats, pairs: Ints) -> Bools:
    """Which pairs of edges run in opposite directions."""
    along = ends[:, 1] - ends[:, 0]
    return np.asarray((along[pairs[:, 0]] * along[pairs[:, 1]]).sum(axis=1) < 0)


def _turned(polygons: Polygons, joins: Joins, tolerance: float) -> Bools:
    """For each corner, whether its polygon is to be read backwards.

    A polygon without area, or one folded under its neighbours, is read as most of its region is.
    """
    owner = polygons.owner
    points = as_points(polygons.positions - polygons.positions[polygons.first[owner]])
    areas = np.bincount(owner, cross(points, points[polygons.following]))[owner]
    usual = (np.bincount(polygons.regions, areas) < 0)[polygons.regions]
    is_odd = ((areas < 0) != usual) & (
        np.abs(areas) > tolerance * np.bincount(owner, np.abs(points))[owner]
    )
    pairs = joins.shared[np.ptp(polygons.regions[joins.shared], axis=1) == 0]
    pairs = pairs[_are_opposed(polygons.ends(np.arange(len(owner))), pairs)]
    folds = pairs[is_odd[pairs[:, 0]] != is_odd[pairs[:, 1]]]
    return np.asarray(usual ^ (is_odd & ~np.isin(owner, owner[folds])))


class _Seams:
    """The seams made so far: the corners added to edges, and the polygons that fill gaps."""

    def __init__(self, polygons: Polygons, sides: Ints, tolerance: float) -> None:
        self._polygons, self._sides, self._tolerance = polygons, sides, tolerance
        self._lengths = np.linalg.norm(np.diff(polygons.positions[sides], axis=1)[:, 0], axis=1)
        self._claimed: dict[int, list[tuple[float, float]]] = defaultdict(list)
        self._corners: dict[int, dict[float, int]] = {}  # of an edge, by their share of it
        self._open_sides: dict[Side, Side] = {}  # of fillings, by the corners that they span
        self.added: list[Floats] = []
        self.joined: list[tuple[Side, Side]] = []
        self.fillings: list[list[int]] = []
        self.filling_regions: list[int] = []

    def free_stretch(self, edges: tuple[int, int], stretches: Floats) -> Floats | None:
        """The longest part of two edges' facing stretches that no other seam has, as shares."""
        lengths = np.diff(stretches)[:, 0] * [1, -1] * self._lengths[list(edges)]
        if lengths.min() <= 4 * self._tolerance:
            return None
        taken = sorted(
            sorted(((a - start) / (end - start), (b - start) / (end - start)))
            for edge, (start, end) in zip(edges, stretches.tolist(), strict=True)
            for a, b in self._claimed[edge]
        )
        free, reached = [], 0.0
        for start, end in [*taken, [1.0, 1.0]]:
            free.append((reached, min(start, 1.0)))
            reached = max(reached, end)
        part = np.array(max(free, key=lambda ends: ends[1] - ends[0]))
        if (part[1] - part[0]) * lengths.min() <= 4 * self._tolerance:
            return None
        return np.asarray(stretches[:, :1] * (1 - part) + stretches[:, 1:] * part)

    def claim(self, edge: int, start: float, end: float) -> Side:
        """Reserves the stretch between two shares of an edge, and returns its end corners."""
        self._claimed[edge].append((start, end))
        return self._corner(edge, start), self._corner(edge, end)

    def _corner(self, edge: int, share: float) -> int:
        tail, head = self._sides[edge].tolist()
        corners = self._corners.setdefault(edge, {0.0: tail, 1.0: head})
        nearest = min(corners, key=lambda known: abs(known - share))
        if abs(nearest - share) * self._lengths[edge] <= self._tolerance:
            return corners[nearest]
        corners[share] = self._new(
            self._position(tail) * (1 - share) + self._position(head) * share
        )
        return corners[share]

    def _position(self, corner: int) -> Floats:
        positions = self._polygons.positions
        return np.asarray(
            positions[corner] if corner < len(positions) else self.added[corner - len(positions)]
        )

    def _new(self, position: Floats) -> int:
        self.added.append(position)
        return len(self._polygons.positions) + len(self.added) - 1

    def fill(self, one: Side, other: Side, region: int, other_region: int) -> None:
        """Fills the gap between two facing sides with two quads, one for each region."""
        middles = []
        for own, far, owner in ((one, other, region), (other, one, other_region)):
            start, end, far_start, far_end = (self._position(corner) for corner in (*own, *far))
            ring = [end, start, (start + far_end) / 2, (end + far_start) / 2]
            a, b, c, d = (self._new(position) for position in ring)
            self.fillings.append([a, b, c, d])
            self.filling_regions.append(owner)
            self.joined.append((own, (a, b)))
            middles.append((c, d))
            for tail, head in ((b, c), (d, a)):
                span = self._spot(tail), self._spot(head)
                if beside := self._open_sides.pop(span[::-1], None):
                    self.joined.append((beside, (tail, head)))
                else:
                    self._open_sides[span] = tail, head
        self.joined.append((middles[0], middles[1]))

    def _spot(self, corner: int) -> int:
        """A number that is the same for corners in the same place."""
        return hash(tuple(np.round(self._position(corner) / (8 * self._tolerance)).tolist()))

    def rings(self, is_turned: Bools) -> list[list[int]]:
        """The polygons, with the corners that were added to their edges."""
        turned, tails, rings = is_turned.tolist(), self._sides[:, 0].tolist(), []
        for first, end in pairwise(self._polygons.first.tolist()):
            ring = []
            for edge in range(first, end)[:: -1 if turned[first] else 1]:
                if corners := self._corners.get(edge):
                    ring += [corners[share] for share in sorted(corners)[:-1]]
                else:
                    ring.append(tails[edge])
            rings.append(ring)
        return rings
