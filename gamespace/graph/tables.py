"""Via-route tables, and the adapted A* that searches over them.

A cell's ports are its node, its crossing points and the ends of links in it. Its table holds the
exact walk within the cell between each two ports. One route for each (from, via, to), as in the
thesis, would give pieces that do not meet; ports make every sum a continuous walk.

Walls that can be hopped have thousands of ports, so most of those get a column but no row.
"""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, smallest_of_each
from gamespace.graph.crossings import crossings_of, even_crossings
from gamespace.navmesh import LinkKind, Links, NavMesh, Pathfinder, Places, Walk
from gamespace.navmesh.paths import NO_EDGES, Edges, Graph, Tree, link_edges, search
from gamespace.progress import announce

_RELAY_SPACING = 1 / 40  # of the floor's diagonal: between the hops whose ends get a row
_OFF_FLOOR = -2  # the cell of a port that is in no triangle


@dataclass(frozen=True)
class ViaTable:
    """The walks across one cell. `rows` and `ports` index `Tables.ports`."""

    rows: Ints
    ports: Ints
    lengths: Floats  # between the port of each row and each port, within the cell


@dataclass(frozen=True)
class Way:
    """What A* finds: ports in order."""

    ports: Ints
    linked: list[bool]  # for each step: over a border or link, rather than across a cell
    length: float


