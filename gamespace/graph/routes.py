"""Routes: A* picks the cells, and the walk through them is then pulled taut."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from gamespace.arrays import Bools, Ints
from gamespace.graph.cells import Cells, cells_in_order
from gamespace.graph.tables import Tables
from gamespace.navmesh import NavMesh, Pathfinder, Places, Walk
from gamespace.navmesh.mesh import NEAR
from gamespace.navmesh.paths import search

Found = tuple[list[int], Walk]
"""A route's cells in order, and its walk."""


class Routes:
    """The routes of one agent. Those from each of `sources` to each of `targets` are exact.

    Three nodes stand in a row. The A* search from the first to the last crosses the middle cell,
    which spans the room, so there is no route that avoids it:

    >>> from gamespace.navmesh import locate
    >>> room = NavMesh(np.array([0, 8, 8 + 4j, 4j]), np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))
    >>> nodes, pathfinder = locate(room, np.array([1, 4, 7]) + 2j, np.zeros(3)), Pathfinder(room)
    >>> routes = Routes(Cells(pathfinder, nodes), pathfinder, nodes, sources=[0], targets=[2])
    >>> cells, walk = routes.between_nodes(0, 2)
    >>> cells, walk.length
    ([0, 1, 2], 6.0)
    >>> routes.between_nodes(0, 2, avoid=[1]) is None
    True
    """

    def __init__(
        self,
        cells: Cells,
        pathfinder: Pathfinder,
        centres: Places,
        sources: Sequence[int],
        targets: Sequence[int],
    ) -> None:
        self._cells, self._pathfinder, self._centres = cells, pathfinder, centres
        self._sources, self._targets = sources, targets
        self._pathfinder_avoiding = lru_cache(maxsize=4)(self._build_pathfinder_avoiding)

    @cached_property
    def neighbours(self) -> Bools:
        """For each two cells, whether this agent can step from one into the other."""
        return self._cells.neighbours(self._pathfinder.mesh.walkable, self._pathfinder.given_links)

    @cached_property
    def node_neighbours(self) -> Bools:
        """Which nodes have neighbouring cells, or share one."""
        cells = self._cells.of_nodes
        beside: Bools = self.neighbours[np.ix_(cells, cells)] | (cells[:, None] == cells)
        np.fill_diagonal(beside, False)
        return beside

    @cached_property
    def tables(self) -> Tables:
        """The via-route tables of all cells."""
        cut, pathfinder = self._cells.cut, self._pathfinder
        query = pathfinder.query(self._centres)
        trees = (search(query.graph, query.added[[source]]) for source in self._sources)
        exact = (query.walk(tree, query.added[goal]) for tree in trees for goal in self._targets)
        return Tables(
            self._mesh,
            cut.labels,
            cut.carry(self._centres.nearest_sides),
            replace(pathfinder.given_links, ends=cut.carry(pathfinder.given_links.ends)),
            pathfinder.hops,
            [replace(walk, places=cut.carry(walk.places)) for walk in exact if walk],
        )

    def between_nodes(self, start: int, goal: int, avoid: Collection[int] = ()) -> Found | None:
        """The route from one node to another that stays out of the cells in `avoid`, or None."""
        ends = self._centres[start], self._centres[goal]
        if self._centres[[start, goal]].sides:
            # The tables know one side of a node, since a way through it would pierce the wall.
            return self.between_places(*ends, avoid)
        if not self._centres.found[start]:
            return None
        # Where walks are not exact, only the very search that `distance` makes agrees with it.
        if not self._pathfinder.is_exact and (found := self.between_places(*ends, avoid)):
            return found
        way = self.tables.search(start, goal, avoid)
        if way is None:
            return None
        passed = np.unique(self.tables.cells[way.ports])
        # Pulling taut may sweep the walk onto a corner in the next cell.
        near = np.append(self.neighbours[passed[passed >= 0]].any(axis=0), True)
        near[passed] = True
        taut = self.between_places(*ends, avoid, near)
        # The tables count two points that touch as one, at each border.
        noise = 1e-9 * way.length + NEAR * self._mesh.topology.eps * len(way.ports)
        if taut is not None and taut[1].length <= way.length + noise:
            return taut
        walk = self.tables.walk(way)
        return cells_in_order(self._mesh, self._cells.cut.labels, walk), walk.draped(self._mesh)

    def between_places(
        self, start: Places, goal: Places, avoid: Collection[int], near: Bools | None = None
    ) -> Found | None:
        """The shortest walk that stays out of the cells in `avoid`, and bends in those `near`."""
        cut, ends = self._cells.cut, (start, goal)
        pathfinder, vertex_cells = self._pathfinder_avoiding(frozenset(avoid))
        if avoid:
            start, goal = cut.carry(start), cut.carry(goal)
            if not pathfinder.mesh.walkable[[start.triangles[0], goal.triangles[0]]].all():
                return None
        walk = pathfinder.walk(start, goal, None if near is None else near[vertex_cells])
        if walk is None:
            return None
        if avoid and not self._pathfinder.is_exact:
            # The cut floor has other seams and relays, which may save a hair on the distance.
            least = float(self._pathfinder.distances(*ends)[0, 0])
            walk = replace(walk, length=max(walk.length, least))
        if avoid:
            return cells_in_order(pathfinder.mesh, cut.labels, walk), walk.draped(pathfinder.mesh)
        on_cut = replace(walk, places=cut.carry(walk.places))
        return cells_in_order(self._mesh, cut.labels, on_cut), walk.draped(pathfinder.mesh)

    def across(self, cell: int, entering: int, leaving: int) -> Found | None:
        """The shortest route over a cell, in from one neighbour and out to another, or None."""
        way = self.tables.across(cell, entering, leaving)
        if way is None:
            return None
        return [entering, cell, leaving], self.tables.walk(way).draped(self._mesh)

    @cached_property
    def _mesh(self) -> NavMesh:
        """The agent's floor, cut along the cells' borders."""
        cut = self._cells.cut
        return cut.mesh.only(self._pathfinder.mesh.walkable[cut.parents])

    def _build_pathfinder_avoiding(self, avoid: frozenset[int]) -> tuple[Pathfinder, Ints]:
        """A pathfinder that keeps out of some cells, and the cell of each of its vertices."""
        if not avoid:
            return self._pathfinder, self._cells.at(self._pathfinder.vertices.places)
        cut, links = self._cells.cut, self._pathfinder.given_links
        mesh = self._mesh.only(~np.isin(cut.labels, list(avoid)))
        ends = cut.carry(links.ends)
        is_open = mesh.walkable[ends.triangles]
        links = replace(links, ends=ends).only(is_open[links.tails] & is_open[links.heads])
        pathfinder = Pathfinder(mesh, links, self._pathfinder.hops)
        return pathfinder, cut.labels[pathfinder.vertices.triangles]
