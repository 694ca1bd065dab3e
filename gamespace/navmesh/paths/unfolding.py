"""What floor a geodesic from one point can reach, by unfolding the triangles that it crosses.

A geodesic is a walk that is straight along the surface: lay its triangles flat, one after another,
and it is a straight line. So this is triangular expansion in a plane that has the eye at 0, as in
Chen and Han, "Shortest Paths on a Polyhedron", 1990.

On hills every vertex splits a window, without end. But a walk through a thin window is hardly
shorter than one by way of the vertex at its side, so the window is closed and that vertex relays
the walk. This is the discrete geodesic graph of Wang, Fang, Wu, Xin and He, 2017.
"""

from typing import Any, NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Records
from gamespace.jit import FULL, helper, inlined, kernel
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, following, norm, within
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh, Topology
from gamespace.navmesh.paths.expansion import Eye, holding, touches
from gamespace.navmesh.paths.vertices import SLACK

# Up to so many relays no window is closed, and walks are exact. With each one more, the detour that
# is allowed rises, which keeps the graph small. A walk picks the best of many relays, and so loses
# far less than this.
_FEW_RELAYS, _DETOUR_A_RELAY, _MOST_DETOUR = 200, 2.5e-6, 0.025

_FLAT = 1e-11  # radians by which rounding may change the angle round a vertex
_ALL_ROUND = 4 * np.pi

_EDGE = np.dtype(
    [
        ("apex", "c16"),  # the triangle's third vertex, if this edge runs from 0 along the x axis
        ("to_right", "c16"),  # the direction from the apex to the edge's head
        ("to_left", "c16"),  # and from the edge's tail to the apex
        ("length", "f8"),
        ("bearing", "f8"),  # at the apex, the angle from its wall to the edge's tail
        ("right", "i4"),  # the edges by which the two triangles beyond are entered, or WALL
        ("left", "i4"),
        ("vertex", "i4"),  # the apex
        ("is_relay", "?"),
    ],
    align=True,
)

UNFOLDED_WINDOW = np.dtype(
    [
        ("right", "c16"),
        ("left", "c16"),
        ("tail", "c16"),  # the ends of the entry edge, and its direction
        ("head", "c16"),
        ("along", "c16"),
        ("triangle", "i4"),
        ("entry", "i4"),
        ("parent", "i4"),  # the window before it, or -1
        ("right_is_relay", "?"),  # whether the ray ends at a relay
        ("left_is_relay", "?"),
    ],
    align=True,
)
"""The part of a triangle between two rays from the eye, which come in by the edge `entry`.

A triangle that holds the eye is seen whole. It has a window for each edge, whose rays are 0.
"""


class Limits(NamedTuple):
    """When a window is closed."""

    detour: float  # the most that going by a relay may add, as a share of the step to the relay
    reach: float  # no geodesic is followed farther, lest it circle a hill for ever


class Surface(NamedTuple):
    """A navmesh's own geometry: lengths and angles as they are on its slopes."""

    plan: Topology
    heights: Floats
    edges: Records
    angles: Floats  # at a corner, the angle of floor round it; elsewhere more than a turn
    is_corner: Bools  # the vertices on a wall with more than half a turn of floor round them
    is_relay: Bools  # the vertices in the open round which the floor cannot be laid flat
    limits: Limits


def has_slopes(mesh: NavMesh) -> bool:
    """Whether any triangle is not level. Storeys that only links join have no slopes."""
    return not mesh.is_level and bool((mesh.heights[mesh.tails] != mesh.heights[mesh.heads]).any())


def surface_of(mesh: NavMesh) -> Surface:
    """Measures a navmesh's triangles in their own planes."""
    count = len(mesh.points)
    edges, angles = np.zeros(len(mesh.tails), _EDGE), np.zeros(count)
    _lay_flat(mesh.topology, mesh.heights, mesh.walls, edges, angles)
    is_open = np.bincount(mesh.tails[mesh.twins == WALL], minlength=count) == 0
    is_relay = is_open & (np.abs(angles - 2 * np.pi) > _FLAT)
    is_corner = (np.bincount(mesh.tails[mesh.walls], minlength=count) > 0) & (
        angles > np.pi + _FLAT
    )
    # From about a whole turn on, as round the post of a spiral stair, every line grazes a corner.
    angles[~is_corner | (angles > 2 * np.pi - 1e-3)] = _ALL_ROUND
    edges["is_relay"] = is_relay[edges["vertex"]]
    limits = Limits(
        float(np.clip((is_relay.sum() - _FEW_RELAYS) * _DETOUR_A_RELAY, 0, _MOST_DETOUR)),
        8 * float(np.hypot(mesh.upright_diagonal, np.ptp(mesh.heights))),
    )
    return Surface(mesh.topology, mesh.heights, edges, angles, is_corner, is_relay, limits)


