"""Passages: the lines from wall to wall that get longer whichever way their ends slide."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, Records, blank, select
from gamespace.cores import in_parallel
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, following, nearest_on, norm, within
from gamespace.navmesh.mesh.locating import heights_at
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh, Topology
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.mesh.plan_view import plan_view
from gamespace.navmesh.paths.expansion import WINDOW, Eye, expand
from gamespace.navmesh.paths.vertices import SLACK, Vertices, corners

_BATCH = 512  # eyes
_DIRECTIONS = 25  # from each eye, of which each keeps only its shortest passage
_FACING = np.radians(60)  # the least angle between a wall and a line across from it
_SLANTED = np.radians(25)  # the same, for a line that is short or meets the far wall squarely


@dataclass(frozen=True)
class Passages:
    """Lines from wall to wall, each of which is the narrowest in its neighbourhood."""

    starts: Places
    ends: Places
    is_clear: Bools  # whether the circle across it holds no other wall: an agent this wide fits
    squareness: Floats  # the sine of the angle at which it leaves a plain wall; 1 from a corner

    def __len__(self) -> int:
        return len(self.is_clear)

    def __getitem__(self, which: Any) -> "Passages":
        return Passages(*(part[which] for part in vars(self).values()))

    @property
    def widths(self) -> Floats:
        """Their lengths in plan view, in map units."""
        return np.abs(self.ends.points - self.starts.points)

    @property
    def lines(self) -> Floats:
        """The positions of the two ends of each."""
        return np.stack([self.starts.positions, self.ends.positions], axis=1)

    @property
    def middles(self) -> Floats:
        """The position half way along each."""
        return (self.starts.positions + self.ends.positions) / 2


class _Found(NamedTuple):
    """Passages as the kernel lists them: each one's start, far wall, and point on that wall."""

    corners: Ints
    walls: Ints
    points: Points
    is_clear: Bools


def find_passages(
    mesh: NavMesh, widest: float, wall_points: tuple[Ints, Floats] | None = None
) -> Passages:
    """Every passage up to a width, once.

    A plain corridor or funnel has no corner to start from. Given `wall_points`, as (edge, share),
    the lines from those straight across to a wall that roughly faces them count as passages too,
    and none is tested for being clear.

    A spike that comes down to 1 from the far wall of a room makes one passage:

    >>> points = np.array([0, 8, 8 + 4j, 4 + 1j, 4j])
    >>> mesh = NavMesh(points, np.zeros(5), np.array([[0, 1, 3], [1, 2, 3], [0, 3, 4]]))
    >>> found = find_passages(mesh, widest=3)
    >>> found.widths.tolist(), found.middles.tolist()
    ([1.0], [[4.0, 0.5, 0.0]])
    """
    search = _Search(mesh, widest, wall_points)
    eyes = np.arange(len(search.starts))
    batches = np.split(eyes, range(_BATCH, len(eyes), _BATCH))
    found = _Found(*map(np.concatenate, zip(*in_parallel(search.run, batches), strict=True)))
    triangles = found.walls // 3
    every = Passages(
        search.starts[found.corners],
        Places(found.points, heights_at(mesh, found.points, triangles), triangles),
        found.is_clear,
        search.squareness(found),
    )
    keys = np.round(np.c_[every.middles, every.widths] / (1e-8 * mesh.diagonal) + 0.123)
    order = np.lexsort([-every.squareness, *keys.T[::-1]])
    return every[order[np.diff(keys[order], axis=0, prepend=np.nan).any(axis=1)]]


