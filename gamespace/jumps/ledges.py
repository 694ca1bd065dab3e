"""The ledges that links lead off or onto, and the few links that stand for all the others there.

A ledge has a fan of links at every station. People, pictures and engines need only the way straight
across.
"""

from itertools import product

import numpy as np

from gamespace.arrays import Floats, Ints, as_points, members, smallest_of_each, starts
from gamespace.jumps.body import Body, Move
from gamespace.jumps.collision import Obstacles
from gamespace.jumps.crossings import LONGEST_RUN
from gamespace.jumps.detours import Graph, detours
from gamespace.jumps.stations import Layout, Rim, Role, rims_beyond, turns
from gamespace.navmesh import Links, NavMesh
from gamespace.navmesh.chokepoints import Ledges
from gamespace.navmesh.mesh import cross, dot

_PIECES_PER_SPACING = 4
_STOREY = 2.3  # in heights of the agent: links that differ this much in rise reach different floors
_DETOUR = 1.5  # another way may be this many times a link's length, and still stand in for it


def ledges_of(
    mesh: NavMesh, inset: float, layout: Layout, level: Obstacles, body: Body, links: Links
) -> Ledges:
    """The ledges and hurdles that some links lead over, on a navmesh `inset` from them."""
    from scipy.spatial import KDTree  # slow to import

    segments, widths, rims = _pieces(mesh, inset, layout, level, body)
    stations, at_ledge = layout.stations, _ledge_stations(layout, body, links)
    middles, on_ledge = segments.mean(axis=1), np.flatnonzero(stations.roles == Role.LEDGE)

    # A piece of ledge has the links of its nearest station.
    own = np.flatnonzero(rims == Rim.LEDGE) if len(on_ledge) else np.empty(0, np.int64)
    nearest = on_ledge[KDTree(stations.places[on_ledge].positions).query(middles[own])[1]]
    piece, link = members(starts(at_ledge, len(stations.points)), nearest)
    pairs = [np.c_[own[piece], np.argsort(at_ledge, kind="stable")[link]]]

    # A link from the open floor has the pieces of hurdle that it heads across.
    hurdles = np.flatnonzero(rims == Rim.HURDLE)
    tree, sides = KDTree(middles[hurdles]), np.diff(as_points(segments), axis=1)[:, 0]
    for at in np.flatnonzero(stations.roles[at_ledge] != Role.LEDGE):
        ends = stations.places[[links.tails[at], links.heads[at]]]
        near = hurdles[tree.query_ball_point(ends.positions[0], 2 * LONGEST_RUN * layout.spacing)]
        line = ends.points[1] - ends.points[0]
        # A piece is crossed if it is between the ends, near the line and at least 30 degrees to it.
        offsets = (as_points(middles[near]) - ends.points[0]) * np.exp(-1j * np.angle(line))
        is_crossed = (offsets.real > 0) & (offsets.real < abs(line))
        is_crossed &= np.abs(offsets.imag) < 1.5 * layout.spacing
        is_crossed &= cross(line, sides[near]) > 0.5 * abs(line) * np.abs(sides[near])
        pairs.append(np.c_[near[is_crossed], np.full(is_crossed.sum(), at)])
    pieces, over = np.concatenate(pairs).T
    return Ledges(segments, widths, links.only(over).usable(), pieces)


def _pieces(
    mesh: NavMesh, inset: float, layout: Layout, level: Obstacles, body: Body
) -> tuple[Floats, Floats, Ints]:
    """The outline where it is no wall, in short pieces: their two ends, real widths and `Rim`s."""
    edges = np.flatnonzero(layout.rims != Rim.WALL)
    lengths = np.abs(mesh.vectors[edges])
    widths = _real_lengths(mesh, inset, layout.rims)[edges]
    counts = np.ceil(_PIECES_PER_SPACING * lengths / layout.spacing).astype(np.int64)
    first = np.append(0, counts.cumsum())
    edge, piece = members(first, np.arange(len(edges)))
    start, middle, end = ((piece - first[edge] + part) / counts[edge] for part in (0, 0.5, 1))
    segments = np.stack([mesh.along(edges[edge], one).positions for one in (start, end)], axis=1)
    rims = rims_beyond(mesh, level, body, edges[edge], middle)
    return segments, widths[edge] / counts[edge], rims


def _real_lengths(mesh: NavMesh, inset: float, rims: Ints) -> Floats:
    """The length of the real ledge or hurdle beside each edge of the outline, before erosion."""
    lengths = np.abs(mesh.vectors)
    # It is longer at an outer corner, and shorter at an inner one.
    corners = inset * np.tan(turns(mesh).clip(-np.pi / 2, np.pi / 2) / 2)
    real, walls = lengths.copy(), mesh.walls
    for own, others in ((mesh.tails, mesh.heads), (mesh.heads, mesh.tails)):
        edge_at = np.zeros(len(mesh.points), np.int64)
        edge_at[others[walls]] = walls
        beside = edge_at[own[walls]]
        # Where it ends at a wall it reaches that wall, across any corner that a voxel cut off.
        cut_off = dot(mesh.vectors[beside], mesh.vectors[walls]).clip(min=0) / lengths[walls]
        to_wall = inset + cut_off * (lengths[beside] < inset)
        real[walls] += np.where(rims[beside] == rims[walls], corners[own[walls]], to_wall)
    return real.clip(min=0)


def _ledge_stations(layout: Layout, body: Body, links: Links) -> Ints:
    """The end of each link that is at its ledge: the head if it leads onto one, else the tail."""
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
    stations, at_ledge = layout.stations, _ledge_stations(layout, body, links)
    others = links.tails + links.heads - at_ledge
    rises = stations.heights[others] - stations.heights[at_ledge]
    storeys = np.round(rises / (_STOREY * body.height))
    # Links are alike if they share their ledge station, their direction, and the other floor.
    keys = np.c_[
        at_ledge, at_ledge == links.heads, mesh.islands[stations.triangles[others]], storeys
    ]
    groups = np.unique(keys, axis=0, return_inverse=True)[1].ravel()
    spans = np.abs(stations.points[links.heads] - stations.points[links.tails])
    count = max(len(stations.points), walks[0].max(initial=0) + 1)

    picks = np.empty(0, np.int64)
    # Short links at a ledge come first, so that long ones and those from the open floor give way.
    ranks = np.where(
        stations.roles[at_ledge] == Role.LEDGE, spans > 2 * LONGEST_RUN * layout.spacing, 2
    )
    for rank, move in product(range(3), (Move.DROP, Move.BALANCE, Move.JUMP)):
        own = np.flatnonzero((ranks == rank) & (moves == move) & ~np.isin(groups, groups[picks]))
        own = own[smallest_of_each(groups[own], spans[own])]
        own = own[np.argsort(links.tails[own], kind="stable")]
        known = links.tails[picks], links.heads[picks], links.lengths[picks]
        # A short drop off a ledge is the most worth showing, so a smaller detour makes it needed.
        allowance = body.height if rank == 0 and move is Move.DROP else 3 * body.height
        limits = _DETOUR * links.lengths[own] + allowance
        graph = Graph.of(count, known, walks)
        is_needed = detours(graph, links.tails[own], links.heads[own], limits) > limits
        picks = np.append(picks, own[is_needed])
    return picks
