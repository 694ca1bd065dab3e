"""Which polygons the engine joins. It works in 32-bit numbers, and so does this.

Edges join if their ends are in the same small cells: first within a region, then between regions.
An edge that is still free joins any free edge of another region that runs along it within a margin.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from gamespace.arrays import Floats, Ints, owners
from gamespace.sources.godot.navigation import Navigation
from gamespace.sources.godot.project import Rules

MOST_PAIRS = 2_000_000  # of edges that are compared


class TooManyOverlaps(Exception):
    """So many edges are near each other that comparing them all would never end."""


@dataclass(frozen=True)
class Polygons:
    """All regions' polygons. Edge `k` runs from corner `k` to its polygon's next corner."""

    positions: Floats  # for each corner: x, y and height
    first: Ints  # each polygon's first corner, and the end of the last
    owner: Ints  # each corner's polygon
    following: Ints  # each corner's next in its polygon
    regions: Ints  # each corner's region

    def ends(self, edges: Ints) -> Floats:
        """The two positions of each of some edges."""
        return np.stack([self.positions[edges], self.positions[self.following[edges]]], axis=1)


@dataclass(frozen=True)
class Joins:
    """Which of the polygons' edges the engine connects, and which it leaves alone."""

    shared: Ints  # pairs of edges that are the same
    near: Ints  # from an edge to one within the margin; most pairs are listed both ways
    crowded: Ints  # edges that join nothing, since two earlier ones have the same ends
    free: Ints  # edges whose ends no other edge has


def as_positions(points: Floats) -> Floats:
    """Godot's points, x and y or else x, height and z, as positions: x, y and height.

    >>> as_positions(np.array([[1, 2, 3]])).tolist()
    [[1, 3, 2]]
    """
    return points[:, [0, 2, 1]] if points.shape[1] == 3 else np.c_[points, np.zeros(len(points))]


def polygons_of(navigation: Navigation) -> Polygons:
    regions = navigation.regions
    points = np.concatenate([region.vertices[region.corners] for region in regions])
    first = np.append(0, np.concatenate([region.sizes for region in regions]).cumsum())
    following = np.arange(1, len(points) + 1)
    following[first[1:] - 1] = first[:-1]
    numbers = np.repeat(np.arange(len(regions)), [len(region.corners) for region in regions])
    positions = as_positions(points).astype(np.float32).astype(np.float64)
    return Polygons(positions, first, owners(first), following, numbers)


def engine_joins(navigation: Navigation, polygons: Polygons, rules: Rules) -> Joins:
    """Joins edges as the engine does. Raises TooManyOverlaps."""
    cells = np.floor(polygons.positions.astype(np.float32) / np.array(rules.cell, np.float32))
    corners = _numbered(cells)
    places = _numbered(np.sort(np.c_[corners, corners[polygons.following]], axis=1))
    within, loose, third = _paired(np.arange(len(places)), polygons.regions * len(places) + places)
    between, free, late = _paired(loose, places[loose])
    may_join = np.array([region.joins_near_edges for region in navigation.regions])
    may_join &= len(may_join) > 1
    one, other = close_pairs(
        polygons, free[may_join[polygons.regions[free]] & rules.joins_near_edges], rules.margin
    )
    keep = polygons.regions[one] != polygons.regions[other]
    keep[keep] = _runs_along(polygons.ends(one[keep]), polygons.ends(other[keep]), rules.margin)
    # Edges side by side make a few pairs each. Only layers upon layers make more.
    if keep.sum() > 1000 + 20 * len(free):
        raise TooManyOverlaps
    return Joins(np.r_[within, between], np.c_[one, other][keep], np.r_[third, late], free)