class Tables:
    """The via-route table of every cell, joined into one graph of ports."""

    def __init__(
        self,
        mesh: NavMesh,
        labels: Ints,
        centres: Places,
        links: Links,
        hops: int,
        exact: Sequence[Walk],
    ) -> None:
        """`mesh` is cut along the cells' borders, `labels` are its cells, and all places are on it.

        Each of the `exact` walks adds ports where it crosses a border, so routes can follow it.
        """
        announce("Filling the via-route tables")
        crossings = [even_crossings(mesh, labels), crossings_of(mesh, labels, exact)]
        self._exits, exits = link_edges(Links.join([*crossings, links.usable()]), 0)
        self.ports = Places.join([self._exits.ends, centres])
        self.cells = np.append(labels, _OFF_FLOOR)[self.ports.triangles]
        self._first_centre = len(self._exits.ends)
        self._within = Pathfinder(mesh.apart(labels))
        self._top_speed = float(mesh.speeds.max(initial=1.0))

        has_row = self._has_row(hops, exact)
        self.of_cell = {
            cell: self._table(np.flatnonzero(self.cells == cell), has_row)
            for cell in np.unique(self.cells[self.ports.found]).tolist()
        }
        self._graph = Graph(
            points=self.ports.points,
            inward=np.zeros(len(self.ports), np.complex128),
            corner_count=0,
            walks=(self._edges(has_row), NO_EDGES),
            links=exits,
            is_hop=self._exits.kinds == LinkKind.HOP,
            hops=hops,
            eps=mesh.topology.eps,
            is_fanned=np.empty(0, np.bool_),
        )
        # A teleport beats the straight line, so the estimate must allow for using one.
        starts, ends = (self.ports.points[end] for end in (self._exits.tails, self._exits.heads))
        straight = np.abs(ends - starts) / self._top_speed
        is_teleport = self._exits.lengths < straight - 1e-9 * mesh.diagonal
        self._teleport_ends = ends[is_teleport]
        self._to_teleport = np.full(len(self.ports), np.inf)
        for start in np.unique(starts[is_teleport]):
            self._to_teleport = np.minimum(self._to_teleport, np.abs(self.ports.points - start))

    def _has_row(self, hops: int, exact: Sequence[Walk]) -> Bools:
        """Which ports get a row: all but the ends of hops, and some of those if hops can chain."""
        all_hops = self._exits.only(self._exits.kinds == LinkKind.HOP)
        has_row = np.ones(len(self.ports), np.bool_)
        has_row[all_hops.tails] = False
        if hops > 1:
            mesh, tails, heads = self._within.mesh, all_hops.tails, all_hops.heads
            # The shortest hop in each square, for each two stretches of floor that hops join.
            middles = (self.ports.points[tails] + self.ports.points[heads]) / 2
            squares = middles / (_RELAY_SPACING * mesh.diagonal)
            floors = np.sort(mesh.islands[self.ports.triangles[np.c_[tails, heads]]])
            keys = np.c_[floors, np.floor(squares.real), np.floor(squares.imag)]
            groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
            relays = smallest_of_each(groups, all_hops.lengths)
            has_row[tails[relays]] = has_row[heads[relays]] = True
            has_row |= np.isin(self.ports.points, Places.join([w.places for w in exact]).points)
        return has_row

    def _table(self, ports: Ints, has_row: Bools) -> ViaTable:
        """Measures the walks between the ports of one cell."""
        rows = ports[has_row[ports]]
        columns = None if len(rows) == len(ports) else self.ports[ports]
        return ViaTable(rows, ports, self._within.distances(self.ports[rows], columns))

    def _edges(self, has_row: Bools) -> Edges:
        """The walks in the tables. A port that has no row goes back along its column."""
        tails, heads, lengths = [np.empty(0, np.int64)], [np.empty(0, np.int64)], [np.empty(0)]
        for table in self.of_cell.values():
            row, column = np.nonzero(table.lengths < np.inf)
            starts, ends, walks = table.rows[row], table.ports[column], table.lengths[row, column]
            back = ~has_row[ends]
            tails += [starts, ends[back]]
            heads += [ends, starts[back]]
            lengths += [walks, walks[back]]
        length = np.concatenate(lengths)
        return Edges.of(np.concatenate(tails), np.concatenate(heads), length, length)

    def search(self, start: int, goal: int, avoid: Collection[int] = ()) -> Way | None:
        """The adapted A*, from one node to another. A state is a port and the hops used."""
        start, goal = start + self._first_centre, goal + self._first_centre
        target = self.ports.points[goal]
        after_teleport = np.abs(self._teleport_ends - target).min(initial=np.inf)
        straight = np.minimum(
            np.abs(self.ports.points - target), self._to_teleport + after_teleport
        )
        tree = search(
            self._graph,
            np.array([start]),
            barred=np.isin(self.cells, list(avoid)) if avoid else None,
            goal=goal,
            estimate=straight / self._top_speed,
        )
        return self._way(tree, np.array([goal]))

    def across(self, cell: int, entering: int, leaving: int) -> Way | None:
        """The shortest way over a cell, in from one neighbour and out to another.

        It may hop within the cell, but a hop does not make two cells neighbours.
        """
        exits = self._exits.only(self._exits.kinds != LinkKind.HOP)
        tails, heads = self.cells[exits.tails], self.cells[exits.heads]
        comes_in = np.unique(exits.heads[(tails == entering) & (heads == cell)])
        goes_out = exits.tails[(tails == cell) & (heads == leaving)]
        if cell in (entering, leaving) or not len(comes_in) or not len(goes_out):
            return None
        return self._way(search(self._graph, comes_in, barred=self.cells != cell), goes_out)

    def _way(self, tree: Tree, goals: Ints) -> Way | None:
        """The cheapest way that a search found to any of some ports."""
        ends = tree.best_states(self._graph, goals)
        state = int(ends[tree.cost[ends].argmin()])
        if tree.cost[state] == np.inf:
            return None
        states = np.array(tree.states_to(state))
        linked = (tree.link[states[1:]] >= 0).tolist()
        return Way(states % len(self.ports), linked, float(tree.length[state]))

    def walk(self, way: Way) -> Walk:
        """The walk that a way stands for, through each of its ports."""
        places, linked = [self.ports[way.ports[0]]], [np.empty(0, np.bool_)]
        for (tail, head), is_exit in zip(pairwise(way.ports), way.linked, strict=True):
            leg = None if is_exit else self._within.walk(self.ports[tail], self.ports[head])
            places.append(self.ports[head] if leg is None else leg.places[1:])
            linked.append(np.array([True]) if leg is None else leg.linked)
        return Walk(Places.join(places), np.concatenate(linked), way.length)
