"""The points between which drops and jumps are tried.

They lie on the map's lattice or at corners of its geometry, so they share the map's symmetry.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, Points, as_points, as_xy
from gamespace.jit import kernel
from gamespace.jumps.body import Body, air_time, apex, skin
from gamespace.jumps.collision import Obstacles, ceiling_over, footing, gradients, is_clear
from gamespace.navmesh import NOWHERE, Lattice, NavMesh, Places, locate_vertically, project
from gamespace.navmesh.mesh import cross, triangles_near, wall_points
from gamespace.navmesh.paths import Vertices, straight_walks

MOST_STATIONS = 100_000
# The spacing aims at the usual number of stations on ledges. It exceeds its usual widest, which is
# in heights of the agent like the finest, only to keep to the most.
_USUAL_ON_LEDGES, _MOST_ON_LEDGES = 600, 4000
_FINEST, _USUAL_WIDEST = 0.35, 1.35
_SHARP = np.radians(15)  # a turn of the floor's outline that counts as a corner


class TooManyStations(Exception):
    """The level has more than MOST_STATIONS places to take off from and land on."""


class Role(IntEnum):
    """Why a station is where it is."""

    LEDGE = 0  # on the edge of the navmesh, where the floor falls away
    OPEN = 1  # on the open floor
    UNDER = 2  # at the foot of a ledge, for a hole that leaves no room for a longer arc
    PERCH = 3  # off the navmesh: on a beam, post or crate that erosion removed


class Rim(IntEnum):
    """What lies beyond an edge of the navmesh, from the most open to the least."""

    LEDGE = 0
    HURDLE = 1  # something that a jump may clear
    WALL = 2


class Stations(NamedTuple):
    """Places to take off from and land on, in the order of x. A perch's triangle is NOWHERE."""

    points: Points
    heights: Floats
    triangles: Ints
    roles: Ints
    coarseness: Ints  # 1, 2 or 4: the step, in spacings, of the coarsest lattice that it is on
    ceilings: Floats  # the height of the first face straight above

    @property
    def places(self) -> Places:
        return Places(self.points, self.heights, self.triangles)


class Layout(NamedTuple):
    """A floor's stations, and what lies beyond each of its edges."""

    stations: Stations
    rims: Ints
    spacing: float  # of the stations on ledges; the others are twice as far apart


def lay_out(
    mesh: NavMesh, inset: float, lattice: Lattice, level: Obstacles, solids: Floats, body: Body
) -> Layout:
    """Places the stations on a navmesh that keeps `inset` from its walls and ledges."""
    rims = np.full(len(mesh.twins), Rim.WALL.value)
    rims[mesh.walls] = rims_beyond(mesh, level, body, mesh.walls, np.full(len(mesh.walls), 0.5))
    spacing = _spacing(mesh, body, float(np.abs(mesh.vectors[rims == Rim.LEDGE]).sum()))

    parts = []  # coarse before fine, since the first of two on one spot is kept
    for coarseness in (4, 2, 1):
        edges, shares = _on_outline(mesh, lattice, coarseness * spacing)
        found = rims_beyond(mesh, level, body, edges, shares)
        np.minimum.at(rims, edges, found)
        edges, shares = edges[found == Rim.LEDGE], shares[found == Rim.LEDGE]
        parts.append((mesh.along(edges, shares), Role.LEDGE, coarseness))
    ledges = parts[-1][0]
    # Where a body that steps off each ledge is just clear of it, and the floor under that.
    past = ledges.points + _outward(mesh, edges) * (inset + 1.2 * body.radius)
    under = locate_vertically(mesh, past, ledges.heights - body.climb, body.drop, 0)
    in_open = _on_lattice(mesh, lattice, 2 * spacing)
    parts += [
        (_on_lattice(mesh, lattice, 4 * spacing), Role.OPEN, 4),
        (in_open, Role.OPEN, 2),
        (_in_tight_places(mesh, lattice, spacing, Places.join([ledges, in_open])), Role.OPEN, 4),
        (under[under.found], Role.UNDER, 4),
        (_perches(mesh, inset, lattice, 2 * spacing, level, solids, body), Role.PERCH, 2),
    ]
    return Layout(_stations(parts, level, body), rims, spacing)


