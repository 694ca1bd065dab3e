"""The points at which routes may cross the borders between cells."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from gamespace.arrays import Ints
from gamespace.navmesh import Links, NavMesh, Places, Walk, project, trace

MOST_PER_BORDER = 9
_PER_DIAGONAL = 400  # a shorter border has its two ends, and this many points for each diagonal


def borders(mesh: NavMesh, labels: Ints) -> Iterator[Ints]:
    """Each unbroken stretch of border between two cells, as its edges in order."""
    edges = np.flatnonzero(mesh.borders(labels))
    edges = edges[labels[edges // 3] < labels[mesh.twins[edges] // 3]]
    cells = np.c_[labels[edges // 3], labels[mesh.twins[edges] // 3]]
    tails = [tuple(row) for row in np.c_[cells, mesh.tails[edges]].tolist()]
    heads = [tuple(row) for row in np.c_[cells, mesh.heads[edges]].tolist()]
    leaving = defaultdict(list)
    for index, tail in enumerate(tails):
        leaving[tail].append(index)
    entered = set(heads)
    # Open stretches first, from their starts. What remains are loops.
    for vertex in sorted(tails, key=entered.__contains__):
        chain = []
        while leaving[vertex]:
            chain.append(leaving[vertex].pop())
            vertex = heads[chain[-1]]
        if chain:
            yield edges[chain]


def even_crossings(mesh: NavMesh, labels: Ints) -> Links:
    """Points spread evenly along every border, from end to end."""
    edges, shares = [np.empty(0, np.int64)], [np.empty(0)]
    for border in borders(mesh, labels):
        lengths = np.abs(mesh.vectors[border])
        ends = lengths.cumsum()
        count = min(MOST_PER_BORDER, 2 + int(_PER_DIAGONAL * ends[-1] / mesh.diagonal))
        at = np.linspace(0, ends[-1], count)
        which = np.searchsorted(ends, at).clip(max=len(border) - 1)
        edges.append(border[which])
        shares.append((1 - (ends[which] - at) / lengths[which]).clip(0, 1))
    edge = np.concatenate(edges)
    near = mesh.along(edge, np.concatenate(shares))
    return Links.seams(near, Places(near.points, near.heights, mesh.twins[edge] // 3))


def crossings_of(mesh: NavMesh, labels: Ints, walks: Sequence[Walk]) -> Links:
    """The points at which walks on the cut mesh change cell, so that routes can follow them."""
    starts = Places.join([walk.places[:-1][~walk.linked] for walk in walks])
    ends = Places.join([walk.places[1:][~walk.linked] for walk in walks])
    pieces = trace(mesh, starts, ends)
    lines, cells = pieces.lines, labels[pieces.triangles]
    last = np.flatnonzero((np.diff(lines) == 0) & (np.diff(cells) != 0))
    points = (
        starts.points[lines[last]] + pieces.end[last] * (ends.points - starts.points)[lines[last]]
    )
    # Round a corner, a walk may cross between the same two cells more than once at one point.
    keys = np.c_[points.real, points.imag, pieces.triangles[last], pieces.triangles[last + 1]]
    once = np.unique(keys, axis=0, return_index=True)[1]
    near, far = (
        project(mesh, points[once], pieces.triangles[last[once] + step]) for step in (0, 1)
    )
    return Links.seams(near, far)
