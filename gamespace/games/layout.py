"""Puts the places of a table of times on paper, since it has no map to draw them on."""

from collections.abc import Sequence

import numpy as np
from scipy.linalg import orthogonal_procrustes
from scipy.sparse.csgraph import csgraph_from_dense, shortest_path

from gamespace.arrays import Floats


def layout(times: Floats) -> Floats:
    """An x and y for each place, about as far apart as the times say.

    The method is classical multidimensional scaling. Places with no way between them count as half
    as far again as the farthest that have one.
    """
    both_ways = shortest_path(csgraph_from_dense(times, null_value=np.inf), directed=False)
    is_joined = np.isfinite(both_ways)
    squares = np.where(is_joined, both_ways, 1.5 * both_ways[is_joined].max()) ** 2
    squares = squares - squares.mean(axis=0)
    spreads, axes = np.linalg.eigh(-(squares - squares.mean(axis=1, keepdims=True)) / 2)
    widest = [-1, -2]  # the eigenvalues come in rising order
    points = axes[:, widest] * np.sqrt(spreads[widest].clip(min=0))
    # An axis has no direction of its own, so the first place goes to the lower left.
    return np.asarray(points * np.where(points[0] > 0, -1, 1))


def turned_to(points: Floats, some: Sequence[int], like: Floats) -> Floats:
    """A layout, turned or mirrored so that `some` of its points best match the points `like`."""
    own = points[list(some)]
    turn, _ = orthogonal_procrustes(own - own.mean(axis=0), like - like.mean(axis=0))
    return np.asarray(points @ turn)
