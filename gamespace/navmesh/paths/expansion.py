"""What floor a straight walk from one point can reach, by triangular expansion.

Bungiu and others, "Efficient Computation of Visibility Polygons", 2014.
"""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Records
from gamespace.jit import FULL, helper, inlined
from gamespace.navmesh.mesh.geometry import (
    NEAR,
    cross,
    dot,
    following,
    nearest_on,
    norm,
    side,
    within,
)
from gamespace.navmesh.mesh.navmesh import WALL, Topology

WINDOW = np.dtype(
    [("right", "c16"), ("left", "c16"), ("triangle", "i4"), ("entry", "i4"), ("apex", "i4")],
    align=True,
)
"""The part of a triangle between two rays from the eye. `entry` is the edge that they come in by.

`apex` is the vertex opposite that edge if the window shows it, and otherwise -1. A triangle that
holds the eye is seen whole: its rays are 0, and its entry and apex are -1.
"""

KNOWN = np.dtype([("length", "f8"), ("root", "c16"), ("is_wound", "?")], align=True)
"""Some walk to a vertex of the mesh: its length, and the point where its last step starts.

Where the floor winds more than once round a vertex, that point does not tell which way it came.
"""


class Eye(NamedTuple):
    """A point to expand from, and the limits of what is wanted."""

    point: complex
    triangle: int
    right: complex  # the wedge to look into, at most half a turn; both 0 to look all round
    left: complex
    reach: float  # windows wholly beyond this are left out
    walked: float  # how far it was to the eye, for comparison with `known`


@inlined
def expand(mesh: Topology, eye: Eye, known: Records | None, windows: Records) -> int:
    """Fills `windows` with all that the eye sees, and returns their count, or FULL.

    Each window passes through the two far edges of its triangle, narrowed to them, until it meets
    a wall. The windows from `at` on are the queue of those that have yet to do so.

    If a walk to each vertex is `known`, windows that those reach sooner throughout are left out.
    """
    points, tails, twins, eps = mesh
    at = holding(mesh, eye, windows)
    count = _first_windows(mesh, eye, windows, at)
    lead = NEAR * eps - eye.walked
    while at < count and count + 3 <= len(windows):
        window = windows[at]
        right, left, entry = window["right"], window["left"], window["entry"]
        window["triangle"] = triangle = entry // 3
        right_edge = entry + 1 if entry < 3 * triangle + 2 else entry - 2
        left_edge = entry - 1 if entry > 3 * triangle else entry + 2
        on_right, apex, on_left = tails[right_edge], tails[left_edge], tails[entry]
        to_right, to_left = points[on_right] - eye.point, points[on_left] - eye.point
        to_apex = points[apex] - eye.point
        # Exact signs decide where to go on. Tolerance only widens what counts as seen.
        window["apex"] = apex if within(to_apex, right, left, eps) else -1
        meets_right, meets_left = cross(right, to_apex) > 0, cross(to_apex, left) > 0
        inner_left, inner_right = to_apex if meets_left else left, to_apex if meets_right else right
        # Where rounding has turned a sliver over, going on could go round for ever.
        goes_right = meets_right & (twins[right_edge] != WALL) & (cross(to_right, to_apex) >= 0)
        goes_left = meets_left & (twins[left_edge] != WALL) & (cross(to_apex, to_left) >= 0)
        if eye.reach < np.inf:
            goes_right &= _is_in_reach(to_right, to_apex, eye.reach)
            goes_left &= _is_in_reach(to_apex, to_left, eye.reach)
        if known is not None:
            by_apex, to_root = known[apex]["length"] + lead, known[apex]["root"] - eye.point
            is_lost = meets_right and meets_left and by_apex < norm(to_apex)
            is_lost = is_lost and not known[apex]["is_wound"]
            goes_right = goes_right and not (
                (is_lost and _comes_from(to_root, to_apex, to_right, right, eps) < 0)
                or _beaten(to_apex, to_right, right, by_apex)
                or _beaten(to_right, to_apex, inner_left, known[on_right]["length"] + lead)
            )
            goes_left = goes_left and not (
                (is_lost and _comes_from(to_root, to_apex, to_left, left, eps) > 0)
                or _beaten(to_apex, to_left, left, by_apex)
                or _beaten(to_left, to_apex, inner_right, known[on_left]["length"] + lead)
            )
        # Both are written and only those that go on are counted, which leaves nothing to guess.
        _put(windows[count], right, inner_left, twins[right_edge])
        count += goes_right
        _put(windows[count], inner_right, left, twins[left_edge])
        count += goes_left
        at += 1
    return count if count + 3 <= len(windows) else FULL


