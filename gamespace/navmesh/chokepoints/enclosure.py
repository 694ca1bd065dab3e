"""The shortest line that cuts a base off: a minimum cut among rooms.

The base is the floor within a walk of some radius: its circle. A cut is made of passages. Where it
has no choice, it takes arcs of the circle and the parts of passages outside it. An arc's length is
measured by the area of a band of patches along it.
"""

from collections.abc import Callable, Hashable
from copy import copy
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, components
from gamespace.cache import key_of
from gamespace.navmesh.chokepoints.barriers import PROBES, Barriers
from gamespace.navmesh.chokepoints.cordon import Cordon
from gamespace.navmesh.chokepoints.doors import Doors, Shelter
from gamespace.navmesh.chokepoints.ledges import NO_LEDGES, Ledges
from gamespace.navmesh.chokepoints.max_flow import Arcs, cheapest_cut
from gamespace.navmesh.chokepoints.ranking import widened
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.paths.distance_field import DistanceField
from gamespace.navmesh.paths.links import NO_LINKS, LinkKind, Links

# Arcs are measured on patches, to a few percent. A near tie goes to the cut between walls.
_ARC_HANDICAP = 1.05


class _Prices(NamedTuple):
    """What it costs to cut each way from room to room. The circle is one more room."""

    rightwards: Arcs  # through each passage
    leftwards: Arcs
    out_of_circle: Arcs  # into each room
    over_ledges: Arcs


