"""Necks: the lines from wall to wall that get longer whichever way their ends slide."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, Records, blank, select
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.navmesh.geometry import NEAR, dot, following, nearest_on, norm, within
from gamespace.navmesh.locate import heights_at
from gamespace.navmesh.mesh import WALL, NavMesh, Places, Topology
from gamespace.navmesh.stops import SLACK, Stops, corners
from gamespace.navmesh.visibility import WINDOW, Eye, look

_FACING = np.radians(60)  # the least angle between a wall and a line across from it
_SLANTED = np.radians(25)  # the same, for a line that is short or meets the far wall squarely


@dataclass(frozen=True)
class Necks:
    starts: Places
    ends: Places
    is_clear: Bools  # whether the circle across it holds no other wall: an agent this wide fits

    def __len__(self) -> int:
        return len(self.is_clear)

    def __getitem__(self, which: Any) -> "Necks":
        return Necks(self.starts[which], self.ends[which], self.is_clear[which])

    @property
    def widths(self) -> Floats:
        return np.abs(self.ends.points - self.starts.points)

    @property
    def middles(self) -> Floats:
        return (self.starts.rows + self.ends.rows) / 2


class _Found(NamedTuple):
    corners: Ints
    walls: Ints
    points: Points
    is_clear: Bools


def necks(
    mesh: NavMesh,
    widest: float,
    wall_points: tuple[Ints, Floats] | None = None,
    where: Callable[[Places], Bools] | None = None,
) -> Necks:
    """Every neck up to a width, once. `where` limits the places that one may start from.

    A plain corridor or funnel has no corner to start from. Given `wall_points`, as (edge, share),
    the lines from those straight across to a wall that roughly faces them count as necks too.
    """
    bends = corners(mesh)
    corner_count, corner_at = len(bends.vertices), np.full(len(mesh.points), -1, np.int64)
    corner_at[bends.vertices] = np.arange(corner_count)
    if wall_points is not None:
        edges = wall_points[0]
        inward = -1j * mesh.vectors[edges] / np.abs(mesh.vectors[edges])
        plain = Stops.free(mesh.along(*wall_points))
        bends = bends.then(plain._replace(inward=inward, spread=np.full(len(edges), _SLANTED)))
    eyes = np.flatnonzero(bends.places.found if where is None else where(bends.places))

    def attempt(room: int) -> _Found | None:
        out = blank(_Found, room, "iipb")
        windows = np.empty(room, WINDOW)
        sines = np.sin(bends.spread)
        count = _necks(mesh.topology, bends, eyes, sines, corner_at, float(widest), windows, out)
        return None if count == FULL else select(out, slice(count))

    found = with_room(attempt, 4096 + 4 * len(mesh))
    # A long, slanted line to a corner would only crowd out the necks that it crosses.
    lines, walls = found.points - bends.points[found.corners], mesh.vectors[found.walls]
    is_facing = -dot(lines, bends.inward[found.corners]) >= abs(lines) * (np.sin(_FACING) - SLACK)
    is_square = abs(dot(lines, walls)) <= SLACK * abs(lines * walls)
    is_short = abs(lines) < widest / 12
    found = select(found, (found.corners < corner_count) | is_facing | is_square | is_short)
    triangles = found.walls // 3
    every = Necks(
        bends.places[found.corners],
        Places(found.points, heights_at(mesh, found.points, triangles), triangles),
        found.is_clear,
    )
    keys = np.round(np.c_[every.middles, every.widths] / (1e-8 * mesh.diagonal) + 0.123)
    return every[np.unique(keys, axis=0, return_index=True)[1]]


@helper
def _is_nearest(line: complex, inward: complex, sine: float) -> bool:
    """Whether a corner is the point of its wall that is nearest to the far end of `line`."""
    return bool(-dot(line, inward) >= norm(line) * (sine - SLACK))


@helper
def _holds_no_wall(mesh: Topology, windows: Records, middle: complex, radius: float) -> bool:
    for at in range(len(windows)):
        for edge in range(3 * windows[at]["triangle"], 3 * windows[at]["triangle"] + 3):
            if mesh.twins[edge] == WALL:
                tail, head = mesh.points[mesh.tails[edge]], mesh.points[mesh.tails[following(edge)]]
                if norm(nearest_on(middle, tail, head) - middle) < radius * (1 - 1e-7):
                    return False
    return True


@kernel
def _necks(
    mesh: Topology,
    bends: Stops,
    eyes: Ints,
    sines: Floats,
    corner_at: Ints,
    widest: float,
    windows: Records,
    out: _Found,
) -> int:
    count = 0
    for corner in eyes:
        point = bends.points[corner]
        eye = Eye(point, bends.triangles[corner], 0j, 0j, widest, 0.0)
        seen = look(mesh, eye, sines[:0], windows)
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
                middle = point + line * 0.5
                out.is_clear[count] = _holds_no_wall(mesh, windows[:seen], middle, norm(line) / 2)
                count += 1
    return count
