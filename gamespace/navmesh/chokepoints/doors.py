"""The narrowest passages round a base, as more and more of them are ruled out.

Each passage has a limit: the strictness up to which it may be used. A minimum cut stays the minimum
until the first of its own passages is ruled out. So a few cuts cover every strictness exactly.
"""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints
from gamespace.navmesh.chokepoints.max_flow import Arcs, cheapest_cut


class Shelter(NamedTuple):
    """The narrowest cut round a base, over one stretch of strictness."""

    until: float  # the strictness at which the next takes over
    width: float  # in map units; inf if no passages cut the base off
    area: float  # of the floor that it shuts in
    rooms: Bools | None  # which rooms that floor is made of


class _Cut(NamedTuple):
    """The minimum cut among the passages that are `allowed`."""

    allowed: Bools
    passages: Ints
    width: float
    area: float
    rooms: Bools | None


class Doors:
    """Finds cuts between some rooms and others that are made of whole passages and ledges.

    Room 0 opens on room 1 by a door of 2, and that on the outside by one of 5:

    >>> passages = Arcs.of(np.array([0, 1]), np.array([1, 2]), np.array([2.0, 5.0]))
    >>> no_ledges = Arcs.of(np.empty(0, int), 0, 0.0)
    >>> areas = np.array([10.0, 30.0, 99.0])
    >>> doors = Doors(passages, no_ledges, np.array([0]), np.array([2]), areas, size=20)
    >>> [shelter[:3] for shelter in doors.shelters(limits=np.array([-0.5, 0.25]))]
    [(-0.5, 2.0, 10.0), (0.25, 5.0, 40.0), (1.0, inf, 0.0)]
    """

    def __init__(
        self, passages: Arcs, ledges: Arcs, homes: Ints, outside: Ints, areas: Floats, size: float
    ) -> None:
        """Passages lead both ways, and ledges one. `size` is the floor's diagonal."""
        self._passages, self._ledges, self._areas = passages, ledges, areas
        self._source, self._sink = len(areas), len(areas) + 1
        self._ends = Arcs.of(self._source, homes, np.inf), Arcs.of(outside, self._sink, np.inf)
        self._widest = 8 * (size + float(ledges.prices.sum()))
        self._cuts: list[_Cut] = []

    def shelters(self, limits: Floats) -> list[Shelter]:
        """The narrowest cuts in turn, as the strictness goes from -1 to 1."""
        found, strictness = [], -1.0
        while strictness < 1:
            cut = self._narrowest(limits > strictness)
            strictness = float(limits[cut.passages].min(initial=1))
            found.append(Shelter(strictness, cut.width, cut.area, cut.rooms))
        return found

    def _narrowest(self, allowed: Bools) -> _Cut:
        for cut in reversed(self._cuts):
            if allowed[cut.passages].all() and (cut.allowed >= allowed).all():
                return cut
        onward = self._passages._replace(prices=np.where(allowed, self._passages.prices, np.inf))
        back = onward._replace(tails=onward.heads, heads=onward.tails)
        arcs = [onward, back, self._ledges, *self._ends]
        rooms = cheapest_cut(arcs, self._source, self._sink, self._widest)
        if rooms is None:
            cut = _Cut(allowed, onward.tails[:0], np.inf, 0.0, None)
        else:
            passages = np.flatnonzero(rooms[onward.tails] != rooms[onward.heads])
            width = sum(float(one.prices[one.leaving(rooms)].sum()) for one in arcs)
            cut = _Cut(allowed, passages, width, float(self._areas @ rooms[: self._source]), rooms)
        self._cuts.append(cut)
        return cut
