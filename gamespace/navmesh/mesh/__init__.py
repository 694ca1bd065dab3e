"""Builds, cuts and measures a navmesh, and holds the plane geometry that kernels share.

The core names, such as `NavMesh` and `locate`, are imported from `gamespace.navmesh`.
"""

from gamespace.navmesh.mesh.cutting import Cut, cut, cut_along
from gamespace.navmesh.mesh.geometry import NEAR, cross, dot, following, nearest_on, norm
from gamespace.navmesh.mesh.lattice import grain
from gamespace.navmesh.mesh.locating import nearest_of, off_centre, triangles_near
from gamespace.navmesh.mesh.navmesh import FREE, EnterCosts, pair_edges
from gamespace.navmesh.mesh.roofs import main_floor
from gamespace.navmesh.mesh.sides import sides_round
from gamespace.navmesh.mesh.surroundings import floor_in_circle
from gamespace.navmesh.mesh.symmetry import Symmetry, SymmetryFitter, likely_symmetries
from gamespace.navmesh.mesh.tracing import places_along, places_at, surface_lengths
from gamespace.navmesh.mesh.triangulation import triangulate
from gamespace.navmesh.mesh.walls import wall_length, wall_points

__all__ = [
    "FREE",
    "NEAR",
    "Cut",
    "EnterCosts",
    "Symmetry",
    "SymmetryFitter",
    "cross",
    "cut",
    "cut_along",
    "dot",
    "floor_in_circle",
    "following",
    "grain",
    "likely_symmetries",
    "main_floor",
    "nearest_of",
    "nearest_on",
    "norm",
    "off_centre",
    "pair_edges",
    "places_along",
    "places_at",
    "sides_round",
    "surface_lengths",
    "triangles_near",
    "triangulate",
    "wall_length",
    "wall_points",
]
