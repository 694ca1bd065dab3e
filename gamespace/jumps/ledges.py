"""The ledges that links lead off or onto, and the few links that stand for all the others there.

A ledge has a fan of links at every station. People, pictures and engines need only the way straight
across.
"""

from typing import NamedTuple

import numpy as np
from scipy.spatial import KDTree

from gamespace.arrays import Floats, Ints, members, smallest_of_each
from gamespace.jumps.body import Body, Move
from gamespace.jumps.collision import Obstacles
from gamespace.jumps.detours import Ways, detours
from gamespace.jumps.stations import Layout, Rim, Role, beyond, turns
from gamespace.navmesh import Links, NavMesh


class Ledges(NamedTuple):
    """The edges of the navmesh where the floor falls away, in short pieces."""

    segments: Floats  # two positions each
    widths: Floats  # of the real ledge beside each, which erosion has not shortened; in map units
    stations: Ints  # the nearest to each


def ledges_of(mesh: NavMesh, inset: float, layout: Layout, level: Obstacles, body: Body) -> Ledges:
    """Measures the ledges of a navmesh that keeps `inset` from them."""
    on_ledge = np.flatnonzero(layout.stations.roles == Role.LEDGE)
    edges = np.flatnonzero(layout.rims == Rim.LEDGE)
    lengths = np.abs(mesh.vectors[edges])
    # The real outline is longer at an outer corner, and shorter at an inner one.
    corners = inset * np.tan(turns(mesh).clip(-np.pi / 2, np.pi / 2) / 2)
    widths = (lengths + corners[mesh.tails[edges]] + corners[mesh.heads[edges]]).clip(min=0)
    counts = np.ceil(8 * lengths / layout.spacing).astype(np.int64) * bool(len(on_ledge))
    first = np.append(0, counts.cumsum())
    edge, piece = members(first, np.arange(len(edges)))
    middles = (piece - first[edge] + 0.5) / counts[edge]
    is_ledge = beyond(mesh, level, body, edges[edge], middles) == Rim.LEDGE
    edge, middles = edge[is_ledge], middles[is_ledge]
    ends = [mesh.along(edges[edge], middles + half / counts[edge]) for half in (-0.5, 0.5)]
    segments = np.stack([end.positions for end in ends], axis=1)
    nearest = KDTree(layout.stations.places[on_ledge].positions).query(segments.mean(axis=1))[1]
    return Ledges(segments, widths[edge] / counts[edge], on_ledge[nearest])


def anchors_of(layout: Layout, body: Body, links: Links) -> Ints:
    """The station at whose ledge each link is: its head if it leads up onto one, else its tail."""
    is_ledge, heights = layout.stations.roles == Role.LEDGE, layout.stations.heights
    climbs = heights[links.heads] > heights[links.tails] + body.climb
    is_onto = is_ledge[links.heads] & (climbs | ~is_ledge[links.tails])
    return np.where(is_onto, links.heads, links.tails)


def main_links(
    mesh: NavMesh,
    layout: Layout,
    body: Body,
    links: Links,
    moves: Ints,
    walks: tuple[Ints, Ints, Floats],
) -> Ints:
    """Picks the shortest link between each ledge station and each floor that it is joined to.

    A link is left out if walks and easier links get there with no great detour. So the picks reach
    every island that all the links do. The ends of `links` are the stations.
    """
    stations, anchors = layout.stations, anchors_of(layout, body, links)
    others = links.tails + links.heads - anchors
    storeys = np.round((stations.heights[others] - stations.heights[anchors]) / (2.3 * body.height))
    keys = np.c_[anchors, anchors == links.heads, mesh.islands[stations.triangles[others]], storeys]
    groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    spans = np.abs(stations.points[links.heads] - stations.points[links.tails])
    count = max(len(stations.points), walks[0].max(initial=0) + 1)

    picks = np.empty(0, np.int64)
    for move in (Move.DROP, Move.BALANCE, Move.JUMP):
        own = np.flatnonzero((moves == move) & ~np.isin(groups, groups[picks]))
        own = own[smallest_of_each(groups[own], spans[own])]
        own = own[np.argsort(links.tails[own], kind="stable")]
        known = links.tails[picks], links.heads[picks], links.lengths[picks]
        ways = Ways.of(count, known, walks)
        limits = 1.5 * links.lengths[own] + (1 if move is Move.DROP else 3) * body.height
        is_needed = detours(ways, links.tails[own], links.heads[own], limits) > limits
        picks = np.append(picks, own[is_needed])
    return picks