def _spacing(mesh: NavMesh, body: Body, ledge_length: float) -> float:
    """The distance between stations along a ledge, in map units.

    The work grows with the square of their number, and a level with more ledges has longer walks,
    which hide a coarser choice. It grows by factors of √2, so that most edits do not change it.
    """
    farthest = air_time(body, body.lift, -min(body.drop, float(np.ptp(mesh.heights))))
    wanted = max(
        min(ledge_length / _USUAL_ON_LEDGES, _USUAL_WIDEST * body.height),
        ledge_length / _MOST_ON_LEDGES,
        mesh.diagonal / 500,  # at most so many stations across the level,
        body.lift / body.curvature / 12,  # along a jump on level ground,
        farthest / 40,  # and along the longest arc
    )
    finest = _FINEST * body.height
    return float(finest * 2 ** (np.ceil(2 * np.log2(max(wanted / finest, 1))) / 2))


def _stations(parts: list[tuple[Places, Role, int]], level: Obstacles, body: Body) -> Stations:
    """The distinct stations among some groups of places, each with its role and coarseness."""
    groups, roles, coarseness = zip(*parts, strict=True)
    places, sizes = Places.join(groups), [len(group) for group in groups]
    distinct = np.unique(np.round(places.positions * 8 / skin(body)), axis=0, return_index=True)[1]
    if len(distinct) > MOST_STATIONS:
        raise TooManyStations
    order = distinct[np.argsort(places.points.real[distinct], kind="stable")]
    places, ceilings = places[order], np.empty(len(order))
    _ceilings(level, body, places.points, places.heights, ceilings)
    labels = np.repeat(roles, sizes)[order], np.repeat(coarseness, sizes)[order]
    return Stations(places.points, places.heights, places.triangles, *labels, ceilings)


def _in_tight_places(mesh: NavMesh, lattice: Lattice, spacing: float, others: Places) -> Places:
    """Points on the outline with no straight walk to any `others` nearby, as in a shaft."""
    places = mesh.along(*_on_outline(mesh, lattice, 2 * spacing))
    served = straight_walks(mesh, Vertices.free(places), Vertices.free(others), 2.3 * spacing)[0]
    return places[np.bincount(served, minlength=len(places)) == 0]


def _outward(mesh: NavMesh, edges: Ints) -> Points:
    """The unit vector that points off the floor, square to each of some edges."""
    return np.asarray(-1j * mesh.vectors[edges] / np.abs(mesh.vectors[edges]))


def _on_outline(mesh: NavMesh, lattice: Lattice, spacing: float) -> tuple[Ints, Floats]:
    """Points on the floor's outline and at its outer corners, as (edge, share of it).

    A corner is listed on both its edges, since only one of them may be a ledge.
    """
    edges, shares = wall_points(mesh, lattice, spacing)
    is_corner = turns(mesh) > _SHARP
    corners = [mesh.walls[is_corner[ends[mesh.walls]]] for ends in (mesh.tails, mesh.heads)]
    at_ends = np.repeat([0.0, 1.0], [len(some) for some in corners])
    return np.concatenate([edges, *corners]), np.append(shares, at_ends)


def turns(mesh: NavMesh) -> Floats:
    """For each vertex, the radians by which the outline turns: positive at an outer corner."""
    arriving, leaving = np.ones((2, len(mesh.points)), np.complex128)
    arriving[mesh.heads[mesh.walls]] = leaving[mesh.tails[mesh.walls]] = mesh.vectors[mesh.walls]
    return np.angle(leaving * arriving.conj())