@inlined
def _first_windows(mesh: Topology, eye: Eye, windows: Records, held: int) -> int:
    """Adds the windows just behind the `held` triangles, and returns the count of them all."""
    count = held
    for at in range(held):
        windows[at]["apex"] = -1
        for edge in range(3 * windows[at]["triangle"], 3 * windows[at]["triangle"] + 3):
            to_tail = mesh.points[mesh.tails[edge]] - eye.point
            to_head = mesh.points[mesh.tails[following(edge)]] - eye.point
            if mesh.twins[edge] == WALL or cross(to_tail, to_head) <= 0:
                continue
            right, left = overlap(to_tail, to_head, eye.right, eye.left)
            if right != 0 and not touches(to_tail, to_head, mesh.eps) and count < len(windows):
                _put(windows[count], right, left, mesh.twins[edge])
                count += 1
    return count


@inlined
def vertex_shown(mesh: Topology, window: Any, which: int) -> int:
    """One of the vertices that `count_shown` counts."""
    is_whole = window["entry"] < 0
    return int(mesh.tails[3 * window["triangle"] + which] if is_whole else window["apex"])


@helper
def count_shown(window: Any) -> int:
    """How many vertices a window shows that the one before it did not."""
    return 3 if window["entry"] < 0 else int(window["apex"] >= 0)


@helper
def _put(window: Any, right: complex, left: complex, entry: int) -> None:
    window["right"], window["left"], window["entry"] = right, left, entry


@inlined
def holding(mesh: Topology, eye: Eye, windows: Records) -> int:
    """Lists the triangles that hold the eye: one, two across an edge, or a vertex's fan."""
    windows[0]["triangle"] = eye.triangle
    count = 1
    at = 0
    while at < count and count + 3 <= len(windows):
        window = windows[at]
        window["right"], window["left"], window["entry"] = 0j, 0j, -1
        for edge in range(3 * window["triangle"], 3 * window["triangle"] + 3):
            to_tail = mesh.points[mesh.tails[edge]] - eye.point
            to_head = mesh.points[mesh.tails[following(edge)]] - eye.point
            if mesh.twins[edge] != WALL and touches(to_tail, to_head, mesh.eps):
                windows[count]["triangle"] = mesh.twins[edge] // 3
                earlier = 0
                while windows[earlier]["triangle"] != windows[count]["triangle"]:
                    earlier += 1
                count += earlier == count
        at += 1
    return count


@helper
def touches(to_tail: complex, to_head: complex, eps: float) -> bool:
    """Whether the eye lies on an edge, given the vectors from the eye to the edge's ends."""
    along = to_head - to_tail
    if abs(cross(to_tail, along)) > 2 * NEAR * eps * (abs(along.real) + abs(along.imag)):
        return False  # the usual answer, without a root or a division
    return to_tail == 0 or to_head == 0 or norm(nearest_on(0j, to_tail, to_head)) <= NEAR * eps


@helper
def overlap(
    right: complex, left: complex, limit_right: complex, limit_left: complex
) -> tuple[complex, complex]:
    """The wedge that two wedges share, or zeros."""
    if limit_right == 0:
        return right, left
    if cross(right, limit_right) >= 0 and cross(limit_right, left) >= 0:
        right = limit_right
    elif cross(limit_right, right) < 0 or cross(right, limit_left) < 0:
        return 0j, 0j
    return right, limit_left if cross(limit_left, left) > 0 else left


@helper
def _is_in_reach(to_tail: complex, to_head: complex, reach: float) -> bool:
    """Whether some of an edge is within `reach` of the eye."""
    return dot(to_tail, to_tail) < reach**2 or norm(nearest_on(0j, to_tail, to_head)) <= reach


@helper
def _comes_from(root: complex, apex: complex, other: complex, far_ray: complex, eps: float) -> int:
    """1 or -1 if the step from `root` to `apex` crosses all of a window from its left or right.

    The window lies between the apex and `far_ray`, and ends at the edge from the apex to `other`.
    If the step makes the shorter walk to the apex, it does so to each ray that it crosses. No
    shortest walk goes on along those: Chen and Han, "Shortest Paths on a Polyhedron", 1990.
    """
    sides = side(apex, root, NEAR * eps) + side(far_ray, root, NEAR * eps)
    sides += side(other - apex, root - apex, NEAR * eps)
    return int(sides == 3) - int(sides == -3)


@helper
def _beaten(vertex: complex, other: complex, far_ray: complex, known: float) -> bool:
    """Whether the walk through `vertex` wins even at the window's far end, and so all over it."""
    along = other - vertex
    slant = cross(far_ray, along)
    share = min(max(cross(vertex, far_ray) / slant, 0.0), 1.0) if slant != 0 else 1.0
    end = vertex + along * share
    return bool(max(known + share * norm(along), 0.0) ** 2 < dot(end, end))
