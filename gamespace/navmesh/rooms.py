"""The rooms into which necks divide the floor.

The mesh is not cut. A skeleton joins the middles of neighbouring triangles, and breaks wherever it
crosses a neck; its pieces and the necks' two sides then fall into rooms.
"""

from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, components, members, starts
from gamespace.jit import helper, kernel
from gamespace.navmesh.geometry import NEAR, cross, dot, nearest_on, norm, side
from gamespace.navmesh.mesh import WALL, NavMesh, Places
from gamespace.navmesh.necks import Necks
from gamespace.navmesh.trace import trace


@dataclass(frozen=True)
class Rooms:
    count: int
    sides: Ints  # for each neck, the room on its left and on its right
    of_places: Ints


def uncrossed(mesh: NavMesh, necks: Necks, keys: Floats) -> Ints:
    """Takes the necks in the order of `keys`, leaving out each that crosses one already taken."""
    order = np.argsort(keys, kind="stable")
    starts, ends, taken = necks.starts[order], necks.ends[order], np.empty(len(order), np.int64)
    eps = NEAR * mesh.topology.eps
    count = _uncrossed(starts.points, ends.points, starts.heights, ends.heights, eps, taken)
    return np.asarray(order[taken[:count]])


def rooms(mesh: NavMesh, necks: Necks, places: Places) -> Rooms:
    """The rooms between necks that do not cross, and the room of each place."""
    # Uneven weights keep the skeleton's joints off the necks, which favour middles.
    middles = mesh.points[mesh.triangles] @ np.array([0.3137, 0.3541, 0.3322])
    edges = np.flatnonzero(mesh.twins != WALL)
    shared = np.minimum(edges, mesh.twins[edges])
    found = np.flatnonzero(places.found)
    first_joint, first_place = len(mesh), 4 * len(mesh)
    first_side = first_place + len(places)

    triangles = np.append(edges // 3, places.triangles[found])
    inside = places.points[found] + 1e-6 * (middles[places.triangles[found]] - places.points[found])
    tips = np.append(mesh.along(shared, 0.4871).points, inside)
    tip_names = np.append(first_joint + shared, first_place + found)
    bone, neck, from_left = _crossings(mesh, necks, triangles, middles[triangles], tips)

    # Each bone is a chain: its middle, the near and far side of each neck in turn, and its tip.
    every = np.arange(len(triangles))
    near, far = first_side + 2 * neck + ~from_left, first_side + 2 * neck + from_left
    before = np.append(triangles, far)[np.argsort(np.append(every, bone), kind="stable")]
    after = np.append(near, tip_names)[np.argsort(np.append(bone, every), kind="stable")]
    labels = components(first_side + 2 * len(necks), before, after)[first_place:]
    used, labels = np.unique(labels, return_inverse=True)
    return Rooms(len(used), labels[len(places) :].reshape(-1, 2), labels[: len(places)])


def _crossings(
    mesh: NavMesh, necks: Necks, triangles: Ints, tails: Points, heads: Points
) -> tuple[Ints, Ints, Bools]:
    """Where lines in triangles cross necks, in order along each: (line, neck, from its left)."""
    pieces = trace(mesh, necks.starts, necks.ends)
    # A neck that runs along an edge is traced on one side of it only.
    around = np.c_[pieces.triangles, mesh.twins.reshape(-1, 3)[pieces.triangles] // 3]
    keys = np.unique((around * len(necks) + pieces.lines[:, None])[around >= 0])
    holder, held = np.divmod(keys, max(len(necks), 1))
    line, at = members(starts(holder, len(mesh)), triangles)
    neck = held[at]
    origin, span = necks.starts.points[neck], (necks.ends.points - necks.starts.points)[neck]
    tail_side, head_side = cross(span, tails[line] - origin), cross(span, heads[line] - origin)
    differ = np.flatnonzero((tail_side > 0) != (head_side > 0))
    line, neck, origin, span = line[differ], neck[differ], origin[differ], span[differ]
    share = tail_side[differ] / (tail_side - head_side)[differ]
    along = dot(tails[line] + share * (heads - tails)[line] - origin, span) / dot(span, span)
    hits = np.flatnonzero((along >= 0) & (along <= 1))
    hits = hits[np.lexsort((share[hits], line[hits]))]
    return line[hits], neck[hits], tail_side[differ][hits] > 0


@helper
def _rests_on(point: complex, start: complex, end: complex, eps: float) -> bool:
    is_end = min(norm(point - start), norm(point - end)) <= eps
    return norm(nearest_on(point, start, end) - point) <= eps and not is_end


@kernel
def _uncrossed(
    starts: Points,
    ends: Points,
    start_heights: Floats,
    end_heights: Floats,
    eps: float,
    taken: Ints,
) -> int:
    count = 0
    for neck in range(len(starts)):
        a, b = starts[neck], ends[neck]
        low, high = start_heights[neck], end_heights[neck]
        taken[count] = neck
        count += 1
        for earlier in range(count - 1):
            other = taken[earlier]
            c, d = starts[other], ends[other]
            c_side, d_side = side(b - a, c - a, eps), side(b - a, d - a, eps)
            if c_side * d_side > 0:
                continue
            crosses = c_side * d_side < 0 and side(d - c, a - c, eps) * side(d - c, b - c, eps) < 0
            touches = _rests_on(c, a, b, eps) or _rests_on(d, a, b, eps)
            if not (crosses or touches or _rests_on(a, c, d, eps) or _rests_on(b, c, d, eps)):
                continue
            # Necks on different floors pass each other.
            below = min(start_heights[other], end_heights[other]) - max(low, high)
            above = min(low, high) - max(start_heights[other], end_heights[other])
            if max(below, above) <= 0.15 * min(norm(b - a), norm(d - c)):
                count -= 1
                break
    return count
