"""The Voronoi partition: each point of the floor belongs to the node with the shortest walk."""

from dataclasses import replace
from functools import cached_property

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points
from gamespace.navmesh import (
    DistanceField,
    LinkKind,
    Links,
    NavMesh,
    Pathfinder,
    Places,
    Walk,
    project,
    trace,
)
from gamespace.navmesh.mesh import Cut, cross, cut, off_centre, triangles_near
from gamespace.progress import announce

NO_CELL = -1
"""The cell of floor that no node reaches."""

# As shares of the floor's diagonal: a shorter border or visit is a mere touch, and a walk this
# near a border runs along it.
TOUCH = 1e-4
ALONG = 1e-6


def island_links(mesh: NavMesh, links: Links, centres: Places) -> Links:
    """The only links that cells follow: those that give an island without nodes a cell."""
    links, centres = links.usable(), centres.every_side.places
    has_node = np.isin(
        mesh.islands[links.ends.triangles], mesh.islands[centres.triangles[centres.found]]
    )
    links = links.only(~has_node[links.heads]).usable()
    return replace(links, kinds=np.full(len(links), LinkKind.PLACED.value, np.int64))


class Cells:
    """The cell of each node: the floor to which it is the nearest, numbered as `centres` are.

    In a room 8 wide with nodes at x = 1 and x = 5, the border is at x = 3:

    >>> from gamespace.navmesh import locate
    >>> room = NavMesh(np.array([0, 8, 8 + 4j, 4j]), np.zeros(4), np.array([[0, 1, 2], [0, 2, 3]]))
    >>> cells = Cells(Pathfinder(room), locate(room, np.array([1 + 2j, 5 + 2j]), np.zeros(2)))
    >>> cells.at(locate(room, np.array([2.9 + 1j, 3.1 + 1j]), np.zeros(2))).tolist()
    [0, 1]
    >>> np.bincount(cells.cut.labels, cells.cut.mesh.areas).round(3).tolist()
    [12.0, 20.0]
    """

    def __init__(
        self, pathfinder: Pathfinder, centres: Places, leaders: Ints | None = None
    ) -> None:
        """Nodes on one spot share a cell. `leaders` gives, for each, the node that numbers it."""
        mesh = pathfinder.mesh
        self.of_nodes = np.arange(len(centres)) if leaders is None else leaders
        numbers = np.unique(self.of_nodes)
        self._numbers = np.append(numbers, NO_CELL)
        self.count, self._mesh, self._centres = len(centres), mesh, centres[numbers]
        head_starts = _head_starts(mesh, self._centres)
        self._field = DistanceField(pathfinder, self._centres, head_starts=head_starts)

    def at(self, places: Places) -> Ints:
        """The cell of each place."""
        return self._cell_at(places.points, places.triangles)

    def _cell_at(self, points: Points, triangles: Ints) -> Ints:
        return self._numbers[self._field.nearest(points, triangles)]

    @cached_property
    def cut(self) -> Cut:
        """The floor cut along the borders. Its labels are the cells."""
        announce("Dividing the floor into cells")
        return cut(self._mesh, self._cell_at, self._centres)

    def neighbours(self, walkable: Bools, links: Links) -> Bools:
        """Which cells share a border on the walkable triangles, or a link other than a hop."""
        mesh, labels = self.cut.mesh, self.cut.labels
        edges = np.flatnonzero(mesh.borders(labels))
        here, there = edges // 3, mesh.twins[edges] // 3
        is_open = walkable[self.cut.parents[here]] & walkable[self.cut.parents[there]]
        shared = np.zeros((self.count + 1, self.count + 1))
        np.add.at(shared, (labels[here], labels[there]), np.abs(mesh.vectors[edges]) * is_open)
        beside = shared > TOUCH * mesh.diagonal
        links = links.only(np.isin(links.kinds, [LinkKind.PLACED, LinkKind.LEAP])).usable()
        ends = self.at(links.ends)
        beside[ends[links.tails], ends[links.heads]] = True
        np.fill_diagonal(beside, False)
        return (beside | beside.T)[:-1, :-1]

    def visits(self, starts: Places, ends: Places) -> Floats:
        """For each straight walk and cell: 1 through it, 0.5 along its border, and 0 otherwise."""
        starts, ends = self.cut.carry(starts), self.cut.carry(ends)
        lines, lengths, here, beside = stretches(self.cut.mesh, self.cut.labels, starts, ends)
        through, along = np.zeros((2, len(starts), self.count + 1))
        np.add.at(through, (lines, here), lengths * (here == beside))
        np.add.at(along, (lines, here), lengths * (here != beside))
        np.add.at(along, (lines, beside), lengths * (here != beside))
        least = TOUCH * self._mesh.diagonal
        return np.where(through > least, 1.0, 0.5 * (along > least))[:, :-1]

    def around(self, places: Places) -> Bools:
        """For each place and cell: whether the place is in it, and not merely on its border."""
        mesh, reach = self.cut.mesh, ALONG * self._mesh.diagonal
        which, triangles = triangles_near(mesh, places.points, reach)
        offsets = project(mesh, places.points[which], triangles).positions - places.positions[which]
        close = np.linalg.norm(offsets, axis=1) <= reach
        touched = np.zeros((len(places), self.count + 1), dtype=np.bool_)
        touched[which[close], self.cut.labels[triangles[close]]] = True
        return np.asarray(touched & (touched.sum(axis=1, keepdims=True) == 1))[:, :-1]

    def visited(self, walk: Walk) -> Bools:
        """The cells that a walk goes through or along, or starts, ends or takes a link in."""
        steps = np.flatnonzero(~walk.linked)
        seen = np.asarray(self.visits(walk.places[steps], walk.places[steps + 1]).any(axis=0))
        links = np.flatnonzero(walk.linked)
        if len(links):
            seen |= self.around(walk.places[np.append(links, links + 1)]).any(axis=0)
        ends = self.at(walk.places[[0, -1]])
        seen[ends[ends != NO_CELL]] = True
        return seen


