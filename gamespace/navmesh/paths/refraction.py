"""Walks across terrains of different speeds.

The mesh is split where the terrain changes, and seams along the border let walks through. A search
finds the best seams; each crossing then slides along its border to where Snell's law holds.
"""

from dataclasses import dataclass

import numpy as np

from gamespace.arrays import Bools, Floats, Ints, members
from gamespace.jit import helper, kernel
from gamespace.navmesh.mesh.geometry import dot, following
from gamespace.navmesh.mesh.navmesh import NavMesh, Topology
from gamespace.navmesh.mesh.places import Places
from gamespace.navmesh.mesh.tracing import surface_lengths, trace
from gamespace.navmesh.paths.links import Links

SEAM_SPACING = 1 / 300  # of the floor's diagonal
MOST_SEAMS = 20_000


@dataclass(frozen=True)
class Seams:
    """Points where a walk may cross between terrains.

    The ends of `links` are these points on one side, and then the same points on the other.
    """

    edges: Ints  # two for each: the edge before it and the one after, the same unless at a vertex
    links: Links


def seams(mesh: NavMesh) -> Seams:
    """Spreads seams along every border between terrains."""
    edges = np.flatnonzero(mesh.borders(mesh.terrains))
    edges = edges[mesh.terrains[edges // 3] < mesh.terrains[mesh.twins[edges] // 3]]
    lengths = np.abs(mesh.vectors[edges])
    in_play = mesh.in_play[edges // 3]
    least, least_in_scenery = (lengths[part].sum() / MOST_SEAMS for part in (in_play, ~in_play))
    spacing = np.where(
        in_play,
        max(SEAM_SPACING * mesh.diagonal, least),
        max(SEAM_SPACING * mesh.upright_diagonal, least_in_scenery),
    )
    steps = np.ceil(lengths / spacing - 1e-6).clip(min=1).astype(np.int64)
    first = np.append(0, (steps + 1).cumsum())
    which, point = members(first, np.arange(len(edges)))
    shares = (point - first[which]) / steps[which]

    # Where a border goes on from one edge into the next, one seam serves both. Where a wall or
    # more edges meet, each keeps its own, so a walk can go between terrains that touch only there.
    tails, heads = mesh.tails[edges], mesh.heads[edges]
    starting, ending = (np.bincount(ends, minlength=len(mesh.points)) for ends in (tails, heads))
    goes_on = (starting == 1) & (ending == 1)
    goes_on[mesh.tails[mesh.walls]] = False
    ending_at = np.zeros(len(mesh.points), np.int64)
    ending_at[heads] = np.arange(len(edges))
    before = np.where(goes_on[tails], ending_at[tails], np.arange(len(edges)))
    keep = (shares < 1) | ~goes_on[heads[which]]
    # A large image has far more pixel steps along its borders than a walk has use for.
    square = max(SEAM_SPACING * mesh.diagonal / 2, least)
    if square * in_play.sum() > 1.5 * lengths[in_play].sum():
        at_junction = (shares == 1) | ((shares == 0) & ~goes_on[tails[which]])
        keep[keep] = _thinned(mesh, edges[which[keep]], shares[keep], square) | at_junction[keep]
    which, shares = which[keep], shares[keep]
    near = mesh.along(edges[which], shares)
    far = Places(near.points, near.heights, mesh.twins[edges[which]] // 3)
    sides = np.c_[edges[np.where(shares == 0, before[which], which)], edges[which]]
    return Seams(sides, Links.seams(near, far))


def _thinned(mesh: NavMesh, edges: Ints, shares: Floats, spacing: float) -> Bools:
    """One point in each small square, for each pair of terrains that meet in it."""
    terrains = mesh.apart(mesh.terrains).islands
    squares = np.floor(mesh.along(edges, shares).positions / spacing)
    keys = np.c_[squares, terrains[edges // 3], terrains[mesh.twins[edges] // 3]]
    return np.isin(np.arange(len(edges)), np.unique(keys, axis=0, return_index=True)[1])


def straightened(
    mesh: NavMesh, split_mesh: NavMesh, seams: Seams, places: Places, ends: Ints, walks: Ints
) -> tuple[Places, Floats]:
    """Slides the crossings of many walks, and returns their places and what each walk saves.

    `places` lists the walks one after another, and `walks` numbers each place's walk. `ends` is the
    seam end at a place from which the walk crosses to the next, and otherwise -1.
    """
    at = np.flatnonzero(ends >= 0)
    count = int(walks.max(initial=-1)) + 1
    if not len(at):
        return places, np.zeros(count)
    edges = seams.edges[ends[at] % len(seams.edges)]
    edges = np.where((ends[at] < len(seams.edges))[:, None], edges, mesh.twins[edges])
    slowness = 1 / mesh.speeds[places.triangles]
    spots, chosen, shares = places.positions, edges[:, 0].copy(), np.zeros(len(at))
    # Neighbouring crossings take turns, so that each sees where the other now is.
    turn = np.arange(len(at)) - np.searchsorted(walks[at], walks[at])
    for sweep in range(12 if turn.any() else 1):
        some = np.flatnonzero(turn % 2 == sweep % 2)
        _slide(mesh.topology, mesh.heights, at, some, edges, slowness, spots, chosen, shares)

    near = mesh.along(chosen, shares)
    far = Places(near.points, near.heights, mesh.twins[chosen] // 3)
    legs = np.union1d(at - 1, at + 1)
    # A crossing goes back to its seam if a leg of it is blocked, which may block the next leg.
    slides, doubted = np.ones(len(at), np.bool_), legs
    while len(doubted):
        moved = places.with_some(at[slides], near[slides]).with_some(at[slides] + 1, far[slides])
        blocked = doubted[~trace(split_mesh, moved[doubted], moved[doubted + 1]).clear]
        back = slides & (np.isin(at - 1, blocked) | np.isin(at + 1, blocked))
        slides &= ~back
        doubted = np.union1d(at[back] - 1, at[back] + 1)
    old, new = (surface_lengths(split_mesh, one[legs], one[legs + 1]) for one in (places, moved))
    saved = np.bincount(walks[legs], (old - new) * slowness[legs], count).clip(min=0.0)
    better = np.flatnonzero(saved[walks] > 0)
    return places.with_some(better, moved[better]), saved


@kernel
def _slide(
    mesh: Topology,
    heights: Floats,
    at: Ints,
    some: Ints,
    edges: Ints,
    slowness: Floats,
    spots: Floats,
    chosen: Ints,
    shares: Floats,
) -> None:
    """Moves some crossings to where the walk between their neighbours is quickest.

    `spots` are the positions of the walks' places. The time is convex along an edge, so bisection
    on its slope finds where Snell's law holds.
    """
    for crossing in some:
        here, least = at[crossing], np.inf
        before, low = complex(spots[here - 1, 0], spots[here - 1, 1]), spots[here - 1, 2]
        after, high = complex(spots[here + 2, 0], spots[here + 2, 1]), spots[here + 2, 2]
        for edge in edges[crossing]:
            first, last = mesh.tails[edge], mesh.tails[following(edge)]
            tail, vector = mesh.points[first], mesh.points[last] - mesh.points[first]
            rise = heights[last] - heights[first]
            share, step = 0.5, 0.25
            for _ in range(32):
                point, height = tail + vector * share, heights[first] + rise * share
                slope = slowness[here] * _growth(point - before, height - low, vector, rise)
                slope += slowness[here + 1] * _growth(point - after, height - high, vector, rise)
                share, step = share - step * np.sign(slope), step / 2
            point, height = tail + vector * share, heights[first] + rise * share
            cost = slowness[here] * _length(point - before, height - low)
            cost += slowness[here + 1] * _length(point - after, height - high)
            if cost < least:
                least, chosen[crossing], shares[crossing] = cost, edge, share
                for end in range(here, here + 2):
                    spots[end, 0], spots[end, 1], spots[end, 2] = point.real, point.imag, height


@helper
def _length(leg: complex, climb: float) -> float:
    return float(np.sqrt(dot(leg, leg) + climb * climb))


@helper
def _growth(leg: complex, climb: float, direction: complex, rise: float) -> float:
    """The derivative of a leg's length, as its end moves in a direction.

    `climb` and `rise` are the vertical parts of `leg` and `direction`.
    """
    return float((dot(leg, direction) + climb * rise) / max(_length(leg, climb), 1e-300))