def close_pairs(polygons: Polygons, edges: Ints, reach: float) -> tuple[Ints, Ints]:
    """Pairs of these edges, both ways round, that include all within `reach` of each other."""
    ends = polygons.ends(edges)
    low, high = ends.min(axis=1), ends.max(axis=1)
    reach *= 1.001
    boxes: Any = shapely.box(*low[:, :2].T, *high[:, :2].T)
    grown: Any = shapely.box(*(low[:, :2] - reach).T, *(high[:, :2] + reach).T)
    tree, found, count = shapely.STRtree(boxes), [np.empty((2, 0), np.int64)], 0
    batch = max(1, MOST_PAIRS // max(len(edges), 1))
    for first in range(0, len(edges), batch):
        found.append(tree.query(grown[first : first + batch]) + np.array([[first], [0]]))
        if (count := count + found[-1].shape[1]) > MOST_PAIRS:
            raise TooManyOverlaps
    one, other = np.concatenate(found, axis=1)
    keep = (one != other) & (low[one, 2] - reach <= high[other, 2])
    keep &= low[other, 2] - reach <= high[one, 2]
    return edges[one[keep]], edges[other[keep]]


def _numbered(rows: Any) -> Ints:
    """The same number for equal rows."""
    order = np.lexsort(rows.T)
    numbers = np.zeros(len(rows), np.int64)
    numbers[order[1:]] = (rows[order[1:]] != rows[order[:-1]]).any(axis=1).cumsum()
    return numbers


def _paired(edges: Ints, keys: Ints) -> tuple[Ints, Ints, Ints]:
    """Of edges with equal keys: the first two as pairs, those that are alone, and the rest."""
    order = np.argsort(keys, kind="stable")
    edges, keys = edges[order], keys[order]
    first = np.searchsorted(keys, keys)
    rank, count = np.arange(len(keys)) - first, np.searchsorted(keys, keys, "right") - first
    pairs = np.c_[edges[first[rank == 1]], edges[rank == 1]]
    return pairs, np.sort(edges[count == 1]), edges[rank > 1]


def _runs_along(own: Any, other: Any, margin: float) -> Any:
    """The engine's test of whether each `other` edge lies along its `own`, within the margin.

    It expects the two to run opposite ways, so it may hold for a pair in one order only.
    """
    own, other = own.astype(np.float32), other.astype(np.float32)
    start, along = own[:, :1], own[:, 1:] - own[:, :1]
    with np.errstate(all="ignore"):
        shares = ((other - start) * along).sum(axis=2) / (along * along).sum(axis=2)
        cut = (np.array([1, 0], np.float32) - shares[:, :1]) / (shares[:, 1:] - shares[:, :1])
        clipped = other[:, :1] + cut[..., None] * (other[:, 1:] - other[:, :1])
        there = np.where(((shares >= 0) & (shares <= 1))[..., None], other, clipped)
        gaps = ((start + shares.clip(0, 1)[..., None] * along - there) ** 2).sum(axis=2)
    overlaps = ~((shares < 0).all(axis=1) | (shares > 1).all(axis=1))
    return overlaps & (gaps <= np.float32(margin) ** 2).all(axis=1)


def facing_stretch(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    """The stretch over which two edges lie side by side, for each of some pairs.

    Returns its two ends as shares of `one`, and as shares of `other`. Each end is a corner of one
    edge, and the nearest point to that on the other.
    """

    def shares(points: Floats, edge: Floats) -> Floats:
        along = edge[:, 1:] - edge[:, :1]
        squared = (along * along).sum(axis=2).clip(min=1e-300)
        return np.asarray((((points - edge[:, :1]) * along).sum(axis=2) / squared).clip(0, 1))

    here = np.sort(shares(other, one), axis=1)
    is_opposed = (np.diff(one, axis=1) * np.diff(other, axis=1)).sum(axis=2) < 0
    own_corners = np.where(is_opposed, [1.0, 0.0], [0.0, 1.0])
    return here, np.where((here > 0) & (here < 1), own_corners, shares(points_at(one, here), other))


def points_at(ends: Floats, shares: Floats) -> Floats:
    """For each edge, the points at some shares of its length."""
    return np.asarray(ends[:, :1] * (1 - shares[..., None]) + ends[:, 1:] * shares[..., None])