def _on_lattice(mesh: NavMesh, lattice: Lattice, spacing: float) -> Places:
    """The lattice's corners, on each storey that they fall on."""
    tiles = as_xy(lattice.to_tiles(mesh.points, spacing))
    columns, rows = map(np.arange, np.floor(tiles.min(axis=0)), tiles.max(axis=0) + 1)
    points = lattice.from_tiles((columns[:, None] + 1j * rows).ravel(), spacing)
    which, triangles = triangles_near(mesh, points, 0.0)
    places = project(mesh, points[which], triangles)
    return places[np.abs(places.points - points[which]) <= 1e-6 * spacing]


def _perches(
    mesh: NavMesh,
    inset: float,
    lattice: Lattice,
    spacing: float,
    level: Obstacles,
    solids: Floats,
    body: Body,
) -> Places:
    """Points on the outlines of the level's ground where the body stands, far from any navmesh."""
    ground = solids[np.hypot(*gradients(solids).T) <= body.steepest]
    positions, corners = np.unique(ground.reshape(-1, 3), axis=0, return_inverse=True)
    corners, plan = corners.reshape(-1, 3), as_points(ground)
    is_clockwise = cross(plan[:, 1] - plan[:, 0], plan[:, 2] - plan[:, 0]) < 0
    corners[is_clockwise] = corners[is_clockwise, ::-1]
    tops = NavMesh(as_points(positions), positions[:, 2].copy(), np.unique(corners, axis=0))
    spots = tops.along(*_on_outline(tops, lattice, spacing))

    feet = np.empty(len(spots))
    _footings(level, body, spots.points, spots.heights, feet)
    spots = Places(spots.points, feet, np.full(len(spots), NOWHERE))[np.isfinite(feet)]
    # A spot this near the navmesh is on the ledge that erosion cut off, which a run-up reaches.
    reach = 1.5 * inset
    which, triangles = triangles_near(mesh, spots.points, reach)
    nearest = project(mesh, spots.points[which], triangles)
    is_near = np.abs(nearest.points - spots.points[which]) <= reach
    is_near &= np.abs(nearest.heights - spots.heights[which]) <= body.climb + reach / 2
    return spots[np.bincount(which[is_near], minlength=len(spots)) == 0]


def rims_beyond(mesh: NavMesh, level: Obstacles, body: Body, edges: Ints, shares: Floats) -> Ints:
    """The `Rim` beyond each of some points on the floor's outline."""
    places = mesh.along(edges, shares)
    points = places.points + _outward(mesh, edges) * body.radius

    def fits(rise: float) -> Bools:
        """Whether a slightly thinner body has room there, with its feet `rise` over the floor."""
        clear = np.empty(len(points), np.bool_)
        knees, heads = places.heights + rise + body.climb, places.heights + rise + body.height
        _are_clear(level, points, 0.75 * body.radius, knees, heads - skin(body), clear)
        return clear

    is_hurdle = np.any([fits(share * apex(body)) for share in (1 / 3, 2 / 3, 1)], axis=0)
    return np.select([fits(0.0), is_hurdle], [Rim.LEDGE.value, Rim.HURDLE.value], Rim.WALL.value)


@kernel
def _are_clear(
    level: Obstacles, points: Points, radius: float, low: Floats, high: Floats, clear: Bools
) -> None:
    for at in range(len(points)):
        clear[at] = is_clear(level, points[at], radius, low[at], high[at])


@kernel
def _footings(level: Obstacles, body: Body, points: Points, heights: Floats, feet: Floats) -> None:
    for at in range(len(points)):
        feet[at] = footing(level, body, points[at], heights[at])


@kernel
def _ceilings(level: Obstacles, body: Body, points: Points, heights: Floats, out: Floats) -> None:
    for at in range(len(points)):
        out[at] = ceiling_over(level, points[at], skin(body), heights[at] + body.height / 2)
