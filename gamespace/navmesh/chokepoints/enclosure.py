"""The narrowest set of passages that cuts a base off: a minimum cut among rooms.

The base is the floor within a walk of some radius: its circle. A cut is made of passages. Where it
has no choice, it takes arcs of the circle and the parts of passages outside it. An arc's length is
measured by the area of a band of patches along it.
"""

from collections.abc import Callable, Hashable, Sequence
from copy import copy
from dataclasses import dataclass
from typing import Any

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, components
from gamespace.cache import key_of
from gamespace.navmesh.chokepoints.ledges import NO_LEDGES, Ledges
from gamespace.navmesh.chokepoints.max_flow import minimum_cut
from gamespace.navmesh.chokepoints.passages import PassageFinder, Passages
from gamespace.navmesh.chokepoints.ranking import widened
from gamespace.navmesh.chokepoints.rooms import Rooms, uncrossed
from gamespace.navmesh.mesh.lattice import Lattice
from gamespace.navmesh.mesh.navmesh import NavMesh
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.mesh.tracing import places_at, trace
from gamespace.navmesh.mesh.walls import wall_points
from gamespace.navmesh.paths.distance_field import DistanceField
from gamespace.navmesh.paths.links import NO_LINKS, LinkKind, Links
from gamespace.navmesh.paths.patches import Patches

_PROBES = 17  # along each passage
_UNCUTTABLE = 2**29
# Arcs are measured on patches, to a few percent. A near tie goes to the cut between walls.
_ARC_HANDICAP = 1.05


@dataclass(frozen=True)
class Cordon:
    """A closed line round a base, made of passages, ledges and arcs. Lengths are in map units."""

    passages: Floats  # for each passage that it uses, two positions
    widths: Floats  # of those, or of their parts outside the circle
    arc: float  # the length of circle that it follows; inf if a link gets past any cut
    is_wall_to_wall: bool
    links_out: int  # the placed links that leave it, or 1 if a hop is the only way out
    stretches: Callable[[], Floats]  # gives the lengths of its separate parts, arcs included
    area: float = 0.0  # of the floor that it shuts in, with the circle
    ledges: Sequence[tuple[Floats, float]] = ()  # each that leads out: its positions and width

    @property
    def width(self) -> float:
        """The total length of the line: how much there is to guard."""
        return float(self.widths.sum() + self.arc + sum(width for _, width in self.ledges))


def passage_finder(mesh: NavMesh, lattice: Lattice, patches: Patches) -> PassageFinder:
    """Finds the passages that an enclosure chooses from, those across plain corridors too."""
    mesh = mesh.without_scenery
    return PassageFinder(mesh, mesh.diagonal / 1.2, wall_points(mesh, lattice, patches.spacing))


