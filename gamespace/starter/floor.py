"""Which of a new map's floor is in play, and how its storeys lie."""

import numpy as np

from gamespace.arrays import Bools, Floats, as_points
from gamespace.model.case import Case
from gamespace.navmesh import NavMesh, locate_vertically
from gamespace.navmesh.mesh import main_floor


def in_play(case: Case) -> Bools:
    """The triangles that nodes reach. Without nodes: the main floor, and what links join to it."""
    if case.nodes:
        return case.profile.in_play
    agent = case.profile.anybody
    mesh, main = agent.mesh, main_floor(agent.mesh, case.profile.storey_height)
    if not len(agent.links):
        return main
    firsts = np.unique(mesh.islands, return_index=True)[1]
    return agent.pathfinder.reached(mesh.along(3 * firsts[main[firsts]], 0.5))


def over_and_under(mesh: NavMesh, positions: Floats, headroom: float) -> tuple[Bools, Bools]:
    """Which positions lie over another storey, and which under one."""
    points, heights = as_points(positions), positions[:, 2]
    return (
        locate_vertically(mesh, points, heights - headroom, np.inf, 0).found,
        locate_vertically(mesh, points, heights + headroom, 0, np.inf).found,
    )
