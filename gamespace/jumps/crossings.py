"""Lists the straight lines between stations that leave the floor and are within a jump.

This looks only at the navmesh, and is cheap. It rules out most pairs before any arc is swept.
"""

from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Records
from gamespace.jit import FULL, helper, kernel, with_room
from gamespace.jumps.body import Body, air_time, apex
from gamespace.jumps.stations import Layout, Rim, Role, Stations
from gamespace.navmesh import NOWHERE, WALL, NavMesh
from gamespace.navmesh.mesh import cross, following, norm

CROSSING = np.dtype(
    [
        ("tail", "i8"),
        ("head", "i8"),
        ("leaves", "f8"),  # how far along the line the tail's navmesh ends, in plan view
        ("leaves_at", "f8"),  # its height there
        ("enters", "f8"),  # how far along the line the head's navmesh begins
        ("enters_at", "f8"),
        ("least", "f8"),  # about the least that it can cost, in map units
    ]
)
"""A line from one station to another. Where one floor lies over the other, `enters` < `leaves`."""

LONGEST_RUN = 3.0
"""The longest run-up or run-out, in spacings. A longer one would pass a nearer station."""

# A fall of more than these many heights of the agent is tried only between coarser stations.
_DEEP_FALL, _VERY_DEEP_FALL = 3.3, 7.7


class _Floor(NamedTuple):
    """For each edge of a navmesh: where it starts, the edge behind it, and its `Rim` if none."""

    tails: Floats  # rows of x, y and height
    twins: Ints
    rims: Ints


def crossings(mesh: NavMesh, layout: Layout, body: Body, tails: Ints, is_head: Bools) -> Records:
    """The crossings from some stations to those that `is_head` marks, in the order of the tails."""
    stations = layout.stations
    starts = np.c_[mesh.points.real, mesh.points.imag, mesh.heights][mesh.tails]
    floor = _Floor(starts, mesh.twins, layout.rims)
    lowest = float(stations.heights.min(initial=np.inf))

    def attempt(room: int) -> Records | None:
        found = np.empty(room, CROSSING)
        count = _scan(floor, stations, layout.spacing, lowest, body, tails, is_head, found)
        return None if count == FULL else found[:count]

    return with_room(attempt, 256 * len(tails) + 1)


@helper
def _follow(
    corners: Floats, twins: Ints, start: complex, height: float, triangle: int, line: complex
) -> tuple[float, float, int]:
    """Follows a line over the navmesh, from triangle to triangle, until it ends or meets a wall.

    Returns the share of it that is on the floor, the height there, and the wall's edge, or -1.
    """
    done = 0.0
    if triangle == NOWHERE:
        return done, height, -1
    for _ in range(len(twins)):
        # A line leaves a triangle by the first edge that it crosses outwards.
        share, leaving, beyond = np.inf, -1, height
        for edge in range(3 * triangle, 3 * triangle + 3):
            tail, after = complex(corners[edge, 0], corners[edge, 1]), following(edge)
            side = complex(corners[after, 0], corners[after, 1]) - tail
            slant = cross(line, side)
            if slant > 1e-9 * (abs(line.real) + abs(line.imag)) * norm(side):
                at = cross(tail - start, side) / slant
                if at < share:
                    along = min(max(cross(tail - start, line) / slant, 0.0), 1.0)
                    share, leaving = at, edge
                    beyond = corners[edge, 2] + along * (corners[after, 2] - corners[edge, 2])
        if share >= 1 - 1e-9:
            return 1.0, height + (beyond - height) * (1 - done) / (share - done), -1
        done, height = max(done, share), beyond
        if twins[leaving] == WALL:
            return done, height, leaving
        triangle = twins[leaving] // 3
    return done, height, -1


@helper
def _least_coarseness(fall: float) -> int:
    """How coarse the stations at both ends of a fall must be. It is in heights of the agent."""
    if fall > _VERY_DEEP_FALL:
        return 4
    return 2 if fall > _DEEP_FALL else 1


@kernel
def _scan(
    floor: _Floor,
    stations: Stations,
    spacing: float,
    lowest: float,
    body: Body,
    tails: Ints,
    is_head: Bools,
    found: Records,
) -> int:
    """Scans the strip of stations that each tail can reach. Returns the count, or FULL.

    A crossing must start or end at its ledge, unless it goes over a hurdle. Any other lies between
    two that do. A deep fall is long, so coarser stations give it the same relative accuracy. A
    fall that ends under a ceiling lower than its start is tried only onto a ledge, such as a sill.
    """
    points, heights, triangles, roles, coarseness, ceilings = stations
    corners, twins, rims = floor
    xs, count = points.real.copy(), 0
    # How far the body's centre can go beyond the navmesh, square to the ledge, before it falls.
    overhang = 2.5 * body.radius
    # How far a take-off or landing may be from its station, in plan view and in height.
    slack = LONGEST_RUN * spacing + overhang
    height_slack = body.climb + body.radius * body.steepest
    for tail in tails:
        start, height = points[tail], heights[tail]
        reach = air_time(body, body.lift, max(lowest - height, -body.drop)) + slack
        strip = np.searchsorted(xs, start.real - reach), np.searchsorted(xs, start.real + reach)
        for head in range(*strip):
            line, rise = points[head] - start, heights[head] - height
            if not is_head[head] or abs(line.imag) > reach:
                continue
            if not -body.drop - height_slack <= rise <= apex(body) + height_slack:
                continue
            if min(coarseness[tail], coarseness[head]) < _least_coarseness(-rise / body.height):
                continue
            if ceilings[head] < height and roles[head] != Role.LEDGE:
                continue
            rise, length = min(max(rise, -body.drop), apex(body)), norm(line)
            # A station at the foot of a ledge serves only the ledge right above it.
            if length > 1.5 * spacing + overhang and Role.UNDER.value in (roles[tail], roles[head]):
                continue
            carry = air_time(body, body.lift, rise)
            if not 1e-3 * spacing < length <= carry + slack:
                continue
            share, leaves_at, edge = _follow(corners, twins, start, height, triangles[tail], line)
            leaves = share * length
            is_from_ledge = roles[tail] != Role.OPEN and leaves < spacing / 2
            rim = rims[edge] if edge >= 0 and not is_from_ledge else Rim.LEDGE.value
            # With all the line on the tail's floor, the head is on that floor or below it.
            if rim == Rim.WALL or (share == 1 and heights[head] <= leaves_at + body.climb / 2):
                continue
            share, enters_at, edge = _follow(
                corners, twins, points[head], heights[head], triangles[head], -line
            )
            enters = (1 - share) * length
            is_onto_ledge = roles[head] != Role.OPEN and length - enters < spacing / 2
            if edge >= 0 and rims[edge] == Rim.WALL and rise > -body.climb and not is_onto_ledge:
                continue
            if not (is_from_ledge or is_onto_ledge or rim == Rim.HURDLE):
                continue
            # The run-up or the run-out is too long.
            if max(leaves, length - max(enters, leaves + carry)) > slack:
                continue
            # The gap is too wide. A short line is kept, since it may lead along a beam.
            if enters - leaves > carry + 3 * overhang and length > LONGEST_RUN * spacing:
                continue
            if count == len(found):
                return FULL
            least = length
            if rise < -height_slack:
                least = max(length, air_time(body, 0.0, rise + height_slack))
            crossing = found[count]
            crossing["tail"], crossing["head"], crossing["least"] = tail, head, least
            crossing["leaves"], crossing["leaves_at"] = leaves, leaves_at
            crossing["enters"], crossing["enters_at"] = enters, enters_at
            count += 1
    return count