def cell_of(place: Places, pathfinder: Pathfinder, centres: Places, leaders: Ints) -> int:
    """What `Cells.at` says of one place, found by one search from it and with no cells made."""
    numbers = np.unique(leaders)
    walks = DistanceField(pathfinder, place, backward=True).lengths(centres[numbers])
    walks += _head_starts(pathfinder.mesh, centres[numbers])
    return int(numbers[walks.argmin()]) if np.isfinite(walks).any() else NO_CELL


def _head_starts(mesh: NavMesh, centres: Places) -> Floats:
    """Lengths too small to move a border, which settle ties without regard to the nodes' order.

    Two nodes that are equally far from a corner tie for all the floor behind it.
    """
    return 1e-9 * mesh.diagonal * off_centre(mesh, centres.points)


def stretches(
    mesh: NavMesh, labels: Ints, starts: Places, ends: Places
) -> tuple[Ints, Floats, Ints, Ints]:
    """Straight walks on a cut mesh, in pieces: (walk, length, cell, cell beside).

    The two cells differ where the piece runs along their border.
    """
    pieces = trace(mesh, starts, ends)
    lines = pieces.lines
    vectors = (ends.points - starts.points)[lines]
    edges = 3 * pieces.triangles[:, None] + np.arange(3)
    tails, twins = mesh.points[mesh.tails[edges]], mesh.twins[edges]
    here = labels[pieces.triangles]
    is_along = (twins >= 0) & (labels[twins // 3] != here[:, None])
    limit = ALONG * mesh.diagonal * np.abs(mesh.vectors[edges])
    for share in (pieces.begin, pieces.end):
        points = starts.points[lines] + share * vectors
        is_along &= cross(mesh.vectors[edges], points[:, None] - tails) <= limit
    behind = labels[twins[np.arange(len(lines)), is_along.argmax(axis=1)] // 3]
    lengths = (pieces.end - pieces.begin) * np.abs(vectors)
    return lines, lengths, here, np.where(is_along.any(axis=1), behind, here)


def cells_in_order(mesh: NavMesh, labels: Ints, walk: Walk) -> list[int]:
    """The cells of a walk on a cut mesh. Along a border it counts as in one of the two."""
    steps = np.flatnonzero(~walk.linked)
    lines, lengths, here, beside = stretches(
        mesh, labels, walk.places[steps], walk.places[steps + 1]
    )
    # A walk may step from one link straight onto the next, and still has been in that cell.
    moves = np.linalg.norm(np.diff(walk.places.positions, axis=0), axis=1)
    links = np.flatnonzero(walk.linked & (moves > TOUCH * mesh.diagonal))
    stays = np.diff(np.append(0, moves).cumsum()[np.c_[links[:-1] + 1, links[1:]]]).ravel()
    changes = links[1:][stays <= TOUCH * mesh.diagonal]
    order = np.argsort(np.append(steps[lines], changes), kind="stable")
    cells = np.append(np.minimum(here, beside), labels[walk.places.triangles[changes]])[order]
    lengths = np.append(lengths, np.full(len(changes), mesh.diagonal))[order]
    starts_run = np.diff(cells, prepend=NO_CELL - 1) != 0
    # A run is a stretch of the walk in one cell. One that only touches its cell is left out.
    run_lengths = np.bincount(starts_run.cumsum() - 1, lengths)
    passed = cells[starts_run][run_lengths > TOUCH * mesh.diagonal]
    return [int(cell) for cell in passed if cell >= 0]