class Enclosure:
    """The rooms round one team's bases, among which `cordon` finds the cheapest cut."""

    def __init__(
        self,
        finder: PassageFinder,
        patches: Patches,
        inset: float,
        homes: Places,
        field: DistanceField,
        may_cut: Callable[[Places], Bools],
        outside: Bools,
    ) -> None:
        """`field` leads from `homes`, which are to be cut off from the patches marked `outside`.

        A cut uses only floor that `may_cut` allows. The finder's mesh ends `inset` short of each
        wall.
        """
        mesh, self._inset, self._field = finder.mesh, inset, field
        self.least_radius = 1.5 * patches.spacing  # half the band's width
        self._size, self._spacing = mesh.diagonal, patches.spacing
        spans = finder.starting(may_cut)
        spans, probes = _probed(mesh, spans[may_cut(spans.ends)])
        walks = field.lengths(probes).reshape(-1, _PROBES)
        usable = may_cut(probes).reshape(-1, _PROBES).all(axis=1) & np.isfinite(walks).all(axis=1)
        spans, walks = spans[usable], walks[usable]
        # Of two passages that cross, the one that lies across the way out is the better barrier.
        chosen = uncrossed(mesh, spans, spans.widths + np.abs(walks[:, 0] - walks[:, -1]))
        self._passages, self._passage_walks = spans[chosen], walks[chosen]
        self._nearest, self._farthest = (
            self._passage_walks.min(axis=1),
            self._passage_walks.max(axis=1),
        )

        on_floor = mesh.walkable[patches.places.triangles]
        self._parts = parts = Rooms(mesh, self._passages)
        self._sides, self._count = parts.sides, parts.count
        self._rooms = parts.of(patches.places[on_floor])
        self._home_rooms = parts.of(homes[homes.found])
        self._patch_areas = patches.areas[on_floor]
        self._walks = field.over(patches)[on_floor]
        # A band of walks a little longer is wider by this much on quick terrain.
        self._areas = patches.areas[on_floor] / mesh.speeds[patches.places.triangles[on_floor]]
        self._farthest_outside = np.full(self._count, -np.inf)
        is_outside = outside[on_floor]
        np.maximum.at(self._farthest_outside, self._rooms[is_outside], self._walks[is_outside])
        self.walk_out = float(self._walks[is_outside].min(initial=np.inf))
        self._links, self._link_rooms, self._link_walks = NO_LINKS, self._rooms[:0], np.empty(0)
        self._ledges, self._ledge_rooms, self._ledge_walks = NO_LEDGES, self._rooms[:0], np.empty(0)
        self._inner_sides: dict[Hashable, Bools | None] = {}

    def with_links(self, links: Links, ledges: Ledges = NO_LEDGES) -> "Enclosure":
        """The same enclosure for a team with these links and ledges. The two share their cuts."""
        other = copy(self)
        other._links = links = links.usable()
        other._link_rooms = self._parts.of(links.ends)
        other._link_walks = self._field.lengths(links.ends)
        other._ledges, other._ledge_rooms = ledges, self._parts.of(ledges.links.ends)
        other._ledge_walks = self._field.lengths(ledges.links.ends)
        return other

    def cordon(
        self,
        radius: float,
        price: Callable[[Floats], Floats] = lambda widths: widths,
        *,
        stop_links: bool = False,
        handicap: float = _ARC_HANDICAP,
    ) -> Cordon:
        """The cheapest cut beyond `radius`. With a radius of 0 it is made of passages alone.

        `price` rounds up the widths of whole passages; the rest costs `handicap` times its length.
        """
        radius = radius and max(radius, self.least_radius)
        is_whole, arcs = self._shares_beyond(radius) > 1 - 1e-9, self._arcs(radius)
        # A passage in the band is paid for in full, or it would shut in half of an arc for nothing.
        widths = self._widths(self._shares_beyond(max(radius - self.least_radius, 0)), is_whole)
        prices = np.where(is_whole, price(widths), widths * handicap)
        # Of equally dear cuts, the narrowest, and then the one with fewer passages.
        prices += 1e-3 * widths * is_whole + 1e-6 * self._size * (widths > 0)
        link_rooms = np.where(self._link_walks <= radius, self._count, self._link_rooms)
        links = link_rooms[self._links.tails], link_rooms[self._links.heads]
        ledge_rooms = np.where(self._ledge_walks <= radius, self._count, self._ledge_rooms)
        over = ledge_rooms[self._ledges.links.tails], ledge_rooms[self._ledges.links.heads]
        is_inside = self._inside(
            radius,
            prices,
            arcs * handicap,
            (*over, self._ledges.shares),
            links if stop_links else (),
        )
        if is_inside is None:
            endless = np.array([np.inf]).copy
            return Cordon(np.empty((0, 2, 3)), np.empty(0), np.inf, False, 0, endless)
        cut = (is_inside[self._sides[:, 0]] != is_inside[self._sides[:, 1]]) & (widths > 0)
        # The band reaches a little past a passage that is just outside the circle.
        crossed = np.zeros(self._count, dtype=np.bool_)
        crossed[self._rooms[self._walks <= radius]] = True
        crossed[self._sides[~is_whole]] = True
        is_clear = is_whole[cut].all() and not (crossed & ~is_inside[: self._count]).any()
        ends = np.stack([self._passages.starts.positions, self._passages.ends.positions], axis=1)[
            cut
        ]
        arcs *= ~is_inside[: self._count] & (not is_clear)
        if not is_whole[cut].all():
            # With the arcs, it measures the mean of the cuts beyond the circles across the band.
            band = self._spacing if radius else 0.0
            radii = radius + band * np.array([-0.75, -0.25, 0.25, 0.75])
            shares = np.mean([self._shares_beyond(one) for one in radii], axis=0)
            widths = self._widths(np.where(is_whole, 1, shares), is_whole)
        leaves = is_inside[links[0]] & ~is_inside[links[1]]
        placed = int((leaves & (self._links.kinds == LinkKind.PLACED)).sum())
        leaving = np.unique(self._ledges.pieces[is_inside[over[0]] & ~is_inside[over[1]]])
        ledges, ledge_widths = self._ledges.runs(leaving)

        is_shut_in = (is_inside[self._rooms] & np.isfinite(self._walks)) | (self._walks <= radius)

        def stretches() -> Floats:
            runs = self._runs(radius, is_inside, arcs, cut & ~is_whole, widths)
            return np.concatenate([widths[cut & is_whole], runs, ledge_widths])

        return Cordon(
            widened(ends, self._inset),
            widths[cut],
            float(arcs.sum()),
            bool(is_clear),
            placed or int(leaves.any() and not cut.any() and not ledges),
            stretches,
            float(self._patch_areas[is_shut_in].sum()),
            list(zip(ledges, ledge_widths.tolist(), strict=True)),
        )

    def _inside(
        self,
        radius: float,
        passages: Floats,
        arcs: Floats,
        ledges: tuple[Ints, Ints, Floats],
        links: tuple[Ints, ...],
    ) -> Bools | None:
        """The rooms within the outermost cheapest cut, given the price of each passage and arc.

        The circle is one more room, after the others. `ledges` lead from room to room at a price.
        No cut may cross the `links`, so there may be none.
        """
        key = key_of((radius, passages, arcs, ledges, links))
        if key in self._inner_sides:
            return self._inner_sides[key]
        inner, outer = self._count, self._count + 1
        scale = (
            _UNCUTTABLE
            / 8
            / max(arcs.sum() + ledges[2].sum() + self._size, passages.max(initial=0))
        )
        groups: list[tuple[Any, ...]] = [
            (self._sides[:, 0], self._sides[:, 1], passages * scale),
            (self._sides[:, 1], self._sides[:, 0], passages * scale),
            (inner, np.arange(self._count), arcs * scale),
            (ledges[0], ledges[1], ledges[2] * scale),
            *([] if radius else [(inner, self._home_rooms, _UNCUTTABLE)]),
            (np.flatnonzero(self._farthest_outside > radius), outer, _UNCUTTABLE),
            *([(*links, _UNCUTTABLE)] if links else []),
        ]
        return self._inner_sides.setdefault(key, _inner_side(groups, outer + 1, inner, outer))

    def _shares_beyond(self, radius: float) -> Floats:
        """How much of each passage is beyond a radius."""
        edge = radius * (1 + 1e-9)
        shares: Floats = (self._nearest > edge).astype(np.float64)
        across = np.flatnonzero((self._nearest <= edge) & (self._farthest > edge))
        walks = self._passage_walks[across]
        near, far = np.minimum(walks[:, :-1], walks[:, 1:]), np.maximum(walks[:, :-1], walks[:, 1:])
        steps = (far - near).clip(min=1e-12 * radius + 1e-100)
        shares[across] = ((far - edge) / steps).clip(0, 1).mean(axis=1)
        return shares

    def _widths(self, shares: Floats, is_whole: Bools) -> Floats:
        """The length of a share of each passage, with the inset added where it meets a wall."""
        insets = self._inset * (1 + is_whole) * (shares > 0)
        return np.asarray(self._passages.widths * shares + insets)

    def _arcs(self, radius: float) -> Any:
        """The length of the circle in each room."""
        half_width = self.least_radius if radius else 0.0
        band = np.flatnonzero(np.abs(self._walks - radius) < half_width)
        # Each rim fades over one row of patches, so two rows count wherever the rows happen to lie.
        depths = (self.least_radius - np.abs(self._walks[band] - radius)) / self._spacing
        areas = np.bincount(self._rooms[band], self._areas[band] * depths.clip(max=1), self._count)
        return areas / (2 * self._spacing)

    def _runs(
        self, radius: float, is_inside: Bools, arcs: Any, partial: Bools, widths: Floats
    ) -> Floats:
        """The lengths of unbroken runs of arcs, and of the `partial` passages that meet them."""
        meets_circle = self._nearest < radius + self.least_radius
        meets_circle &= self._farthest > radius - self.least_radius
        joins = self._sides[meets_circle & ~is_inside[self._sides].any(axis=1)]
        run = components(self._count, joins[:, 0], joins[:, 1])
        beyond = self._sides[partial][~is_inside[self._sides[partial]]]
        lengths = np.bincount(np.append(run, run[beyond]), np.append(arcs, widths[partial]))
        return np.asarray(lengths[lengths > 0])