class _Search:
    """The places that passages start at, the corners first, and the search from some of them."""

    def __init__(
        self, mesh: NavMesh, widest: float, wall_points: tuple[Ints, Floats] | None
    ) -> None:
        self._mesh, self._widest, bends = mesh, float(widest), corners(mesh)
        self._corner_count = len(bends.mesh_vertices)
        self._corner_at = np.full(len(mesh.points), -1, np.int64)
        self._corner_at[bends.mesh_vertices] = np.arange(self._corner_count)
        starts = bends.mesh_vertices  # of the wall that each eye is on
        if wall_points is not None:
            edges = wall_points[0]
            starts = np.append(starts, mesh.tails[edges])
            inward = -1j * mesh.vectors[edges] / np.abs(mesh.vectors[edges])
            plain = Vertices.free(mesh.along(*wall_points))
            bends = bends.then(plain._replace(inward=inward, spread=np.full(len(edges), _SLANTED)))
        self._plan = plan_view(mesh)
        self._eyes = bends._replace(triangles=_wall_from(self._plan)[starts] // 3)
        self._mesh_walls = _wall_from(mesh.topology)[self._plan.tails]
        self._tests_clearance = wall_points is None
        self._bends, self.starts = bends, bends.places

    def run(self, eyes: Ints) -> _Found:
        """The passages that start at some of the corners and wall points."""
        mesh, bends, sines = self._mesh, self._bends, np.sin(self._bends.spread)

        def attempt(room: int) -> _Found | None:
            out, windows = blank(_Found, room, "iipb"), np.empty(room, WINDOW)
            count = _passages(
                self._plan,
                self._eyes,
                eyes,
                sines,
                self._corner_at,
                self._widest,
                self._tests_clearance,
                windows,
                np.empty(_DIRECTIONS),
                out,
            )
            return None if count == FULL else select(out, slice(count))

        found = with_room(attempt, 4096 + 4 * len(mesh))
        found = found._replace(walls=self._mesh_walls[found.walls])
        # A long, slanted line to a corner would only crowd out the passages that it crosses.
        lines, walls = found.points - bends.points[found.corners], mesh.vectors[found.walls]
        is_facing = self.squareness(found) >= np.sin(_FACING) - SLACK
        is_square = abs(dot(lines, walls)) <= SLACK * abs(lines * walls)
        is_short = abs(lines) < self._widest / 12
        return select(found, is_facing | is_square | is_short)

    def squareness(self, found: _Found) -> Floats:
        """The sine of the angle between each passage and the wall that it starts on."""
        lines = found.points - self._bends.points[found.corners]
        sines = -dot(lines, self._bends.inward[found.corners]) / abs(lines)
        return np.where(found.corners < self._corner_count, 1, sines)


def _wall_from(mesh: Topology) -> Ints:
    """For each vertex on a wall, the edge of that wall which starts there."""
    walls, starting = np.flatnonzero(mesh.twins == WALL), np.zeros(len(mesh.points), np.int64)
    starting[mesh.tails[walls]] = walls
    return starting


@helper
def _is_nearest(line: complex, inward: complex, sine: float) -> bool:
    """Whether a corner is the point of its wall that is nearest to the far end of `line`."""
    return bool(-dot(line, inward) >= norm(line) * (sine - SLACK))


@helper
def _holds_no_wall(mesh: Topology, windows: Records, middle: complex, radius: float) -> bool:
    """Whether no wall of the windows' triangles enters a circle."""
    for at in range(len(windows)):
        for edge in range(3 * windows[at]["triangle"], 3 * windows[at]["triangle"] + 3):
            if mesh.twins[edge] == WALL:
                tail, head = mesh.points[mesh.tails[edge]], mesh.points[mesh.tails[following(edge)]]
                if norm(nearest_on(middle, tail, head) - middle) < radius * (1 - 1e-7):
                    return False
    return True


@helper
def _direction(line: complex, inward: complex) -> int:
    """The sector, below `_DIRECTIONS`, in which a line leaves. Mirrored lines mirror it."""
    sine: float = cross(inward, line) / norm(line)
    steps = int(abs(sine) * (_DIRECTIONS // 2 - 0.3) + 0.5)
    return _DIRECTIONS // 2 + (steps if sine > 0 else -steps)


@helper
def _thinned(
    out: _Found, first: int, count: int, point: complex, inward: complex, shortest: Floats
) -> int:
    """Drops an eye's passages that lie close beside a shorter one, and returns the new count.

    Between two walls that are stairs of pixels, every corner has a passage to every other.
    """
    for direction in range(_DIRECTIONS):
        shortest[direction] = np.inf
    for at in range(first, count):
        line = out.points[at] - point
        shortest[_direction(line, inward)] = min(shortest[_direction(line, inward)], norm(line))
    kept = first
    for at in range(first, count):
        line = out.points[at] - point
        if inward == 0 or norm(line) <= shortest[_direction(line, inward)] * (1 + 1e-7):
            out.walls[kept], out.points[kept] = out.walls[at], out.points[at]
            kept += 1
    return kept


@kernel
def _passages(
    mesh: Topology,
    bends: Vertices,
    eyes: Ints,
    sines: Floats,
    corner_at: Ints,
    widest: float,
    tests_clearance: bool,
    windows: Records,
    shortest: Floats,
    out: _Found,
) -> int:
    """Expands from each eye, and lists the lines to the nearest point of each wall in sight.

    A line is kept if each end is the nearest point of its wall to the other end. Without
    `tests_clearance`, which costs more, none is marked as clear. Returns the count, or FULL.
    """
    count = 0
    for corner in eyes:
        point, first = bends.points[corner], count
        # A passage leaves within the wedge in which the corner is its wall's nearest point.
        right = left = 0j
        if not tests_clearance and sines[corner] > 0.01 and bends.inward[corner] != 0:
            turn = complex(sines[corner] - 0.001, np.sqrt(1 - (sines[corner] - 0.001) ** 2))
            away = -bends.inward[corner] * (mesh.eps * 1e12)
            right, left = away * turn.conjugate(), away * turn
        eye = Eye(point, bends.triangles[corner], right, left, widest, 0.0)
        seen = expand(mesh, eye, None, windows)
        if seen == FULL:
            return FULL
        for at in range(seen):
            window = windows[at]
            for edge in range(3 * window["triangle"], 3 * window["triangle"] + 3):
                if mesh.twins[edge] != WALL:
                    continue
                tail, head = mesh.tails[edge], mesh.tails[following(edge)]
                foot = nearest_on(point, mesh.points[tail], mesh.points[head])
                line = foot - point
                if not (
                    NEAR * mesh.eps < norm(line) <= widest
                    and within(line, window["right"], window["left"], mesh.eps)
                    and _is_nearest(line, bends.inward[corner], sines[corner])
                ):
                    continue
                wall = mesh.points[head] - mesh.points[tail]
                if abs(dot(line, wall)) > SLACK * norm(line) * norm(wall):
                    far = corner_at[tail if foot == mesh.points[tail] else head]
                    if far < 0 or not _is_nearest(-line, bends.inward[far], sines[far]):
                        continue
                if count == len(out.walls):
                    return FULL
                out.corners[count], out.walls[count], out.points[count] = corner, edge, foot
                count += 1
        count = _thinned(out, first, count, point, bends.inward[corner], shortest)
        for at in range(first, count):
            half = (out.points[at] - point) * 0.5
            out.is_clear[at] = tests_clearance and _holds_no_wall(
                mesh, windows[:seen], point + half, norm(half)
            )
    return count
