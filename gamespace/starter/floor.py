"""Which of a new map's floor is in play, and how its storeys lie."""

import numpy as np

from gamespace.arrays import Bools, Floats, as_points
from gamespace.model.space import Space
from gamespace.navmesh.locate import plumb
from gamespace.navmesh.mesh import NavMesh
from gamespace.navmesh.roofs import headroom_of, main_floor


def in_play(space: Space) -> Bools:
    """The triangles that nodes reach. Without nodes: the main floor, and what links join to it."""
    if space.nodes:
        return space.profile().in_play
    walker = space.profile().anybody
    mesh, main = walker.mesh, main_floor(walker.mesh, headroom(space))
    if not len(walker.links):
        return main
    firsts = np.unique(mesh.islands, return_index=True)[1]
    return walker.walks.reached(mesh.along(3 * firsts[main[firsts]], 0.5))


def headroom(space: Space) -> float:
    return headroom_of(space.profile().movement.height, space.diagonal)


def over_and_under(mesh: NavMesh, rows: Floats, headroom: float) -> tuple[Bools, Bools]:
    """Which rows lie over another storey, and which under one."""
    points, heights = as_points(rows), rows[:, 2]
    return (
        plumb(mesh, points, heights - headroom, np.inf, 0).found,
        plumb(mesh, points, heights + headroom, 0, np.inf).found,
    )
