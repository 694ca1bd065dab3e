"""Finds the drops and jumps that shorten some walk, in rounds, with those at ledges first.

Each round is judged only against those before it, so no order among equals can favour one half of
a symmetric level.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Records, members, owners
from gamespace.cores import in_parallel
from gamespace.jumps.body import Body
from gamespace.jumps.collision import Obstacles
from gamespace.jumps.crossings import crossings
from gamespace.jumps.detours import Graph, chains, detours
from gamespace.jumps.ledges import ledges_of, main_links
from gamespace.jumps.moves import LEG, legs
from gamespace.jumps.stations import Layout, Role, lay_out
from gamespace.navmesh import NO_LINKS, Lattice, LinkKind, Links, NavMesh
from gamespace.navmesh.chokepoints import NO_LEDGES, Ledges
from gamespace.navmesh.mesh import surface_lengths
from gamespace.navmesh.paths import Vertices, corners, straight_walks
from gamespace.progress import announce

_BATCH = 512  # stations
# In spacings: the least that a link must save, and the least if it adds a station under a ledge.
_LEAST_SAVING, _LEAST_SAVING_UNDER = 0.05, 3.1
_LONGEST_WALK = 4.6  # in spacings, between two stations: just over a knight's move on the lattice


@dataclass(frozen=True, eq=False)
class Leaps:
    """One-way links by drops and jumps. Each is one leg, or several over beams and posts."""

    links: Links  # whose ends are all the stations
    moves: Ints  # the hardest `Move` in each link
    legs: Records  # of `moves.LEG`, link by link
    main: Ints  # the few links that stand for the rest; see `ledges.main_links`
    ledges: Ledges  # that those lead over
    perches: Floats  # the positions off the navmesh that the agent gets to


_NONE = np.empty(0, np.int64)
NO_LEAPS = Leaps(NO_LINKS, _NONE, np.empty(0, LEG), _NONE, NO_LEDGES, np.empty((0, 3)))


def find_leaps(
    mesh: NavMesh, inset: float, lattice: Lattice, solids: Floats, barriers: Floats, body: Body
) -> Leaps:
    """The drops and jumps on a navmesh that keeps `inset` from the edges of `solids`.

    `barriers` stop the body as solids do, but it cannot stand on them. Raises TooManyStations.
    """
    level = Obstacles.of(solids, barriers, body.radius)
    layout = lay_out(mesh, inset, lattice, level, solids, body)
    search, roles = _Search(mesh, layout, level, body), layout.stations.roles
    is_ledge, is_open, is_under = roles == Role.LEDGE, roles == Role.OPEN, roles == Role.UNDER
    search.add_shortcuts((is_ledge, is_ledge | is_open), (is_open, is_ledge))
    search.add_shortcuts((is_open, is_open))
    search.add_shortcuts((is_ledge, is_under), (is_under, is_ledge))
    first, chained, perches = search.over_perches()

    # Each kept leg is a link by itself, and each chain is one link. `first` is where each begins.
    first = np.append(np.arange(len(search.kept)), len(search.kept) + first)
    every = np.concatenate([search.kept, chained])
    links = Links(
        layout.stations.places,
        every["tail"][first[:-1]],
        every["head"][first[1:] - 1],
        np.bincount(owners(first), every["cost"]).astype(np.float64),
        np.full(len(first) - 1, LinkKind.LEAP.value),
    )
    moves = np.zeros(len(links), np.int64)
    np.maximum.at(moves, owners(first), every["move"])
    main = main_links(mesh, layout, body, links, moves, search.walks)
    ledges = ledges_of(mesh, inset, layout, level, body, links.only(main))
    return Leaps(links, moves, every, main, ledges, links.ends[perches].positions)


class _Search:
    """A floor's stations, the walks between them, and the legs that have been kept so far."""

    def __init__(self, mesh: NavMesh, layout: Layout, level: Obstacles, body: Body) -> None:
        self._mesh, self._layout, self._level, self._body = mesh, layout, level, body
        self.kept: Records = np.empty(0, LEG)

        # A walk between two stations may bend at corners, so those are vertices too.
        vertices = Vertices.free(layout.stations.places).then(corners(mesh))
        self._speeds = np.append(mesh.speeds, 1.0)[vertices.triangles]
        tails, heads = straight_walks(mesh, vertices, vertices, _LONGEST_WALK * layout.spacing)
        lengths = surface_lengths(mesh, vertices.places[tails], vertices.places[heads])
        self.walks = tails, heads, lengths / np.minimum(self._speeds[tails], self._speeds[heads])

    def add_shortcuts(self, *pairs: tuple[Bools, Bools]) -> None:
        """One round: keeps each leg that shortens the way between its two stations.

        Each pair is a mask of the stations to start from, and one of those to end at.
        """
        graph = self._graph(self.kept)

        def shortcuts(lines: Records) -> Records:
            tails, heads = lines["tail"], lines["head"]
            saving = self._least_saving(tails, heads)
            # A leg seldom costs more than its least plus one jump, so the search stops there.
            limits = lines["least"] + saving + self._body.lift / self._body.curvature
            most = detours(graph, tails, heads, limits + self._body.height) - saving
            is_promising = lines["least"] < most
            tried = self._legs(lines[is_promising])
            return tried[tried["cost"] < most[is_promising]]

        found = [self._from_crossings(*pair, shortcuts) for pair in pairs]
        self.kept = np.concatenate([self.kept, *found])

    def over_perches(self) -> tuple[Ints, Records, Ints]:
        """The chains of legs over perches that shorten a way.

        Returns where each chain begins, the legs, and all the perches that can be reached.
        """
        is_perch = self._layout.stations.roles == Role.PERCH
        is_under = self._layout.stations.roles == Role.UNDER
        onto = self._from_crossings(~is_perch & ~is_under, is_perch, self._legs)
        # Most perches are out of reach or inside solids, so legs are tried only from those reached.
        found, is_tried = [onto], ~is_perch
        while (is_new := np.isin(np.arange(len(is_perch)), found[-1]["head"]) & ~is_tried).any():
            found.append(self._from_crossings(is_new, ~is_under, self._legs))
            is_tried = is_tried | is_new
        every = np.concatenate([*found, self.kept])
        reached = np.flatnonzero(is_tried & is_perch)
        is_perch = np.pad(is_perch, (0, len(self._speeds) - len(is_perch)))
        first, edges = chains(self._graph(every), is_perch, np.unique(onto["tail"]))

        chained = every[edges]
        tails, heads = chained["tail"][first[:-1]], chained["head"][first[1:] - 1]
        limits = np.bincount(owners(first), chained["cost"]) + self._least_saving(tails, heads)
        useful = np.flatnonzero(limits < detours(self._graph(self.kept), tails, heads, limits))
        sizes = np.diff(first)[useful]
        return np.append(0, sizes.cumsum()), chained[members(first, useful)[1]], reached

    def _from_crossings(
        self, is_tail: Bools, is_head: Bools, work: Callable[[Records], Records]
    ) -> Records:
        """The legs that `work` makes of the crossings between some stations, a batch at a time."""

        def batch(first: int) -> Records:
            announce("Finding drops and jumps")
            some = tails[first : first + _BATCH]
            found = work(crossings(self._mesh, self._layout, self._body, some, is_head))
            return found[found["cost"] < np.inf]

        tails = np.flatnonzero(is_tail & is_head.any())
        return np.concatenate([np.empty(0, LEG), *in_parallel(batch, range(0, len(tails), _BATCH))])

    def _legs(self, lines: Records) -> Records:
        return legs(self._level, self._layout, self._speeds, self._body, lines)

    def _least_saving(self, tails: Ints, heads: Ints) -> Floats:
        """By how much a leg between each pair of stations must shorten the way, in map units."""
        is_under = self._layout.stations.roles == Role.UNDER
        shares = np.where(is_under[tails] | is_under[heads], _LEAST_SAVING_UNDER, _LEAST_SAVING)
        return shares * self._layout.spacing

    def _graph(self, some: Records) -> Graph:
        """The graph of some legs, which keep their numbers, and of the walks."""
        return Graph.of(len(self._speeds), (some["tail"], some["head"], some["cost"]), self.walks)
