"""What it takes to draw the cells: a tint for each, and the borders between them."""

from itertools import count

import numpy as np

from gamespace.arrays import Floats, Ints
from gamespace.navmesh.mesh import Cut
from gamespace.report.shapes import vertices


def tints(cut: Cut, cell_count: int) -> list[int]:
    """A greedy colouring of the cells: a number from 0 for each, which no cell beside it has."""
    edges = np.flatnonzero(cut.mesh.borders(cut.labels))
    own, other = cut.labels[edges // 3], cut.labels[cut.mesh.twins[edges] // 3]
    found: dict[int, int] = {}
    for cell in range(cell_count):
        used = {found.get(beside) for beside in other[own == cell].tolist()}
        found[cell] = next(tint for tint in count() if tint not in used)
    return list(found.values())


def borders(cut: Cut) -> tuple[Floats, Ints]:
    """The positions at both ends of each edge between two cells, and a triangle beside it."""
    mesh = cut.mesh
    edges = np.flatnonzero(mesh.borders(cut.labels))
    edges = edges[edges < mesh.twins[edges]]
    return vertices(mesh)[np.c_[mesh.tails[edges], mesh.heads[edges]]], edges // 3