@helper
def _unit(vector: complex) -> complex:
    return vector * (1 / norm(vector)) if vector != 0 else 1 + 0j


@helper
def _in_frame_of(step: complex, rise: float, offset: complex, above: float) -> complex:
    """A point in space as its distance along a step and to the left of it."""
    length = max(np.sqrt(dot(step, step) + rise * rise), 1e-300)
    tilt = step * above - offset * rise
    aside = np.sqrt(cross(step, offset) ** 2 + dot(tilt, tilt))
    return complex((dot(step, offset) + rise * above) / length, aside / length)


@helper
def on_edge_frame(
    plan: Topology, heights: Floats, edge: int, point: complex, height: float
) -> complex:
    """Where a point of an edge's triangle lies, if the edge runs from 0 along the x axis."""
    tail, head = plan.tails[edge], plan.tails[following(edge)]
    step, rise = plan.points[head] - plan.points[tail], heights[head] - heights[tail]
    return _in_frame_of(step, rise, point - plan.points[tail], height - heights[tail])


@kernel
def _lay_flat(plan: Topology, heights: Floats, walls: Ints, edges: Records, angles: Floats) -> None:
    """Fills in the edges, and sums the angles round each vertex."""
    for at in range(len(edges)):
        edge, before = edges[at], following(following(at))
        tail, head, apex = plan.tails[at], plan.tails[following(at)], plan.tails[before]
        step, rise = plan.points[head] - plan.points[tail], heights[head] - heights[tail]
        edge["length"] = np.sqrt(dot(step, step) + rise * rise)
        edge["apex"] = on_edge_frame(plan, heights, at, plan.points[apex], heights[apex])
        back, fall = plan.points[apex] - plan.points[head], heights[apex] - heights[head]
        edge["to_left"] = _unit(edge["apex"])
        edge["to_right"] = -_unit(_in_frame_of(step, rise, back, fall))
        edge["right"], edge["left"] = plan.twins[following(at)], plan.twins[before]
        edge["vertex"] = apex
        angles[tail] += np.angle(edge["to_left"])
    for at in walls:
        bearing = 0.0
        while at != WALL:  # anticlockwise through the edges that leave the wall's vertex
            edges[following(at)]["bearing"] = bearing
            bearing += np.angle(edges[at]["to_left"])
            at = edges[at]["left"]


