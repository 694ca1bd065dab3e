"""Which cells meet, and which a straight walk passes, read straight from the cells' field.

Verdicts need no more than this, and it is many times quicker than cutting the mesh along borders.
Tables have a last row or column for the floor that is in no cell, whose number is -1.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, Records, starts
from gamespace.jit import helper, kernel, with_room
from gamespace.navmesh.cut import ANYWHERE, ON_A_BORDER
from gamespace.navmesh.field import Field, Lighting, root_at
from gamespace.navmesh.geometry import cross, following, norm
from gamespace.navmesh.mesh import WALL, NavMesh, Places, Topology
from gamespace.navmesh.trace import Pieces, trace

# As shares of the floor's diagonal: a shorter border or visit is a mere touch, and a walk this
# near a border runs along it.
TOUCH = 1e-4
_BESIDE = 1e-7

_MOST_WAITING = 256  # parts of one triangle: one for each halving, of which there are under 100


class _Partition(NamedTuple):
    mesh: Topology
    lighting: Lighting
    size: float  # the floor's diagonal
    first_centre: Ints  # for each triangle, where its nodes begin
    centres: Points


class _Parts(NamedTuple):
    """A stack of triangles, as rows of three."""

    corners: Points
    cells: Ints


_STRETCH = np.dtype([("triangles", "i8", 2), ("cells", "i8", 2), ("length", "f8")])
"""A piece of border, with the triangle and the cell on each side."""


class _Found(NamedTuple):
    stretches: Records
    filled: Ints  # one number: how many of them
    totals: Floats  # for each two cells


class Borders:
    def __init__(self, mesh: NavMesh, field: Field, centres: Places) -> None:
        self._mesh, self._count = mesh, len(centres)
        centres = centres[centres.found]
        first = starts(centres.triangles, len(mesh))
        points = centres.points[np.argsort(centres.triangles)]
        self._partition = _Partition(mesh.topology, field.lighting, mesh.diagonal, first, points)

    def shared(self, walkable: Bools) -> Bools:
        """Which two cells share a border on the walkable triangles."""
        found = self._stretches
        found = found[walkable[found["triangles"]].all(axis=1)]
        lengths = np.zeros((self._count + 1, self._count + 1))
        np.add.at(lengths, tuple(found["cells"].T), found["length"])
        return (lengths + lengths.T)[:-1, :-1] > TOUCH * self._mesh.diagonal

    @cached_property
    def _stretches(self) -> Records:
        def attempt(room: int) -> Records | None:
            shape, totals = (_MOST_WAITING, 3), np.zeros((self._count + 1, self._count + 1))
            parts = _Parts(np.empty(shape, np.complex128), np.empty(shape, np.int64))
            out = _Found(np.empty(room, _STRETCH), np.zeros(1, np.int64), totals)
            _find_borders(self._partition, self._mesh.walkable, parts, out)
            return out.stretches[: out.filled[0]] if out.filled[0] < room else None

        return with_room(attempt, 50_000 + 8 * len(self._mesh))

    def visits(self, tails: Places, heads: Places) -> Floats:
        """For each straight walk and cell: 1 through it, 0.5 along its border, and 0 otherwise."""
        through, along = np.zeros((2, len(tails), self._count + 1))
        pieces = trace(self._mesh, tails, heads)
        _measure_visits(self._partition, tails.points, heads.points, pieces, through, along)
        least = TOUCH * self._mesh.diagonal
        return np.where(through > least, 1.0, 0.5 * (along > least))[:, :-1]

    def around(self, places: Places) -> Bools:
        """For each place and cell: whether the place is in it, and not merely on its border."""
        is_in = np.zeros((len(places), self._count + 1), np.bool_)
        _mark_inner(self._partition, places.points, places.triangles, is_in)
        return is_in[:, :-1]


@helper
def _cell(partition: _Partition, point: complex, triangle: int) -> int:
    cell: int = partition.lighting.origins[root_at(partition.lighting, point, triangle)]
    return cell


@helper
def _cell_beside(partition: _Partition, point: complex, triangle: int, aside: complex) -> int:
    """The cell a hair to one side of a point, or its own if a wall is there."""
    mesh, moved, holder = partition.mesh, point + aside * (_BESIDE * partition.size), triangle
    for _ in range(16):
        behind = holder
        for edge in range(3 * holder, 3 * holder + 3):
            tail, head = mesh.points[mesh.tails[edge]], mesh.points[mesh.tails[following(edge)]]
            if cross(head - tail, moved - tail) < 0 and behind in (holder, WALL):
                behind = mesh.twins[edge] // 3
        if behind == holder:
            return _cell(partition, moved, holder)
        if behind == WALL:
            break
        holder = behind
    return _cell(partition, point, triangle)


@helper
def _sides(partition: _Partition, point: complex, triangle: int, left: complex) -> tuple[int, int]:
    one = _cell_beside(partition, point, triangle, left)
    return one, _cell_beside(partition, point, triangle, -left)


@kernel
def _mark_inner(partition: _Partition, points: Points, triangles: Ints, is_in: Bools) -> None:
    for place in range(len(points)):
        if triangles[place] >= 0:
            one, other = _sides(partition, points[place], triangles[place], 0.6 + 0.8j)
            across = _sides(partition, points[place], triangles[place], 0.8 - 0.6j)
            is_in[place, one] = one == other == across[0] == across[1]


@kernel
def _measure_visits(
    partition: _Partition,
    tails: Points,
    heads: Points,
    pieces: Pieces,
    through: Floats,
    along: Floats,
) -> None:
    """Strides along each walk, and takes shorter strides wherever the cells beside it change."""
    longest, shortest = ON_A_BORDER / 2 * partition.size, TOUCH / 32 * partition.size
    for line in range(len(tails)):
        length = norm(heads[line] - tails[line])
        ahead = (heads[line] - tails[line]) * (1 / length)
        for piece in range(pieces.first[line], pieces.first[line + 1]):
            at, end = pieces.begin[piece] * length, pieces.end[piece] * length
            here, stride = (-1, -1), 0.0
            while at < end:
                point = tails[line] + ahead * (at + stride)
                there = _sides(partition, point, pieces.triangles[piece], ahead * 1j)
                if there != here and stride > shortest:
                    stride /= 2
                    continue
                if here[0] == here[1]:
                    through[line, here[0]] += stride
                else:
                    along[line, here[0]] += stride
                    along[line, here[1]] += stride
                at = end if stride == end - at else at + stride
                here, stride = there, min(longest, end - at)


@helper
def _crossing(
    partition: _Partition,
    triangle: int,
    line: tuple[complex, complex],
    cells: tuple[int, int],
    within: float,
) -> tuple[complex, bool]:
    """Where a line leaves a cell, and whether it goes straight into the one that it ends in."""
    (inside, outside), (own, beyond) = line, cells
    while norm(outside - inside) > within * partition.size:
        middle = (inside + outside) * 0.5
        cell = _cell(partition, middle, triangle)
        if cell == own:
            inside = middle
        else:
            outside, beyond = middle, cell
    return inside, beyond == cells[1]


@helper
def _holds_centre(partition: _Partition, triangle: int, a: complex, b: complex, c: complex) -> bool:
    for at in range(partition.first_centre[triangle], partition.first_centre[triangle + 1]):
        centre = partition.centres[at]
        depth = min(cross(b - a, centre - a), cross(c - b, centre - b), cross(a - c, centre - c))
        if depth >= -_BESIDE * partition.size * norm(b - a):
            return True
    return False


@helper
def _add(out: _Found, triangles: tuple[int, int], cells: tuple[int, int], length: float) -> None:
    if out.filled[0] < len(out.stretches):
        stretch = out.stretches[out.filled[0]]
        for side in range(2):
            stretch["triangles"][side], stretch["cells"][side] = triangles[side], cells[side]
            out.totals[cells[side], cells[1 - side]] += length
        stretch["length"] = length
        out.filled[0] += 1


@helper
def _is_measured(
    partition: _Partition, triangle: int, corners: Points, cells: Ints, out: _Found
) -> bool:
    """Adds the border in a part of a triangle to `out`, unless the part must be halved."""
    size = norm(corners[1] - corners[0]) / partition.size  # of its longest side
    if size < TOUCH / 8:
        return True
    # A cell may be smaller than the part that holds its node.
    if size > ANYWHERE or _holds_centre(partition, triangle, corners[0], corners[1], corners[2]):
        return False
    # A thin cell may cross a side without touching either end.
    for side in range(3):
        middle = (corners[side] + corners[side - 1]) * 0.5
        cell = _cell(partition, middle, triangle)
        if cell != cells[side] and cell != cells[side - 1]:
            return False
    lone = 0 if cells[1] == cells[2] else 1 if cells[0] == cells[2] else 2
    own, other = cells[lone], cells[lone - 1]
    if own == other == cells[lone - 2]:
        return True
    if size > ON_A_BORDER or other != cells[lone - 2]:
        return False
    # Of a border that is known to be long enough, a rough look will do.
    within = size / 16 if out.totals[own, other] > TOUCH * partition.size else TOUCH / 16
    tip, ends = corners[lone], (corners[lone - 1], corners[lone - 2])
    start, is_clear = _crossing(partition, triangle, (tip, ends[0]), (own, other), within)
    end, is_also = _crossing(partition, triangle, (tip, ends[1]), (own, other), within)
    if is_clear and is_also:
        _add(out, (triangle, triangle), (own, other), norm(end - start))
    return is_clear and is_also


@kernel
def _find_borders(partition: _Partition, walkable: Bools, parts: _Parts, out: _Found) -> None:
    """Halves each triangle until at most one border crosses each part."""
    mesh = partition.mesh
    for triangle in range(len(walkable)):
        if not walkable[triangle]:
            continue
        for edge in range(3 * triangle, 3 * triangle + 3):
            tail, head = mesh.points[mesh.tails[edge]], mesh.points[mesh.tails[following(edge)]]
            parts.corners[0, edge % 3] = tail
            parts.cells[0, edge % 3] = _cell(partition, tail, triangle)
            # A border that runs exactly along an edge crosses no triangle.
            behind = mesh.twins[edge] // 3
            if behind > triangle and walkable[behind]:
                here = _cell(partition, tail + (head - tail) * 0.4871, triangle)
                there = _cell(partition, tail + (head - tail) * 0.4871, behind)
                if here != there:
                    _add(out, (triangle, behind), (here, there), norm(head - tail))
        waiting = 1
        while waiting:
            corners, cells = parts.corners[waiting - 1], parts.cells[waiting - 1]
            for _ in range(2):
                side = norm(corners[1] - corners[0])
                if side < norm(corners[2] - corners[1]) or side < norm(corners[0] - corners[2]):
                    corners[0], corners[1], corners[2] = corners[1], corners[2], corners[0]
                    cells[0], cells[1], cells[2] = cells[1], cells[2], cells[0]
            if waiting == _MOST_WAITING or _is_measured(partition, triangle, corners, cells, out):
                waiting -= 1
                continue
            for corner in range(3):
                parts.corners[waiting, corner] = corners[corner]
                parts.cells[waiting, corner] = cells[corner]
            parts.corners[waiting, 0] = corners[1] = (corners[0] + corners[1]) * 0.5
            parts.cells[waiting, 0] = cells[1] = _cell(partition, corners[1], triangle)
            waiting += 1