def _probed(mesh: NavMesh, spans: Passages) -> tuple[Passages, Places]:
    """The passages that can be walked along, and places spread evenly on each."""
    pieces = trace(mesh, spans.starts, spans.ends)
    clear = np.flatnonzero(pieces.clear)
    passage = np.repeat(clear, _PROBES)
    shares = np.tile(np.linspace(1e-6, 1 - 1e-6, _PROBES), len(clear))
    return spans[clear], places_at(mesh, spans.starts, spans.ends, pieces, passage, shares)


def _inner_side(groups: list[tuple[Any, ...]], count: int, inner: int, outer: int) -> Bools | None:
    """The nodes on `inner`'s side of the minimum cut, or None if every cut is uncuttable.

    Each group of arcs is their tails, heads and capacities, which broadcast against each other.
    """
    tails, heads, capacities = np.concatenate(
        [np.array(np.broadcast_arrays(*group), dtype=np.float64) for group in groups], axis=1
    )
    arcs = np.array([tails, heads, capacities.round()], np.int64)
    arcs = arcs[:, (arcs[0] != arcs[1]) & (arcs[2] > 0)]
    flow, is_inside = minimum_cut(count, arcs[0], arcs[1], arcs[2], inner, outer)
    return is_inside if flow < _UNCUTTABLE else None