class Enclosure:
    """The rooms round one team's bases, among which the cheapest cut is found."""

    def __init__(
        self,
        barriers: Barriers,
        inset: float,
        homes: Places,
        field: DistanceField,
        grade: Callable[[Places], Floats],
        doorway: float,
        outside: Bools,
    ) -> None:
        """`field` leads from `homes`, which are to be cut off from the patches marked `outside`.

        A passage may be used if its `grade` is above 0 all along it, and if it is more than a walk
        of `doorway` from every home. The barriers' mesh ends `inset` short of each wall.
        """
        mesh, patches, every = barriers.mesh, barriers.patches, barriers.passages
        self._barriers, self._inset, self._field = barriers, inset, field
        self._size, self._spacing = mesh.diagonal, patches.spacing
        self._least_radius = 1.5 * patches.spacing  # half the band's width

        chosen = np.flatnonzero(np.minimum(grade(every.starts), grade(every.ends)) > -1)
        probes = barriers.probes(chosen)
        grades = grade(probes).reshape(-1, PROBES).min(axis=1)
        self._passage_walks = field.lengths(probes).reshape(-1, PROBES)[grades > -1]
        chosen, self._grades = chosen[grades > -1], grades[grades > -1]
        self._passages = every[chosen]
        self._nearest = self._passage_walks.min(axis=1)
        self._farthest = self._passage_walks.max(axis=1)
        self._between_probes = self._passages.widths / (PROBES - 1)
        self._clearances, self._doorway = self._nearest - self._between_probes / 2, doorway

        # Rooms are as one if no cut may come between them.
        sides = barriers.rooms.sides
        self._merged = components(barriers.rooms.count, *np.delete(sides, chosen, axis=0).T)
        self._sides, self._count = self._merged[sides[chosen]], int(self._merged.max()) + 1
        self._home_rooms = self._rooms_of(homes[homes.found])

        on_floor = barriers.is_patch_on_floor
        self._rooms, self._walks = self._merged[barriers.patch_rooms], field.over(patches)[on_floor]
        self._areas = patches.areas[on_floor] * np.isfinite(self._walks)
        # A band is wider on quick terrain, and an arc ends short of the walls as a passage does.
        speeds = mesh.speeds[patches.places.triangles[on_floor]]
        self._band_areas = self._areas / speeds * (1 + 2 * inset / barriers.patch_breadths)
        is_outside = outside[on_floor]
        self._farthest_outside = np.full(self._count, -np.inf)
        np.maximum.at(self._farthest_outside, self._rooms[is_outside], self._walks[is_outside])
        self.walk_out = float(self._walks[is_outside].min(initial=np.inf))

        self._links, self._link_rooms, self._link_walks = NO_LINKS, self._rooms[:0], np.empty(0)
        self._ledges, self._ledge_rooms, self._ledge_walks = NO_LEDGES, self._rooms[:0], np.empty(0)
        self._inner_sides: dict[Hashable, Bools | None] = {}
        self._doors: dict[Hashable, Doors] = {}

    def with_links(self, links: Links, ledges: Ledges = NO_LEDGES) -> "Enclosure":
        """The same enclosure for a team with these links and ledges. The two share their cuts."""
        other = copy(self)
        other._links = links = links.usable()
        other._link_rooms = self._rooms_of(links.ends)
        other._link_walks = self._field.lengths(links.ends)
        other._ledges, other._ledge_rooms = ledges, self._rooms_of(ledges.links.ends)
        other._ledge_walks = self._field.lengths(ledges.links.ends)
        return other

    def shelters(self, radius: float) -> list[Shelter]:
        """The narrowest cuts of passages alone beyond `radius`, as strictness goes from -1 to 1.

        At a strictness of 1, a passage must lie beyond the radius and two doorways, and have a
        grade of 1. Each unit less lets it be one doorway nearer, and one grade worse.
        """
        past_radius = self._clearances - max(radius, 2 * self._doorway)
        ledges = self._ledge_arcs(0)
        if (key := key_of(ledges)) not in self._doors:
            widths = self._widths(np.ones(len(self._grades)))
            self._doors[key] = Doors(
                Arcs(self._sides[:, 0], self._sides[:, 1], widths, self._tie_breaks(widths)),
                ledges,
                self._home_rooms,
                np.flatnonzero(self._farthest_outside > 0),
                np.bincount(self._rooms, self._areas, self._count).astype(np.float64),
                self._size,
            )
        return self._doors[key].shelters(np.minimum(1 + past_radius / self._doorway, self._grades))

    def cordon(
        self,
        radius: float,
        price: Callable[[Floats], Floats] | None = None,
        *,
        shun: float = 1.0,
        stop_links: bool = False,
    ) -> Cordon:
        """The cheapest cut beyond `radius`. With a radius of 0 it is made of passages alone.

        `price` rounds up the widths of whole passages; the rest costs `shun` times as much.
        """
        radius = radius and max(radius, self._least_radius)  # a smaller one cannot be measured
        prices = self._prices(radius, shun, price)
        is_inside = self._inside(radius, prices, *([self._link_arcs(radius)] if stop_links else []))
        if is_inside is None:
            endless = np.array([np.inf]).copy
            return Cordon(np.empty((0, 2, 3)), np.empty(0), np.inf, False, 0, endless)
        return self._cordon(is_inside, radius, shun, prices)

    def cordon_round(self, rooms: Bools) -> Cordon:
        """The passages and ledges that lead out of a shelter's rooms."""
        return self._cordon(rooms, 0, 1, self._prices(0, 1))

    def _cordon(self, is_inside: Bools, radius: float, shun: float, prices: _Prices) -> Cordon:
        is_whole, is_left_out = self._nearest > radius, ~is_inside[: self._count]
        cut = is_inside[self._sides[:, 0]] != is_inside[self._sides[:, 1]]
        cut &= prices.rightwards.prices > 0
        # The band reaches a little past a passage that is just outside the circle.
        crossed = np.append(self._rooms[self._walks <= radius], self._sides[~is_whole])
        is_clear = is_whole[cut].all() and not is_left_out[crossed].any()
        arcs = prices.out_of_circle.prices / (shun * _ARC_HANDICAP) * is_left_out * (not is_clear)
        # As the arcs are, the passages are measured on average across the band.
        shares = self._shares_beyond(radius + self._spacing, 2 * self._spacing)
        widths = self._widths(np.where(is_whole, 1, shares))
        cut &= widths > 0

        leaves = self._link_arcs(radius).leaving(is_inside)
        placed = int((leaves & (self._links.kinds == LinkKind.PLACED)).sum())
        pieces = self._ledges.pieces[prices.over_ledges.leaving(is_inside)]
        ledges, ledge_widths = self._ledges.runs(np.unique(pieces))

        def stretches() -> Floats:
            runs = self._runs(radius, is_inside, arcs, cut & ~is_whole, widths)
            return np.concatenate([widths[cut & is_whole], runs, ledge_widths])

        return Cordon(
            widened(self._passages[cut].lines, self._inset),
            widths[cut],
            float(arcs.sum()),
            bool(is_clear),
            placed or int(leaves.any() and not cut.any() and not ledges),
            stretches,
            list(zip(ledges, ledge_widths.tolist(), strict=True)),
        )

    def _rooms_of(self, places: Places) -> Ints:
        return np.asarray(self._merged[self._barriers.rooms.of(places)])

    def _link_arcs(self, radius: float) -> Arcs:
        rooms = np.where(self._link_walks <= radius, self._count, self._link_rooms)
        return Arcs.of(rooms[self._links.tails], rooms[self._links.heads], np.inf)

    def _ledge_arcs(self, radius: float) -> Arcs:
        rooms = np.where(self._ledge_walks <= radius, self._count, self._ledge_rooms)
        drops = self._ledges.links
        return Arcs.of(rooms[drops.tails], rooms[drops.heads], self._ledges.shares)

    def _tie_breaks(self, widths: Floats) -> Floats:
        """Of equally dear cuts the narrowest wins, and then the one with fewer passages."""
        return np.asarray(1e-3 * widths + 1e-6 * self._size * (widths > 0))

    def _prices(
        self, radius: float, shun: float, price: Callable[[Floats], Floats] | None = None
    ) -> _Prices:
        # A passage in the band is paid for too, or it would shut in half of an arc for nothing.
        band, handicap = 2 * self._least_radius, shun * _ARC_HANDICAP
        widths = self._widths(self._shares_beyond(radius, band))
        prices = widths * np.interp(self._nearest, [radius - band / 2, radius], [handicap, 1])
        if price:
            prices = np.where(self._nearest > radius, price(widths), prices)
        is_barred = (self._grades <= 0) | ((self._clearances <= self._doorway) & (not radius))
        prices[is_barred & (prices > 0)] = np.inf
        ties, (left, right) = self._tie_breaks(widths), self._sides.T
        return _Prices(
            Arcs(left, right, prices, ties),
            Arcs(right, left, prices, ties),
            Arcs.of(self._count, np.arange(self._count), handicap * self._arcs(radius)),
            self._ledge_arcs(radius),
        )

    def _inside(self, radius: float, prices: _Prices, *more: Arcs) -> Bools | None:
        """The rooms within the outermost cheapest cut, or None if there is no cut."""
        every = [*prices, *more]
        key = key_of((radius, every))
        if key not in self._inner_sides:
            circle, beyond = self._count, self._count + 1
            fixed = [Arcs.of(np.flatnonzero(self._farthest_outside > radius), beyond, np.inf)]
            fixed += [] if radius else [Arcs.of(circle, self._home_rooms, np.inf)]
            # No cut need cost more than the circle, the ledges and a line across the floor.
            others = prices.out_of_circle, prices.over_ledges, *more
            enough = sum(one.prices[np.isfinite(one.prices)].sum() for one in others) + self._size
            self._inner_sides[key] = cheapest_cut([*every, *fixed], circle, beyond, 8 * enough)
        return self._inner_sides[key]

    def _shares_beyond(self, radius: float, blur: float) -> Floats:
        """How much of each passage is beyond a radius, or in part, within `blur` short of it."""
        shares: Floats = (self._nearest >= radius).astype(np.float64)
        blurs = np.maximum(blur, self._between_probes)
        across = (self._nearest < radius) & (self._farthest > radius - blurs)
        parts = 1 + (self._passage_walks[across] - radius) / blurs[across, None]
        shares[across] = np.trapezoid(parts.clip(0, 1), dx=1 / (PROBES - 1))
        return shares

    def _widths(self, shares: Floats) -> Floats:
        """The length of a share of each passage, from wall to wall."""
        return np.asarray((self._passages.widths + 2 * self._inset) * shares)

    def _arcs(self, radius: float) -> Floats:
        """The length of the circle in each room."""
        half_width = self._least_radius if radius else 0.0
        band = np.flatnonzero(np.abs(self._walks - radius) < half_width)
        # Each rim fades over one row of patches, so two rows count wherever the rows happen to lie.
        depths = ((half_width - np.abs(self._walks[band] - radius)) / self._spacing).clip(max=1)
        areas = self._band_areas[band] * depths
        return np.bincount(self._rooms[band], areas, self._count) / (2 * self._spacing)

    def _runs(
        self, radius: float, is_inside: Bools, arcs: Floats, partial: Bools, widths: Floats
    ) -> Floats:
        """The lengths of unbroken runs of arcs, and of the `partial` passages that meet them."""
        meets_circle = self._nearest < radius + self._least_radius
        meets_circle &= self._farthest > radius - self._least_radius
        joins = self._sides[meets_circle & ~is_inside[self._sides].any(axis=1)]
        run = components(self._count, joins[:, 0], joins[:, 1])
        beyond = self._sides[partial][~is_inside[self._sides[partial]]]
        lengths = np.bincount(np.append(run, run[beyond]), np.append(arcs, widths[partial]))
        return np.asarray(lengths[lengths > 0])
