"""A navmesh as seen from above, without most of the vertices that only shape its slopes."""

import numpy as np

from gamespace.arrays import Ints, Points, smallest_of_each
from gamespace.navmesh.mesh.geometry import cross, following
from gamespace.navmesh.mesh.navmesh import WALL, NavMesh, Topology, pair_edges

_MOST_ROUNDS = 200
_THINNEST = 1e-4  # a new triangle's height, as a share of its longest side


def plan_view(mesh: NavMesh) -> Topology:
    """The same floor within the same walls, in fewer triangles. Vertices keep their numbers.

    A view across the floor is split at every vertex that it passes, so on hills it is far quicker
    to find here. Edges are collapsed and nothing is retriangulated, so floors may be stacked.
    """
    wall_leads_to = np.full(len(mesh.points), -1)
    wall_leads_to[mesh.tails[mesh.walls]] = mesh.heads[mesh.walls]
    triangles = mesh.triangles[mesh.walkable]
    is_inner = np.bincount(triangles.ravel(), minlength=len(mesh.points)) > 0
    is_inner &= wall_leads_to < 0
    if mesh.is_level or is_inner.sum() <= len(mesh.walls):
        return mesh.topology
    random = np.random.default_rng(0)
    for _ in range(_MOST_ROUNDS):
        if 4 * is_inner.sum() <= len(mesh.walls):
            break
        moved, onto = _collapses(mesh.points, triangles, np.flatnonzero(is_inner), random)
        renamed = np.arange(len(mesh.points))
        renamed[moved], is_inner[moved] = onto, False
        triangles = renamed[triangles]
        triangles = triangles[(triangles != np.roll(triangles, 1, axis=1)).all(axis=1)]
    tails = triangles.ravel()
    twins = pair_edges(tails, len(mesh.points))
    twins[wall_leads_to[tails] == tails[following(np.arange(len(tails)))]] = WALL
    return mesh.topology._replace(tails=tails, twins=twins)


def _collapses(
    points: Points, triangles: Ints, inner: Ints, random: np.random.Generator
) -> tuple[Ints, Ints]:
    """Some `inner` vertices, no two of them neighbours, and a neighbour that each can move onto.

    Each tries one of its nearest neighbours, and may move if that turns no triangle over.
    """
    ranks = np.zeros(len(points))
    ranks[inner] = 1 + random.random(len(inner))
    edges = np.flatnonzero(ranks[triangles.ravel()])
    tails, heads, apexes = (np.roll(triangles, -turn, axis=1).ravel()[edges] for turn in range(3))
    is_outranked = np.bincount(tails, ranks[heads] > ranks[tails], len(points)) > 0
    tails, heads, apexes = (each[~is_outranked[tails]] for each in (tails, heads, apexes))

    lengths = np.abs(points[heads] - points[tails]) * random.uniform(1, 3, len(tails))
    tried = smallest_of_each(tails, lengths)
    moved, onto = tails[tried], heads[tried]
    which = np.searchsorted(moved, tails)
    to_head, to_apex = (points[each] - points[onto[which]] for each in (heads, apexes))
    longest = np.abs([to_head, to_apex, to_apex - to_head]).max(axis=0)
    is_spoilt = cross(to_head, to_apex) <= _THINNEST * longest**2
    is_spoilt &= (heads != onto[which]) & (apexes != onto[which])
    may_move = np.bincount(which, is_spoilt, len(moved)) == 0
    return moved[may_move], onto[may_move]
