"""Points along the walls."""

import numpy as np

from gamespace.arrays import Floats, Ints, members
from gamespace.navmesh.mesh.lattice import Lattice
from gamespace.navmesh.mesh.navmesh import NavMesh

_TINY = 1e-7  # in tiles


def wall_points(mesh: NavMesh, lattice: Lattice, spacing: float) -> tuple[Ints, Floats]:
    """Where the lattice's lines meet walls, as (edge, share of it).

    The points have the map's symmetry, and a ragged wall gets no more than a smooth one.
    """
    tiles = lattice.to_tiles(mesh.points, spacing)
    edges, shares = [], []
    for along in (tiles.real, tiles.imag, *[tiles.real + tiles.imag] * lattice.triangular):
        walls = mesh.walls[np.abs(along[mesh.heads] - along[mesh.tails])[mesh.walls] > _TINY]
        tail, head = along[mesh.tails[walls]], along[mesh.heads[walls]]
        lowest = np.ceil(np.minimum(tail, head) - _TINY)
        counts = np.floor(np.maximum(tail, head) + _TINY) - lowest + 1
        first = np.append(0, counts.cumsum()).astype(np.int64)
        wall, point = members(first, np.arange(len(walls)))
        line = lowest[wall] + point - first[wall]
        edges.append(walls[wall])
        shares.append(((line - tail[wall]) / (head - tail)[wall]).clip(0, 1))
    return np.concatenate(edges), np.concatenate(shares)


def wall_length(mesh: NavMesh) -> float:
    """The total length of the walls in plan view."""
    return float(np.abs(mesh.vectors[mesh.walls]).sum())
