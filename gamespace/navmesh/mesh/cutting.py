"""Cuts a navmesh along the borders of a labelling, so that each triangle has one label.

Triangles are split until borders are nearly straight within each, then cut at the exact points
where their edges change label. Nothing is retriangulated, so this works on stacked floors.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, members, starts
from gamespace.navmesh.mesh.geometry import NEAR, cross
from gamespace.navmesh.mesh.locating import nearest_of
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh, pair_edges
from gamespace.navmesh.mesh.places import Places

Labelling = Callable[[Points, Ints], Ints]
"""Gives the label of points, each in a triangle of the mesh."""

# The longest that an edge may stay in each kind of place, as a share of the floor's diagonal.
ANYWHERE = 1 / 40
ON_A_BORDER = 1 / 160
WHERE_BORDERS_MEET = 1e-5

# A thinner triangle is not halved, lest rounding turn its parts over. Also a share of the diagonal.
SLIVER = 1e-6


@dataclass(frozen=True)
class Cut:
    """A navmesh that was cut so that each triangle has one label, and where each came from."""

    mesh: NavMesh
    labels: Ints
    parents: Ints  # for each triangle, the one that it is part of; sorted
    parent_count: int

    def carry(self, places: Places) -> Places:
        """The same places on the cut mesh, given places on the uncut one."""
        return places.moved(self._carried)

    def _carried(self, places: Places) -> Places:
        found = np.flatnonzero(places.found)
        which, triangles = members(self._first_child, places.triangles[found])
        return nearest_of(self.mesh, places.points, places.heights, found[which], triangles)

    @cached_property
    def _first_child(self) -> Ints:
        return starts(self.parents, self.parent_count)


def cut(mesh: NavMesh, label_at: Labelling, seeds: Places) -> Cut:
    """Cuts `mesh` by a labelling. The region round each seed is found, however small it is."""
    draft = _Draft(mesh, label_at)
    seeds = seeds.every_side.places
    seeds = seeds[seeds.found]
    fresh = np.flatnonzero(mesh.walkable)
    for _ in range(40):
        edges = draft.too_long(fresh, seeds)
        if not len(edges):
            break
        fresh = draft.split(edges, np.full(len(edges), 0.5))
    labels = draft.split_at_borders()
    whole, order = draft.finished(mesh)
    return Cut(whole, labels[order], draft.parents[order], len(mesh))


def cut_along(mesh: NavMesh, segments: Points) -> tuple[NavMesh, Ints]:
    """Cuts `mesh` so that no segment crosses a triangle. Each segment is a pair of points.

    Returns the new mesh, and for each of its triangles the old one that it is part of.
    """
    draft = _Draft(mesh, lambda points, triangles: triangles)
    touch = 1e-7 * mesh.diagonal
    for start, end in segments:
        # In the segment's frame it runs along the real axis from 0.
        local = (draft.points - start) * (abs(end - start) / (end - start))
        sides = np.sign(local.imag) * (np.abs(local.imag) > touch)
        a, b, c = sides[draft.triangles].T
        straddling = np.flatnonzero((a * b < 0) | (b * c < 0) | (c * a < 0))
        edges = 3 * straddling[:, None] + np.arange(3)
        tails, heads = draft.ends(edges)
        meets = sides[tails] != sides[heads]
        shares = local.imag[tails] / np.where(meets, (local[tails] - local[heads]).imag, 1)
        along = (local[tails] + shares.clip(0, 1) * (local[heads] - local[tails])).real
        reaches = np.where(meets, along, -np.inf).max(axis=1) > touch
        reaches &= np.where(meets, along, np.inf).min(axis=1) < abs(end - start) - touch
        crossed = (sides[tails] * sides[heads] < 0) & reaches[:, None]
        if crossed.any():
            draft.split(edges[crossed], shares[crossed])
    whole, order = draft.finished(mesh)
    return whole, draft.parents[order]


class _Draft:
    """A mesh in the course of being split, with a label at each vertex."""

    def __init__(self, mesh: NavMesh, label_at: Labelling) -> None:
        self.size, self.eps, self.label_at = mesh.diagonal, mesh.topology.eps, label_at
        self.points, self.heights, self.triangles = mesh.points, mesh.heights, mesh.triangles
        self.parents = np.arange(len(mesh))
        # Scenery may be vast, so it is cut to its own scale.
        self.sizes = np.where(mesh.in_play, self.size, max(self.size, mesh.upright_diagonal))
        self.labels = label_at(mesh.points, mesh.at_vertices(np.arange(len(mesh.points))).triangles)

    def finished(self, mesh: NavMesh) -> tuple[NavMesh, Ints]:
        """The split mesh, with its triangles in the order of their parents, and that order."""
        order = np.argsort(self.parents, kind="stable")
        triangles, parents = self.triangles[order], self.parents[order]
        twins = pair_edges(triangles.ravel(), len(self.points))
        # The two faces of a wall without thickness share their vertices, and must stay apart.
        here, there = np.repeat(parents, 3), parents[twins // 3]
        adjacent = (mesh.twins.reshape(-1, 3)[here] // 3 == there[:, None]).any(axis=1)
        twins[~adjacent & (here != there)] = WALL
        whole = NavMesh(
            self.points,
            self.heights,
            triangles,
            speeds=mesh.speeds[parents],
            enter_costs=mesh.enter_costs.of(parents),
            twins=twins,
            walkable=mesh.walkable[parents],
            in_play=mesh.in_play[parents],
        )
        return whole, order

    def ends(self, edges: Ints) -> tuple[Ints, Ints]:
        """The vertices at which some edges start, and those at which they end."""
        triangles, corner = np.divmod(edges, 3)
        return self.triangles[triangles, corner], self.triangles[triangles, (corner + 1) % 3]

    def label_along(self, edges: Ints) -> Callable[[Floats | float], Ints]:
        """A function that gives the label at a share of the way along each edge."""
        tails, heads = (self.points[vertices] for vertices in self.ends(edges))
        parents = self.parents[edges // 3]
        return lambda share: self.label_at(tails + share * (heads - tails), parents)

    def first_change(self, edges: Ints, halvings: int) -> tuple[Floats, Ints]:
        """Bisects for the share at which each edge leaves its tail's label, and the next label."""
        label_at, own = self.label_along(edges), self.labels[self.ends(edges)[0]]
        share = np.zeros(len(edges))
        for step in 0.5 ** np.arange(1, halvings + 1):
            share += step * (label_at(share + step) == own)
        return share, label_at(share + 0.5**halvings)

    def too_long(self, triangles: Ints, seeds: Places) -> Ints:
        """The edges of these triangles that must be halved."""
        edges = (3 * triangles[:, None] + np.arange(3)).ravel()
        tails, heads = self.ends(edges)
        length = np.abs(self.points[heads] - self.points[tails])
        length /= self.sizes[self.parents[edges // 3]]
        first, last = self.labels[tails], self.labels[heads]
        changes = np.repeat((first != last).reshape(-1, 3).sum(axis=1), 3)
        split = length > np.where(changes > 0, ON_A_BORDER, ANYWHERE)

        crowded = (changes == 3) | np.repeat(self._hides_seed(triangles, seeds), 3)
        split |= crowded & (length > np.repeat(length.reshape(-1, 3).max(axis=1), 3) / 2)
        # A thin region may cross an edge without touching either end.
        plain = np.flatnonzero(~split & (first == last))
        split[plain] = self.label_along(edges[plain])(0.5) != first[plain]
        mixed = np.flatnonzero(~split & (first != last))
        split[mixed] = self.first_change(edges[mixed], 6)[1] != last[mixed]
        edges = edges[split & (length > WHERE_BORDERS_MEET)]
        return edges[self._thickness(edges) > SLIVER * self.size]

    def _thickness(self, edges: Ints) -> Floats:
        """For each edge, the least height of the triangles beside it."""
        keys, which = np.unique(_keys(*self.ends(edges), len(self.points)), return_inverse=True)
        nearby, at = self._triangles_on(keys)
        corners = self.points[self.triangles[nearby]]
        sides = np.roll(corners, -1, axis=1) - corners
        heights = cross(sides[:, 0], sides[:, 1]) / np.abs(sides).max(axis=1)
        least = np.full(len(keys) + 1, np.inf)
        np.minimum.at(least, at.ravel(), np.repeat(heights, 3))
        return least[which]

    def _triangles_on(self, keys: Ints) -> tuple[Ints, Ints]:
        """The triangles on some edges, and the index in `keys` of each of their edges, or -1."""
        count = len(self.points)
        touched = np.zeros(count, dtype=np.int8)
        touched[keys // count] = touched[keys % count] = 1
        a, b, c = touched[self.triangles].T
        nearby = np.flatnonzero(a + b + c >= 2)
        wanted = _keys(self.triangles[nearby], np.roll(self.triangles[nearby], -1, axis=1), count)
        at = np.searchsorted(keys, wanted).clip(max=len(keys) - 1)
        at = np.where(keys[at] == wanted, at, -1)
        affected = (at >= 0).any(axis=1)
        return nearby[affected], at[affected]

    def _hides_seed(self, triangles: Ints, seeds: Places) -> Bools:
        """Which triangles hold a seed, but have a corner outside the seed's region."""
        order = np.argsort(seeds.triangles)
        first = starts(seeds.triangles, self.parents.max(initial=-1) + 1)
        which, seed = members(first, self.parents[triangles])
        seed, vertices = order[seed], self.triangles[triangles[which]]
        corners = self.points[vertices]
        edges = np.roll(corners, -1, axis=1) - corners
        depth = cross(edges, seeds.points[seed, None] - corners)
        holds = (depth >= -NEAR * self.eps * np.abs(edges)).all(axis=1)
        own = self.label_at(seeds.points, seeds.triangles)[seed, None]
        hides = np.zeros(len(triangles), dtype=np.bool_)
        hides[which[holds & (self.labels[vertices] != own).any(axis=1)]] = True
        return hides

    def split(self, edges: Ints, shares: Floats) -> Ints:
        """Splits each edge at a share of its length, and returns the new triangles."""
        count = len(self.points)
        tails, heads = self.ends(edges)
        keys, once = np.unique(_keys(tails, heads, count), return_index=True)
        old, at = self._triangles_on(keys)
        tails, heads, shares = tails[once], heads[once], shares[once]
        points = self.points[tails] + shares * (self.points[heads] - self.points[tails])
        heights = self.heights[tails] + shares * (self.heights[heads] - self.heights[tails])
        labels = self.label_at(points, self.parents[edges[once] // 3])
        self.points = np.concatenate([self.points, points])
        self.heights = np.concatenate([self.heights, heights])
        self.labels = np.concatenate([self.labels, labels])

        pieces, source = _pieces(self.points, self.triangles[old], np.where(at < 0, -1, count + at))
        self.triangles = np.concatenate([np.delete(self.triangles, old, axis=0), pieces])
        self.parents = np.concatenate([np.delete(self.parents, old), self.parents[old[source]]])
        return np.arange(len(self.parents) - len(pieces), len(self.parents))

    def split_at_borders(self) -> Ints:
        """Makes the borders edges, and returns the label of each triangle."""
        corner_labels = self.labels[self.triangles]
        edges = np.flatnonzero(corner_labels != np.roll(corner_labels, -1, axis=1))
        tails, heads = self.ends(edges)
        once = np.unique(_keys(tails, heads, len(self.points)), return_index=True)[1]
        edges, tails, heads = edges[once], tails[once], heads[once]
        shares = self.first_change(edges, 30)[0]
        # A border this near a vertex goes through it, rather than leave a sliver.
        margin = 1e-7 * self.size / np.abs(self.points[heads] - self.points[tails])
        margin = np.maximum(margin, 4 * self.eps / self._thickness(edges).clip(min=8 * self.eps))
        at_tail, at_head = shares < margin, 1 - shares < margin
        on_border = np.concatenate([tails[at_tail], heads[at_head]])
        count = len(self.points)
        inner = ~at_tail & ~at_head
        if inner.any():
            self.split(edges[inner], shares[inner])
        is_sure = np.arange(len(self.points)) < count
        is_sure[on_border] = False

        sure = is_sure[self.triangles]
        labels: Ints = self.labels[self.triangles[np.arange(len(sure)), sure.argmax(axis=1)]]
        unsure = np.flatnonzero(~sure.any(axis=1))
        middles = self.points[self.triangles[unsure]].mean(axis=1)
        labels[unsure] = self.label_at(middles, self.parents[unsure])
        return labels


def _keys(tails: Ints, heads: Ints, count: int) -> Ints:
    """A number for each edge, which is the same in both directions."""
    return np.asarray(np.minimum(tails, heads) * count + np.maximum(tails, heads))


def _pieces(points: Points, triangles: Ints, added: Ints) -> tuple[Ints, Ints]:
    """The parts of triangles that have a vertex added on some edges, and which each came from."""
    is_split = added >= 0
    splits = is_split.sum(axis=1)
    # Turn each triangle until its split edges come first.
    turn = (is_split & ~np.roll(is_split, 1, axis=1)).argmax(axis=1)
    order = (turn[:, None] + np.arange(3)) % 3
    a, b, c = np.take_along_axis(triangles, order, axis=1).T
    ab, bc, ca = np.take_along_axis(added, order, axis=1).T
    from_a = (splits == 2) & (np.abs(points[a] - points[bc]) < np.abs(points[c] - points[ab]))
    from_c = (splits == 2) & ~from_a
    cases = [
        ((splits == 1) | from_c, (a, ab, c)),
        (splits == 1, (ab, b, c)),
        (splits >= 2, (ab, b, bc)),
        (from_c, (ab, bc, c)),
        (from_a, (a, ab, bc)),
        (from_a, (a, bc, c)),
        (splits == 3, (a, ab, ca)),
        (splits == 3, (ab, bc, ca)),
        (splits == 3, (ca, bc, c)),
    ]
    return (
        np.concatenate([np.column_stack(piece)[applies] for applies, piece in cases]),
        np.concatenate([np.flatnonzero(applies) for applies, _ in cases]),
    )
