"""What floor a straight walk from one point can reach, by triangular expansion.

Bungiu and others, "Efficient Computation of Visibility Polygons", 2014.
"""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Floats, Records
from gamespace.jit import FULL, helper
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, following, nearest_on, norm
from gamespace.navmesh.mesh.navmesh import WALL, Topology

WINDOW = np.dtype(
    [("right", "c16"), ("left", "c16"), ("triangle", "i4"), ("entry", "i4")], align=True
)
"""The part of a triangle between two rays from the eye. `entry` is the edge that they come in by.

A triangle that holds the eye is seen whole: its rays are 0 and its entry is -1.
"""


class Eye(NamedTuple):
    """A point to expand from, and the limits of what is wanted."""

    point: complex
    triangle: int
    right: complex  # the wedge to look into, under half a turn; both 0 to look all round
    left: complex
    reach: float  # windows wholly beyond this are left out
    walked: float  # how far it was to the eye, for comparison with `known`


@helper
def expand(mesh: Topology, eye: Eye, known: Floats, windows: Records) -> int:
    """Fills `windows` with all that the eye sees, and returns their count, or FULL.

    Each window passes through the far edges of its triangle, narrowed to them, until it meets a
    wall. The windows from `at` on are the queue of those that have yet to do so.

    `known` is empty, or holds the length of some walk to each vertex. Windows that such a walk
    reaches sooner throughout are left out.
    """
    held = holding(mesh, eye, windows)
    count = held
    at = 0
    while at < count:
        if count + 3 > len(windows):
            return FULL
        window = windows[at]
        for turn in range(3 if at < held else 2):
            if at < held:
                edge = 3 * window["triangle"] + turn
            else:
                edge = following(window["entry"] if turn == 0 else following(window["entry"]))
            if mesh.twins[edge] == WALL:
                continue
            tail, head = mesh.tails[edge], mesh.tails[following(edge)]
            to_tail, to_head = mesh.points[tail] - eye.point, mesh.points[head] - eye.point
            if at < held:
                if cross(to_tail, to_head) <= 0 or touches(to_tail, to_head, mesh.eps):
                    continue
                right, left = _overlap(to_tail, to_head, eye.right, eye.left)
                if right == 0:
                    continue
            else:
                # Exact signs decide where to go on. Tolerance only widens what counts as seen.
                if cross(to_tail, to_head) < 0:
                    continue  # rounding has turned a sliver over: going on could go round for ever
                right, left = window["right"], window["left"]
                if turn == 0:
                    if cross(right, to_head) <= 0:
                        continue
                    left = to_head if cross(to_head, left) > 0 else left
                else:
                    if cross(to_tail, left) <= 0:
                        continue
                    right = to_tail if cross(right, to_tail) > 0 else right
            if eye.reach < np.inf and norm(nearest_on(0j, to_tail, to_head)) > eye.reach:
                continue
            if len(known):
                lead = NEAR * mesh.eps - eye.walked
                if _beaten(to_tail, to_head, left, known[tail] + lead):
                    continue
                if _beaten(to_head, to_tail, right, known[head] + lead):
                    continue
            behind = windows[count]
            behind["right"], behind["left"] = right, left
            behind["entry"], behind["triangle"] = mesh.twins[edge], mesh.twins[edge] // 3
            count += 1
        at += 1
    return count


@helper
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
def _overlap(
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
def _beaten(vertex: complex, other: complex, far_ray: complex, known: float) -> bool:
    """Whether the walk through `vertex` wins even at the window's far end, and so all over it."""
    if known >= 0 and known * known >= dot(vertex, vertex):
        return False
    slant = cross(far_ray, other - vertex)
    share = min(max(cross(vertex, far_ray) / slant, 0.0), 1.0) if slant != 0 else 1.0
    step = (other - vertex) * share
    return known + norm(step) < norm(vertex + step)