@helper
def open_windows(
    surface: Surface, point: complex, height: float, triangle: int, vertex: int, windows: Records
) -> int:
    """Lists the windows of the triangles that hold an eye, and of those next to them.

    Returns their count, or FULL. If the eye is the corner `vertex`, it looks only along the two
    wedges that graze its wall. Otherwise `vertex` may be -1.
    """
    plan, edges = surface.plan, surface.edges
    held = holding(plan, Eye(point, triangle, 0j, 0j, np.inf, 0.0), windows)
    if 9 * held + 3 > len(windows):
        return FULL
    count = 3 * held
    for at in range(count - 1, -1, -1):  # backwards, since this overwrites the list of triangles
        window, entry = windows[at], 3 * windows[at // 3]["triangle"] + at % 3
        edge, tail = edges[entry], -on_edge_frame(plan, surface.heights, entry, point, height)
        window["triangle"], window["entry"], window["parent"] = entry // 3, entry, -1
        window["tail"], window["head"], window["along"] = tail, tail + edge["length"], 1 + 0j
        window["right"] = window["left"] = 0j

        right, left = plan.tails[entry], plan.tails[following(entry)]
        to_right, to_left = plan.points[right] - point, plan.points[left] - point
        if plan.twins[entry] == WALL or cross(to_right, to_left) <= 0:
            continue
        if touches(to_right, to_left, plan.eps):
            continue
        angle = surface.angles[vertex] if vertex == edge["vertex"] else _ALL_ROUND
        width = np.angle(window["head"] * tail.conjugate())
        for wedge in range(1 if angle == _ALL_ROUND else 2):
            low = np.pi - 8 * SLACK - edge["bearing"] if wedge else 0.0
            high = width if wedge else angle - np.pi + 8 * SLACK - edge["bearing"]
            if angle == _ALL_ROUND:
                low, high = 0.0, width
            elif max(low, 0.0) >= min(high, width):
                continue
            behind, head = windows[count], window["head"]
            behind["entry"], behind["triangle"] = plan.twins[entry], plan.twins[entry] // 3
            behind["tail"], behind["head"], behind["along"] = head, tail, -1 + 0j
            behind["right"] = tail * np.exp(1j * low) if low > 0 else tail
            behind["left"] = tail * np.exp(1j * high) if high < width else head
            behind["right_is_relay"] = low <= 0 and surface.is_relay[right]
            behind["left_is_relay"] = high >= width and surface.is_relay[left]
            behind["parent"] = -1
            count += 1
    return count


@helper
def unfolded(window: Any, offset: complex) -> complex:
    """Where a point lies in the eye's plane, given where it is against the window's entry edge."""
    return complex(window["tail"] + window["along"] * offset)


@helper
def shows(window: Any, point: complex, eps: float) -> bool:
    """Whether a point of a window's triangle, in the eye's plane, is in the window."""
    return within(point, window["right"], window["left"], NEAR * eps)


@helper
def crossing(window: Any, ray: complex, length: float) -> float:
    """How far along a window's entry edge, which has this length, a ray from the eye crosses it."""
    slant = cross(ray, window["along"])
    return min(max(cross(window["tail"], ray) / slant, 0.0), length) if slant != 0 else 0.0


@inlined
def passes_on(window: Any, at: int, edge: Any, is_left: bool, limits: Limits, behind: Any) -> bool:
    """Narrows window number `at` to one far edge of its triangle, and puts the result in `behind`.

    Returns whether anything is left of it. `edge` is its entry. The arguments are records and not
    arrays, because numba counts a reference to each array at each call.
    """
    entry, apex = edge["left"] if is_left else edge["right"], unfolded(window, edge["apex"])
    right, left = window["right"], window["left"]
    is_past_right, is_before_left = cross(right, apex) > 0, cross(apex, left) > 0
    if entry == WALL or not (is_before_left if is_left else is_past_right):
        return False
    tail, head = (window["tail"], apex) if is_left else (apex, window["head"])
    if cross(head, tail) < 0 or min(dot(tail, tail), dot(head, head)) > limits.reach**2:
        return False  # the first is a sliver that rounding has turned over
    behind["right"], behind["right_is_relay"] = right, window["right_is_relay"]
    behind["left"], behind["left_is_relay"] = left, window["left_is_relay"]
    if is_left and is_past_right:
        behind["right"], behind["right_is_relay"] = apex, edge["is_relay"]
    elif is_before_left and not is_left:
        behind["left"], behind["left_is_relay"] = apex, edge["is_relay"]
    behind["tail"], behind["head"] = tail, head
    behind["along"] = window["along"] * (edge["to_left"] if is_left else edge["to_right"])
    behind["entry"], behind["triangle"], behind["parent"] = entry, entry // 3, at
    right, left = behind["right"], behind["left"]
    if behind["right_is_relay"] and _is_relayed(behind, right, left, limits.detour):
        return False
    return not (behind["left_is_relay"] and _is_relayed(behind, left, right, limits.detour))


@helper
def _is_relayed(window: Any, relay: complex, far_ray: complex, detour: float) -> bool:
    """Whether the walk by way of a relay is nearly as short even at the window's far side."""
    square = dot(relay, relay)
    if cross(relay, far_ray) ** 2 >= 2 * detour * square * dot(far_ray, far_ray):
        return False  # the usual answer, without a root or a division
    far = window["tail"] + window["along"] * crossing(window, far_ray, np.inf)
    return bool((1 - detour) * np.sqrt(square) + norm(far - relay) <= norm(far))


@helper
def grazes(window: Any, edge: Any, angle: float, eps: float) -> bool:
    """Whether a walk from the eye to a window's apex could wrap a corner of this `angle`."""
    if angle == _ALL_ROUND:
        return True
    apex = unfolded(window, edge["apex"])
    turn = apex * (window["along"] * edge["to_left"]).conjugate()
    bearing = edge["bearing"] + abs(np.angle(turn))
    doubt = SLACK + 4 * NEAR * eps / max(norm(apex), 1e-300)
    return bool(bearing <= angle - np.pi + doubt or bearing >= np.pi - doubt)
