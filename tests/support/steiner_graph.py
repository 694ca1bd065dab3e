"""Walks over a triangle mesh by Dijkstra's algorithm, to test against. It uses none of gamespace.

Points are spread along every edge, and joined by a straight line to all others of the same triangle
(Lanthier, Maheshwari and Sack's Steiner points). A walk can cross an edge only at one of them, so
it is a little too long.
"""

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

PARTS = 8  # of each edge


def distances(obj, points, links=()):
    """The walk from each point to each, on an OBJ file with y up. Links are as in a map file."""
    lines = [line.split() for line in obj.read_text().splitlines() if line.strip()]
    vertices = np.array([line[1:] for line in lines if line[0] == "v"], float)
    corners = vertices[np.array([line[1:] for line in lines if line[0] == "f"], int) - 1]

    shares = np.arange(PARTS)[:, None] / PARTS
    rims = corners[:, :, None] * (1 - shares) + np.roll(corners, -1, axis=1)[:, :, None] * shares
    spots, numbers = np.unique(rims.reshape(-1, 3).round(6), axis=0, return_inverse=True)
    numbers = numbers.reshape(len(corners), -1)
    one, other = np.triu_indices(3 * PARTS, 1)
    pairs = [np.c_[numbers[:, one].ravel(), numbers[:, other].ravel()]]

    given = np.array([*points, *(link[end] for link in links for end in ("from", "to"))])
    for number, point in enumerate(given, len(spots)):
        rim = numbers[_under(corners, point)].ravel()
        pairs.append(np.c_[np.full(len(rim), number), rim])
    arcs = [*pairs, *(some[:, ::-1] for some in pairs)]
    for index, link in enumerate(links):
        start = len(spots) + len(points) + 2 * index
        arcs.append([[start, start + 1], [start + 1, start]][: 1 if link["one_way"] else 2])

    spots = np.r_[spots, given]
    tails, heads = np.divmod(np.unique(np.concatenate(arcs) @ (len(spots), 1)), len(spots))
    lengths = np.linalg.norm(spots[tails] - spots[heads], axis=1)
    graph = coo_array((lengths, (tails, heads)), shape=(len(spots), len(spots)))
    asked = len(spots) - len(given) + np.arange(len(points))
    return dijkstra(graph, indices=asked)[:, asked]


def _under(corners, point):
    """The triangles that hold a point as seen from above, and of those the nearest in height."""
    flat = (corners - point)[:, :, [0, 2]] @ (1, 1j)
    weights = (np.roll(flat, -1, axis=1).conj() * np.roll(flat, -2, axis=1)).imag
    holding = np.flatnonzero(np.abs(weights).sum(axis=1) < 1.001 * np.abs(weights.sum(axis=1)))
    heights = np.average(corners[holding, :, 1], weights=weights[holding], axis=1)
    apart = np.abs(heights - point[1])
    return holding[apart <= apart.min() + 1]
